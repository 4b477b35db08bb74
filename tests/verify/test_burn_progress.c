/* The live line of a burn-in. */
#include "run/burn_progress.h"
#include "support/test.h"

static void keep_line(void *context, double share, const char *text)
{
    (void)share;
    *(gv_string *)context = gv_string_of("%s", text ? text : "");
}

/* Takes over `devices`. */
static gv_string line_of(json_t *devices)
{
    gv_string line = {""};
    const gv_listener listener = {.progress = keep_line, .context = &line};
    gv_burn_progress progress = {.seconds = 300};
    gv_burn_progress_show(&progress, &listener, devices);
    json_decref(devices);
    return line;
}

/* Each of its figures is `figure`. */
static json_t *burning(int index, double seconds, double figure)
{
    json_t *latest = json_pack("{sf sf s{sf sf sf}}", "flop_per_second", 1e12 * figure, "clock_hz",
                               1e6 * figure, "sensors", "power_watts", figure, "temperature_c",
                               figure, "memory_temperature_c", figure);
    return json_pack("{si si si s{s{sf so}}}", "index", index, "ecc_uncorrected", 5,
                     "sram_uncorrected", 1, "measured", "burn", "seconds", seconds, "latest",
                     latest);
}

static json_t *burning_with(int index, const char *measured)
{
    json_t *device = burning(index, 100, 70), *more = json_loads(measured, 0, NULL);
    json_object_update_recursive(json_object_get(device, "measured"), more);
    json_decref(more);
    return device;
}

TEST(each_figure_is_that_of_the_worst_gpu)
{
    assert_string_equal(line_of(json_pack("[oo]", burning(0, 100, 70), burning(3, 100, 61))).text,
                        "61 TFLOP/s, 61 W, 61 MHz, 70 C, memory 70 C, 0 errors");
}

TEST(a_gpu_that_failed_or_is_far_behind_is_named)
{
    assert_lacks(line_of(json_pack("[oo]", burning(0, 100, 70), burning(3, 71, 70))).text,
                 "stopped");
    assert_contains(line_of(json_pack("[oo]", burning(0, 100, 70), burning(3, 69, 70))).text,
                    "GPU 3 stopped, 70 TFLOP/s");
    assert_contains(
        line_of(json_pack("[oo]", burning_with(0, "{\"failure\": {}}"), burning(3, 100, 70))).text,
        "GPU 0 stopped, 70 TFLOP/s");
}

TEST(errors_of_memory_burn_in_and_traffic_add_up_over_the_gpus)
{
    static const char *const two_errors[] = {
        "{\"memory\": {\"wrong_words\": 2}}",
        "{\"bandwidth\": {\"wrong_words\": 2}}",
        "{\"traffic\": {\"wrong_words\": 2}}",
        "{\"traffic_buffer\": {\"wrong_words\": 2}}",
        "{\"burn\": {\"wrong_words\": 1, \"wrong_results\": 1}}",
        "{\"burn\": {\"wrong_results\": 0, \"units\": {\"fp64\": {\"wrong_results\": 2}}}}",
        "{\"after\": {\"sensors\": {\"ecc_uncorrected\": 7}}}",
        "{\"after\": {\"sensors\": {\"sram_uncorrected\": 3}}}",
        "{\"after\": {\"sensors\": {\"ecc_uncorrected\": 7, \"sram_uncorrected\": 3}}}"};
    for (size_t i = 0; i < GV_COUNT(two_errors); i++) {
        json_t *devices =
            json_pack("[oo]", burning_with(0, two_errors[i]), burning_with(1, two_errors[i]));
        assert_contains(line_of(devices).text, ", 4 errors");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_figure_is_that_of_the_worst_gpu),
        cmocka_unit_test(a_gpu_that_failed_or_is_far_behind_is_named),
        cmocka_unit_test(errors_of_memory_burn_in_and_traffic_add_up_over_the_gpus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
