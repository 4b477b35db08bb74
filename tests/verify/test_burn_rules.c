/* The limits of the tensor and burn-in rules from both sides, and the parts that need no GPU. */
#include "catalog/tensor.h"
#include "support/program.h"
#include "support/test.h"
#include "verify/judged.h"
#include "verify/probes/pulse.h"
#include "verify/units/half.h"
#include "verify/units/tensor_kernel.h"
#include "verify/units/unit.h"

#define H100 "'name': 'NVIDIA H100 80GB HBM3', 'cc': '9.0', 'sm_count': 132"
#define GEFORCE "'name': 'NVIDIA GeForce RTX 4090', 'cc': '8.9', 'sm_count': 128"
#define LAPTOP "'name': 'NVIDIA GeForce RTX 4090 Laptop GPU', 'cc': '8.9', 'sm_count': 76"

static const char *severity_of(const json_t *report, const char *id)
{
    return gv_json_get_text(finding_with_id(report, id), "severity");
}

TEST(a_tensor_rate_depends_on_the_name_and_is_the_lower_if_in_doubt)
{
    static const struct {
        int cc;
        const char *name;
        int fp16;
    } cards[] = {{90, "NVIDIA H100 80GB HBM3", 4096},
                 {90, "NVIDIA H200", 4096},
                 {90, "NVIDIA H20-3e", 1024},
                 {90, "Graphics Device", 1024},
                 {89, "NVIDIA L40S", 1024},
                 {89, "NVIDIA L40", 512},
                 {89, "NVIDIA L4", 1024},
                 {89, "NVIDIA GeForce RTX 4090", 512},
                 {86, "NVIDIA A10", 1024},
                 {86, "NVIDIA A10G", 512},
                 {75, "Tesla T4", 1024},
                 {75, "NVIDIA T400 4GB", 0},
                 {75, "GeForce GTX 1660", 0},
                 {75, "GeForce RTX 2080", 512}};
    for (size_t i = 0; i < GV_COUNT(cards); i++)
        require(gv_tensor_class_of(cards[i].cc, cards[i].name)->rates[GV_TENSOR_FP16] ==
                    cards[i].fp16,
                "%s", cards[i].name);
    assert_null(gv_tensor_class_of(61, "GeForce GTX 1080"));
}

TEST(the_makers_figures_come_out)
{
    static const struct {
        const char *name;
        gv_tensor_format format;
        double tflops;
    } cards[] = {{"H100 80GB HBM3", GV_TENSOR_FP8, 1979}, {"H100 PCIe", GV_TENSOR_BF16, 756},
                 {"A100-SXM4-80GB", GV_TENSOR_BF16, 312}, {"GeForce RTX 4090", GV_TENSOR_BF16, 165},
                 {"Tesla T4", GV_TENSOR_INT8, 130},       {"L4", GV_TENSOR_FP16, 121}};
    for (size_t i = 0; i < GV_COUNT(cards); i++)
        assert_near(gv_tensor_rated(gv_catalog_next_named(built_in_catalog(), cards[i].name, NULL),
                                    cards[i].format) /
                        1e12,
                    cards[i].tflops, 0.5);
}

static const json_t *with_tensor(const char *card, const char *instruction, double rate)
{
    return judged((gv_judging){0},
                  "{%s, 'measured': {'tensor': {'bf16': {'instruction': '%s', 'sms_counted': 100, "
                  "'clock_hz': 1e9, 'flop_per_second': %g}}}}",
                  card, instruction, rate * 1e11);
}

TEST(slow_tensor_cores_warn_and_are_never_a_mismatch)
{
    assert_string_equal(severity_of(with_tensor(H100, "wgmma", 0.76 * 4096), "tensor-slow"), "");
    assert_string_equal(severity_of(with_tensor(H100, "wgmma", 0.74 * 4096), "tensor-slow"),
                        "warning");
    assert_string_equal(verdict_at(with_tensor(H100, "wgmma", 1024), "identity"), "consistent");
    assert_string_equal(severity_of(with_tensor(H100, "mma.sync", 0.1 * 4096), "tensor-slow"), "");
    assert_string_equal(severity_of(with_tensor(GEFORCE, "mma.sync", 0.41 * 512), "tensor-slow"),
                        "");
    assert_string_equal(severity_of(with_tensor(GEFORCE, "mma.sync", 0.39 * 512), "tensor-slow"),
                        "warning");
}

