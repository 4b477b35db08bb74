/* Tensor rates, bad units and the burn-in's evidence, from end to end. */
#include "support/program.h"
#include "support/scratch.h"
#include "support/test.h"
#include "verify/judged.h"

#define SMALL "tiny:total_mem=2097152:l2_cache_size=65536"
#define CHIP(major, minor, name)                                                                   \
    SMALL ":compute_capability_major=" #major ":compute_capability_minor=" #minor ":name=" name

static const program_result *verify(const char *devices, const char *options)
{
    return run_program("STANDIN_DEVICES='%s' gpuvet verify --json %s", devices, options);
}

/* As in "fp16 wgmma, bf16 skipped". */
static gv_string formats_of(const program_result *run)
{
    gv_string list = {""};
    const char *key;
    const json_t *record;
    json_object_foreach (json_at(run->json, "devices/0/measured/tensor"), key, record) {
        assert_true(json_object_get(record, "skipped") ||
                    gv_json_get_number(record, "wrong_results") == 0);
        list = gv_string_of("%s%s%s %s", list.text, *list.text ? ", " : "", key,
                            gv_json_get_text_or(record, "instruction", "skipped"));
    }
    return list;
}

TEST(each_chip_gets_its_formats_and_what_cannot_run_is_no_fault)
{
    static const char *const chips[][3] = {
        {SMALL, "fp16 wgmma, bf16 wgmma, tf32 wgmma, fp8 wgmma, int8 wgmma", ""},
        {SMALL ":newest_ptx=7.8",
         "fp16 mma.sync, bf16 mma.sync, tf32 mma.sync, fp8 skipped, int8 mma.sync",
         "tensor-not-peak"},
        {CHIP(7, 5, "Turing T4"), "fp16 mma.sync, int8 mma.sync", ""},
        {CHIP(7, 5, "Some GTX"), "fp16 skipped", ""},
        {CHIP(7, 0, "Volta"), "fp16 skipped", "test-skipped"}};
    for (size_t i = 0; i < GV_COUNT(chips); i++) {
        const program_result *run = verify(chips[i][0], "");
        assert_string_equal(formats_of(run).text, chips[i][1]);
        assert_contains(findings_of(run->json), chips[i][2]);
        assert_lacks(findings_of(run->json), "compute-wrong");
        assert_true(gv_json_get_bool(json_at(run->json, "devices/0"), "measured/complete"));
    }
    assert_string_equal(
        formats_of(run_program("STANDIN_DEVICES=" SMALL
                               " gpuvet --json --no-compile --max 8K --budget 0.01"))
            .text,
        "bf16 wgmma");
}

TEST(only_an_error_about_the_code_skips_a_kernel)
{
    /* The fourth module is a plain unit's, and the fourteenth the first of the tensor cores. */
    static const struct {
        const char *failure, *finding;
        int exit_code;
    } cases[] = {{"cuModuleLoadData@4=209", "test-skipped", 0},
                 {"cuModuleLoadData@4=218", "test-skipped", 0},
                 {"cuModuleLoadData@4=214", "test-failed", 3},
                 {"cuModuleLoadData@4=999", "test-failed", 3},
                 {"cuModuleLoadData@14=719", "test-failed", 3},
                 {"cuModuleGetFunction@4=700", "test-failed", 3},
                 {"cuFuncSetAttribute=214", "test-failed", 3}};
    for (size_t i = 0; i < GV_COUNT(cases); i++) {
        const program_result *run = run_program(
            "STANDIN_FAIL=%s STANDIN_DEVICES=" SMALL " gpuvet verify --json", cases[i].failure);
        assert_exit(run, cases[i].exit_code);
        assert_contains(evidence_of(run->json, cases[i].finding), "the kernel");
    }
}

TEST(a_pass_says_what_it_left_out)
{
    assert_contains(gv_json_get_text(verify(SMALL ":newest_ptx=6.0", "")->json, "verdict/summary"),
                    "some units could not be tested");
    assert_contains(
        gv_json_get_text(verify(SMALL "," SMALL, "--device 1")->json, "verdict/summary"),
        "other GPUs were not tested");
}

TEST(heat_that_lasts_warns_and_hides_no_power_brake)
{
    const program_result *run = verify(SMALL ":clock_limit_reasons=0x20", "--burn 0.3");
    assert_contains(findings_of(run->json), "warning burn-thermal");
    run = verify(SMALL ":clock_limit_reasons=0xa0", "--burn 0.3");
    assert_contains(evidence_of(run->json, "compute-slowdown"), "slowed by its hardware for");
}

