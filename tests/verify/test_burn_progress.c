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

static json_t *burning(int index, double seconds, int watts, int celsius)
{
    return json_pack("{si si si s{s{sf s{s{si si}}}}}", "index", index, "ecc_uncorrected", 5,
                     "sram_uncorrected", 1, "measured", "burn", "seconds", seconds, "latest",
                     "sensors", "power_watts", watts, "temperature_c", celsius);
}

TEST(each_figure_is_the_worst_and_a_gpu_that_stopped_comes_first)
{
    assert_string_equal(
        line_of(json_pack("[oo]", burning(0, 100, 690, 70), burning(3, 71, 540, 61))).text,
        "540 W, 70 C, 0 errors");
    assert_string_equal(
        line_of(json_pack("[oo]", burning(0, 100, 690, 70), burning(3, 69, 540, 61))).text,
        "GPU 3 stopped, 540 W, 70 C, 0 errors");

    json_t *failed = burning(0, 100, 690, 70);
    gv_json_child_object(json_object_get(failed, "measured"), "failure");
    assert_contains(line_of(json_pack("[oo]", failed, burning(3, 100, 690, 70))).text,
                    "GPU 0 stopped, 690 W");
}

TEST(every_error_that_fails_a_gpu_is_counted_once)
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
        json_t *device = burning(0, 100, 690, 70), *errors = json_loads(two_errors[i], 0, NULL);
        json_object_update_recursive(json_object_get(device, "measured"), errors);
        json_decref(errors);
        assert_string_equal(line_of(json_pack("[o]", device)).text, "690 W, 70 C, 2 errors");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_figure_is_the_worst_and_a_gpu_that_stopped_comes_first),
        cmocka_unit_test(every_error_that_fails_a_gpu_is_counted_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