/* A burn-in of 100 s under a limit of 700 W, whose second half differs from a sound one's. */
static const json_t *burnt(const char *card, double rate_share, double watts, double margin,
                           const char *more)
{
    gv_text samples = {0};
    for (int i = 0; i < 20; i++)
        gv_text_printf(&samples,
                       "%s{'format': 'bf16', 'flop_per_second': %g, 'sensors': {'power_watts': %g, "
                       "'temperature_c': 70, 'temperature_margin_c': %g}}",
                       i ? ", " : "", i < 10 ? 7e14 : 7e14 * rate_share, watts, margin);
    const json_t *report = judged((gv_judging){0},
                                  "{%s, 'power_limit_watts': 700, 'power_watts': 100, "
                                  "'temperature_c': 40, 'measured': {'complete': true, "
                                  "'burn': {'seconds': 100, %s 'samples': [%s]}}}",
                                  card, more, samples.data);
    gv_text_free(&samples);
    return report;
}

TEST(each_limit_of_a_burn_in_has_two_sides)
{
    static const struct {
        const char *card;
        double rate_share, watts, margin;
        const char *more, *id, *severity;
    } cases[] = {
        {H100, 0.76, 700, 20, "", "burn-fading", ""},
        {H100, 0.74, 700, 20, "", "burn-fading", "warning"},
        {H100, 0.86, 660, 20, "", "burn-fading", ""},
        {H100, 0.84, 660, 20, "", "burn-fading", "warning"},
        {H100, 0.84, 670, 20, "", "burn-fading", ""},
        {LAPTOP, 0.5, 600, 20, "", "burn-fading", "note"},
        {H100, 0.5, 700, 20, "'pulse': true,", "burn-fading", ""},
        {H100, 1, 700, 20, "'bytes_per_second': {'cold': 100, 'hot': 86},", "burn-bandwidth", ""},
        {H100, 1, 700, 20, "'bytes_per_second': {'cold': 100, 'hot': 84},", "burn-bandwidth",
         "warning"},
        {H100, 1, 700, 20, "'thermal_slowdown_seconds': 9,", "burn-thermal", "note"},
        {H100, 1, 700, 20, "'thermal_slowdown_seconds': 11,", "burn-thermal", "warning"},
        {GEFORCE, 1, 700, 20, "'thermal_slowdown_seconds': 90,", "burn-thermal", "note"},
        {H100, 1, 700, 20, "'hardware_slowdown_seconds': 9,", "burn-slowdown", "note"},
        {H100, 1, 700, 20, "'hardware_slowdown_seconds': 11,", "burn-slowdown", "warning"},
        {H100, 1, 700, 3, "", "burn-margin", ""},
        {H100, 1, 700, 2, "", "burn-margin", "note"},
        {GEFORCE, 1, 700, 2, "", "burn-margin", "note"},
        {H100, 1, 700, 0, "", "compute-thermal", ""},
        {H100, 1, 700, -1, "", "compute-thermal", "warning"},
        {LAPTOP, 1, 700, -1, "", "compute-thermal", "note"},
        {H100, 1, 530, 20, "", "burn-light", ""},
        {H100, 1, 520, 20, "", "burn-light", "note"}};
    for (size_t i = 0; i < GV_COUNT(cases); i++) {
        const json_t *report = burnt(cases[i].card, cases[i].rate_share, cases[i].watts,
                                     cases[i].margin, cases[i].more);
        require(strcmp(severity_of(report, cases[i].id), cases[i].severity) == 0, "case %zu: %s", i,
                findings_of(report));
    }
    const json_t *sound = burnt(H100, 1, 700, 20, "");
    assert_string_equal(findings_of(sound), "");
    assert_near(gv_json_get_number(json_at(sound, "devices/0"), "cooling/degrees_per_watt"), 0.05,
                1e-9);
}

/* The slowest sample, which the clock's rule judges, is the first and cool. */
static const json_t *ending_with(const char *sensors)
{
    return judged(
        (gv_judging){0},
        "{" H100 ", 'power_limit_watts': 700, 'max_memory_temperature_c': 95, "
        "'measured': {'complete': true, 'fp32': {'clock_hz': 1.98e9}, 'burn': {'samples': ["
        "{'format': 'bf16', 'clock_hz': 1.5e9, 'sensors': {'memory_temperature_c': 40}}, "
        "{'format': 'bf16', 'clock_hz': 1.6e9, 'sensors': {%s}}]}}}",
        sensors);
}

TEST(a_burn_in_is_judged_by_how_hot_it_ends)
{
    assert_string_equal(findings_of(ending_with("'power_watts': 700, 'memory_temperature_c': 94")),
                        "");
    assert_string_equal(findings_of(ending_with("'power_watts': 700, 'memory_temperature_c': 95")),
                        "warning memory-hot");
    assert_string_equal(findings_of(ending_with("'memory_temperature_c': 60")), "note burn-light");
}