TEST(a_burn_in_claims_only_the_memory_that_it_read)
{
    static const char *const cases[][2] = {{"", "0 errors in"}, {"--pulse", "nothing checked in"}};
    for (size_t i = 0; i < GV_COUNT(cases); i++) {
        const program_result *run =
            run_program("STANDIN_DEVICES=" SMALL " gpuvet verify --burn 0.2 %s | tr -s ' \\n' ' '",
                        cases[i][0]);
        assert_contains(run->out, gv_string_of(" results, %s", cases[i][1]).text);
    }
}

TEST(a_bad_sm_is_named_in_every_unit)
{
    const program_result *run = verify(SMALL ":multiprocessor_count=4:wrong_sm=2", "");
    assert_exit(run, 1);
    static const char *const groups[] = {"devices/0/measured/units", "devices/0/measured/tensor"};
    for (size_t i = 0; i < GV_COUNT(groups); i++) {
        const char *key;
        const json_t *score;
        assert_int_equal(json_object_size(json_at(run->json, groups[i])), i == 0 ? 10 : 5);
        json_object_foreach (json_at(run->json, groups[i]), key, score) {
            assert_int_equal(json_array_size(json_at(score, "wrong_sms")), 1);
            assert_int_equal(json_integer_value(json_at(score, "wrong_sms/0")), 2);
        }
    }
    run = verify(SMALL ":wrong_sm=1:wrong_unit=fp8", "");
    assert_string_equal(gv_json_get_text(run->json, "verdict/action"), "replace");
    assert_true(
        gv_string_starts_with(evidence_of(run->json, "compute-wrong"), "fp8 tensor cores: "));
    assert_true(gv_string_ends_with(evidence_of(run->json, "compute-wrong"),
                                    "on SM 1, bit 0, and it repeats"));
}

TEST(what_cannot_be_decided_neither_passes_nor_accuses)
{
    static const char *const cases[][2] = {
        {SMALL ":all_sms_wrong=1:wrong_unit=tf32", "agree with one another but not with the host"},
        {SMALL ":multiprocessor_count=3:wrong_sm=0:wrong_unit=special", "no three of them"}};
    for (size_t i = 0; i < GV_COUNT(cases); i++) {
        const program_result *run = verify(cases[i][0], "");
        assert_exit(run, 3);
        assert_string_equal(verdict_at(run->json, "health"), "inconclusive");
        assert_contains(evidence_of(run->json, "compute-unconfirmed"), cases[i][1]);
    }
}

TEST(a_seed_is_fresh_recorded_and_replayed)
{
    const char *bad = SMALL ":stuck_byte=1500002";
    json_t *first = json_incref(verify(bad, "")->json);
    const long long seed = gv_json_get_integer(first, "seed", -1);
    assert_true(seed >= 0);
    assert_int_not_equal(gv_json_get_integer(verify(bad, "")->json, "seed", -1), seed);
    const program_result *again = verify(bad, gv_string_of("--seed %lld", seed).text);
    assert_int_equal(gv_json_get_integer(again->json, "seed", -1), seed);
    assert_true(json_equal(json_at(again->json, "devices/0/measured/memory"),
                           json_at(first, "devices/0/measured/memory")));
    json_decref(first);
}

/* Once the journal shows the burn-in, the driver's counters change and `deed` is done. In it,
 * $$ is gpuvet and $worker its worker. */
static const program_result *burn_until(const char *later, const char *options, const char *deed)
{
    static int runs;
    const gv_string journal = gv_string_of("%s", scratch_path("journal")),
                    flag = gv_string_of("%s%d", scratch_path("hot"), runs++);
    return run_program("rm -f %s; (until grep -qs '\"latest\"' %s; do sleep 0.02; done; "
                       "for worker in $(cat /proc/$$/task/$$/children); do :; done;"
                       " touch %s; %s) >/dev/null 2>&1 & STANDIN_DEVICES=" SMALL
                       ":ecc_uncorrected=0:later_if=%s:%s"
                       " exec gpuvet verify --json --burn 20 --journal %s %s",
                       journal.text, journal.text, flag.text, deed, flag.text, later, journal.text,
                       options);
}

TEST(errors_during_a_burn_in_are_judged_however_it_ends)
{
    static const char *const deeds[] = {"kill -STOP $worker", "kill -KILL $worker", "kill -TERM $$",
                                        "kill -STOP $worker; kill -HUP $$",
                                        "kill -TERM $$ $worker"};
    for (size_t i = 0; i < GV_COUNT(deeds); i++) {
        const program_result *run =
            burn_until("later_ecc_uncorrected=3", i == 0 ? "--timeout 3" : "", deeds[i]);
        assert_exit(run, 1);
        assert_contains(findings_of(run->json), "error memory-ecc");
        assert_string_equal(verdict_at(run->json, "health"), "faulty");
    }
    const program_result *run = burn_until("later_lost=1", "", "kill -KILL $worker");
    assert_exit(run, 1);
    assert_contains(findings_of(run->json), "lost");
}

