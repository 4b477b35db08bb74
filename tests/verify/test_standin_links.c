/* NVLinks and the copies between GPUs, from end to end on the stand-in driver. */
#include "support/program.h"
#include "support/scratch.h"
#include "support/test.h"
#include "verify/judged.h"

#define H "h100:nvlink_count=18"
#define SMALL "tiny:total_mem=2097152:l2_cache_size=65536"
#define LINKED SMALL ":nvlink_count=18"
#define DOWN ":nvlink_active=0:peer_access=0"
#define QUICK "check --no-compile --memory 1MiB --max 4KiB --budget 0.01s"
#define FULL "verify --memory 1MiB"

static const program_result *run_on(const char *devices, const char *words)
{
    return run_program("STANDIN_DEVICES='%s' gpuvet %s", devices, words);
}

TEST(each_machine_gets_its_verdict_and_action)
{
    static const struct {
        const char *devices, *command, *accusations, *result;
    } machines[] = {
        {H "," H DOWN, "check --passive", "error link-nvlink-down 1 reset", "fail"},
        {H DOWN "," H DOWN, "check --passive", "warning link-nvlink-down - fix", "warn"},
        {H "," H DOWN, "check --passive --device 1", "warning link-nvlink-down 1 fix", "warn"},
        {H DOWN ":virtualization=2," H DOWN ":virtualization=2", "check --passive", "", "pass"},
        {H ",h200", "check --passive", "", "pass"},
        {LINKED ":corrupts_peer=1," LINKED, QUICK, "error link-peer-corrupt 0 replace", "fail"},
        {SMALL ":corrupts_incoming=1," SMALL "," SMALL, FULL, "error link-peer-corrupt 0 fix",
         "fail"},
        {LINKED "," LINKED ":stuck_byte=300002", FULL, "", "fail"},
        {LINKED "," LINKED "," LINKED ":fails_incoming=1", QUICK,
         "warning link-peer-failed 2 retest", "inconclusive"},
    };
    for (size_t i = 0; i < GV_COUNT(machines); i++) {
        const program_result *run = run_program("STANDIN_DEVICES='%s' gpuvet %s --json",
                                                machines[i].devices, machines[i].command);
        assert_string_equal(link_accusations(run->json), machines[i].accusations);
        assert_string_equal(gv_json_get_text(run->json, "verdict/result"), machines[i].result);
    }
}

TEST(a_buffer_that_fails_when_hot_is_not_blamed_on_the_sender)
{
    const program_result *run =
        run_program("STANDIN_DEVICES=tiny,tiny:stuck_byte=100000:fault_after=0.4 "
                    "gpuvet verify --json --burn 2");
    assert_string_equal(link_accusations(run->json), "");
    assert_string_equal(verdict_at(run->json, "health"), "ok");
    assert_string_equal(gv_json_get_text(json_at(run->json, "devices/1"), "health"), "faulty");
    assert_non_null(json_at(run->json, "devices/1/measured/traffic_buffer"));
}

TEST(without_a_switch_a_pair_has_its_share_of_the_links)
{
    const program_result *run = run_on(LINKED ":nvlink_peers=2/1/2," LINKED
                                              ":nvlink_peers=0/2/2," LINKED ":nvlink_peers=0/1",
                                       FULL " --json --strict");
    assert_exit(run, 0);
    assert_near(number_at(run->json, "devices/0/measured/peers/0/nvlinks"), 6, 0);
    assert_near(number_at(run->json, "devices/0/measured/ring/to"), 2, 0);
    assert_near(number_at(run->json, "devices/0/measured/host_at_once/in_bytes_per_second"), 50e9,
                1e9);
    assert_near(number_at(run->json, "devices/0/figures/peer_gb_per_s/expected"), 300, 0);
}

TEST(the_quick_form_keeps_to_nvlink_and_says_when_it_made_no_copy)
{
    const char *log = scratch_path("calls");
    const program_result *run =
        run_program("STANDIN_LOG=%s STANDIN_DEVICES=" SMALL ":corrupts_peer=1," SMALL
                    " gpuvet " QUICK " && ! grep -E 'MemcpyPeer|EnablePeer' %s",
                    log, log);
    assert_exit(run, 0);
    assert_contains(run->out, "no copies between GPUs were made: no NVLink");
    run = run_on(SMALL ":peer_access=0," SMALL ":peer_access=0", FULL " --strict");
    assert_exit(run, 0);
    assert_contains(run->out, "they have no peer access");
}

TEST(links_that_are_all_off_give_the_rate_that_is_left)
{
    const program_result *run = run_on(
        LINKED ":nvlink_active=0:name=H200," LINKED ":nvlink_active=0:name=H200", FULL " --json");
    assert_contains(gv_json_get_text(finding_with_id(run->json, "link-nvlink-down"), "message"),
                    "run at 50.0 GB/s");
}

TEST(a_crash_in_a_copy_over_pcie_points_to_the_iommu)
{
    const program_result *run =
        run_program("STANDIN_FAIL=cuMemcpyPeerAsync=crash STANDIN_DEVICES=" SMALL "," SMALL
                    " gpuvet " FULL " --json");
    assert_exit(run, 3);
    assert_string_equal(link_accusations(run->json), "warning link-peer-failed 0 fix");
}

TEST(traffic_finds_a_link_that_fails_only_when_hot)
{
    /* Two GPUs make 18 copies before the burn-in. */
    const program_result *run =
        run_program("STANDIN_FAIL=cuMemcpyPeerAsync@19+=719 STANDIN_DEVICES=" LINKED "," LINKED
                    " gpuvet " FULL " --json --burn 0.1s");
    assert_exit(run, 3);
    assert_contains(evidence_of(run->json, "link-peer-failed"), "during the burn-in");
}

TEST(a_slow_gpu_stands_out_in_the_matrix_and_the_heat_map)
{
    const char *saved = scratch_path("report.json");
    const program_result *run =
        run_program("STANDIN_DEVICES=" H "," H ":peer_share=0.5," H " gpuvet " QUICK
                    " --json > %s; gpuvet report %s --html -",
                    saved, saved);
    assert_contains(run->out, "--heat:0.50\">187<");
    assert_contains(run->out, "--heat:1.00\">37");
    run = run_program("gpuvet report %s", saved);
    assert_contains(run->out, "1   187     -   187");
    assert_contains(run->out, "GPU 1: its copies with 2 other GPUs over NVLink are slow");
    assert_lacks(run_program("gpuvet report %s --ignore link-peer-slow", saved)->out, "GB/s from");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_machine_gets_its_verdict_and_action),
        cmocka_unit_test(a_buffer_that_fails_when_hot_is_not_blamed_on_the_sender),
        cmocka_unit_test(without_a_switch_a_pair_has_its_share_of_the_links),
        cmocka_unit_test(the_quick_form_keeps_to_nvlink_and_says_when_it_made_no_copy),
        cmocka_unit_test(links_that_are_all_off_give_the_rate_that_is_left),
        cmocka_unit_test(a_crash_in_a_copy_over_pcie_points_to_the_iommu),
        cmocka_unit_test(traffic_finds_a_link_that_fails_only_when_hot),
        cmocka_unit_test(a_slow_gpu_stands_out_in_the_matrix_and_the_heat_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