TEST(a_counter_that_no_gpu_can_have_accuses_none)
{
    static const struct {
        const char *before, *after, *severity;
    } cases[] = {{"0", "2", "error"}, {"0", "1.8e19", ""}, {"-1", "0", ""}};
    for (size_t i = 0; i < GV_COUNT(cases); i++) {
        const json_t *report =
            judged((gv_judging){0},
                   "{" H100 ", 'ecc_uncorrected': %s, 'measured': "
                   "{'complete': true, 'after': {'sensors': {'ecc_uncorrected': %s}}}}",
                   cases[i].before, cases[i].after);
        assert_string_equal(severity_of(report, "memory-ecc"), cases[i].severity);
    }
}

TEST(a_low_clock_at_the_power_limit_is_healthy_even_between_two_flags)
{
    for (int watts = 620; watts <= 640; watts += 20) {
        const json_t *report =
            judged((gv_judging){0},
                   "{%s, 'power_limit_watts': 700, 'attributes': {'clock_rate': 1980000}, "
                   "'measured': {'complete': true, 'fp32': {'clock_hz': 1.98e9}, 'burn': "
                   "{'samples': [{'format': 'bf16', 'clock_hz': 1.25e9, "
                   "'sensors': {'power_watts': %d, 'power_limit_watts': 700}}]}}}",
                   H100, watts);
        assert_string_equal(findings_of(report), watts < 630 ? "warning compute-clock" : "");
    }
}

TEST(exact_fp8_inputs_keep_every_partial_sum_under_2_to_the_11)
{
    static unsigned words[GV_WGMMA_STAGES * GV_WGMMA_STAGE_WORDS];
    const gv_sm_unit *unit = gv_tensor_units;
    gv_unit_inputs inputs = {.words = words, .count = GV_COUNT(words)};
    double largest[2] = {0};
    while (strcmp(unit->kernel, "wgmma_fp8") != 0)
        unit++;
    for (size_t i = 0; i < inputs.count; i++)
        words[i] = (unsigned)gv_random_next(&(gv_random){i});
    unit->prepare(unit, GV_INPUT_PLAIN, &inputs);
    for (size_t i = 0; i < sizeof words; i++) {
        const unsigned byte = ((const unsigned char *)words)[i] & 0x7F;
        double *of_matrix =
            &largest[i / 4 % GV_WGMMA_STAGE_WORDS >= GV_TENSOR_ROWS * GV_TENSOR_ROW_WORDS];
        *of_matrix = fmax(*of_matrix, ldexp(8 + byte % 8, (int)(byte / 8) - 10));
    }
    const double products = inputs.steps * GV_WGMMA_STAGES * GV_TENSOR_ROW_WORDS * 4;
    assert_true(largest[0] >= 1 && largest[1] >= 1 && largest[0] * largest[1] * products < 2048);
}

TEST(halves_round_to_the_nearest_and_ties_to_even)
{
    for (unsigned half = 1; half < 0x7BFF; half++) {
        assert_int_equal(gv_half_of(-gv_half_value(half)), half | 0x8000);
        assert_int_equal(gv_half_of((gv_half_value(half) + gv_half_value(half + 1)) / 2),
                         (half + 1) & ~1u);
    }
    assert_near(gv_half_value(0x3C00), 1, 0);
}

TEST(pulses_are_in_step_whenever_each_gpu_asks)
{
    double shortest = INFINITY, longest = 0, loaded = 0;
    for (int step = 0; step < 700000; step++) {
        const double now = 1000 + step * 1.0001e-4;
        const gv_pulse pulse = gv_pulse_next(now, 70),
                       later = gv_pulse_next(pulse.start + 1e-6, 70);
        if (later.period_seconds == pulse.period_seconds)
            assert_near(later.start, pulse.start, 1e-9);
        shortest = fmin(shortest, pulse.period_seconds);
        longest = fmax(longest, pulse.period_seconds);
        loaded += now >= pulse.start && now < pulse.end;
    }
    assert_near(shortest, 0.001, 0);
    assert_true(longest > 2);
    assert_near(loaded / 700000, 0.47, 0.04);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tensor_rate_depends_on_the_name_and_is_the_lower_if_in_doubt),
        cmocka_unit_test(the_makers_figures_come_out),
        cmocka_unit_test(slow_tensor_cores_warn_and_are_never_a_mismatch),
        cmocka_unit_test(each_limit_of_a_burn_in_has_two_sides),
        cmocka_unit_test(a_burn_in_is_judged_by_how_hot_it_ends),
        cmocka_unit_test(a_counter_that_no_gpu_can_have_accuses_none),
        cmocka_unit_test(a_low_clock_at_the_power_limit_is_healthy_even_between_two_flags),
        cmocka_unit_test(exact_fp8_inputs_keep_every_partial_sum_under_2_to_the_11),
        cmocka_unit_test(halves_round_to_the_nearest_and_ties_to_even),
        cmocka_unit_test(pulses_are_in_step_whenever_each_gpu_asks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