TEST(a_journal_goes_on_after_a_write_that_failed)
{
    setenv("JOURNAL", scratch_path("journal"), 1);
    const program_result *run =
        burn_until("later_ecc_uncorrected=3", "",
                   "until rm -f $JOURNAL && mkdir $JOURNAL; do :; done; sleep 1; rmdir $JOURNAL; "
                   "for i in $(seq 250); do grep -qs memory-ecc $JOURNAL && break; sleep 0.02; "
                   "done; kill -KILL $$");
    assert_contains(run->err, "the journal is out of date");
    run = run_program("gpuvet report %s", scratch_path("journal"));
    assert_exit(run, 1);
    assert_contains(run->out, "[memory-ecc]");
}

TEST(of_several_gpus_only_the_one_that_hangs_is_named)
{
    /* Only a burn-in asks whether its load still runs. */
    const program_result *run =
        run_program("STANDIN_FAIL=cuEventQuery@1=hang STANDIN_DEVICES=" SMALL "," SMALL
                    " gpuvet verify --json --burn 0.5 --timeout 3");
    const bool first = json_object_get(json_at(run->json, "devices/0/measured"), "failure");
    const bool second = json_object_get(json_at(run->json, "devices/1/measured"), "failure");
    assert_exit(run, 3);
    assert_true(first != second);
    assert_contains(evidence_of(run->json, "test-failed"),
                    first ? "burning in on GPU 0" : "burning in on GPU 1");
}

TEST(a_saved_report_without_a_verdict_gets_none_from_being_read)
{
    assert_exit(verify(SMALL ":all_sms_wrong=1:wrong_unit=tf32",
                       gv_string_of(">%s", scratch_path("open.json")).text),
                3);
    const program_result *run = run_program("gpuvet verify --from %s", scratch_path("open.json"));
    assert_exit(run, 3);
    assert_contains(run->out, "[compute-unconfirmed]");
}

TEST(wrong_tensor_results_mark_their_line_and_give_the_seed)
{
    const program_result *run =
        run_program("STANDIN_DEVICES=" SMALL ":wrong_sm=1:wrong_unit=fp8 gpuvet verify --seed 7");
    assert_contains(run->out, "FAIL  tensor");
    assert_contains(run->out, "gpuvet verify --seed 7 ");
}

TEST(a_finding_accounts_for_every_error_on_the_memory_line)
{
    const program_result *run =
        run_program("STANDIN_DEVICES=" SMALL ":stuck_byte=600000 gpuvet verify --seed 7");
    assert_contains(run->out, "checked, 5 errors");
    assert_contains(run->out, "4 wrong words in the memory test");
    assert_contains(run->out, "1 more after a copy");
}

TEST(a_journal_says_what_ran_when_the_machine_died)
{
    assert_exit(burn_until("later_none=0", "--pulse", "kill -KILL $$"), 128 + 9);
    const program_result *run = run_program("gpuvet report %s", scratch_path("journal"));
    assert_exit(run, 3);
    assert_contains(run->out, "the journal ends while burning in");
    assert_contains(run->out, "in pulses with a period of");

    assert_exit(verify(SMALL, gv_string_of("--journal %s", scratch_path("journal")).text), 0);
    assert_exit(run_program("gpuvet report %s --strict", scratch_path("journal")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_chip_gets_its_formats_and_what_cannot_run_is_no_fault),
        cmocka_unit_test(only_an_error_about_the_code_skips_a_kernel),
        cmocka_unit_test(a_pass_says_what_it_left_out),
        cmocka_unit_test(heat_that_lasts_warns_and_hides_no_power_brake),
        cmocka_unit_test(a_burn_in_claims_only_the_memory_that_it_read),
        cmocka_unit_test(a_bad_sm_is_named_in_every_unit),
        cmocka_unit_test(what_cannot_be_decided_neither_passes_nor_accuses),
        cmocka_unit_test(a_seed_is_fresh_recorded_and_replayed),
        cmocka_unit_test(errors_during_a_burn_in_are_judged_however_it_ends),
        cmocka_unit_test(a_journal_goes_on_after_a_write_that_failed),
        cmocka_unit_test(of_several_gpus_only_the_one_that_hangs_is_named),
        cmocka_unit_test(a_saved_report_without_a_verdict_gets_none_from_being_read),
        cmocka_unit_test(wrong_tensor_results_mark_their_line_and_give_the_seed),
        cmocka_unit_test(a_finding_accounts_for_every_error_on_the_memory_line),
        cmocka_unit_test(a_journal_says_what_ran_when_the_machine_died),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
