/* `gpuvet info` as a user runs it, on the stand-in driver. */
#include "support/program.h"
#include "support/scratch.h"
#include "support/test.h"

static void assert_get(const char *devices, const char *keys, const char *expected)
{
    const program_result *result =
        run_program("STANDIN_DEVICES=%s gpuvet info --identifiers --get %s", devices, keys);
    assert_exit(result, 0);
    assert_string_equal(result->out, expected);
}

TEST(the_screen_fits_and_hides_identifiers)
{
    const program_result *result = run_program("STANDIN_DEVICES=h200 gpuvet info");
    assert_exit(result, 0);
    assert_contains(
        result->out,
        "GPU 0  NVIDIA H200 - Hopper 9.0 - 132 SMs, 16896 cores - 140 GiB - PCIe 5 x16\n");
    assert_contains(result->out, "Peak fp32:          66.9 TFLOP/s\n");
    result = run_program("export STANDIN_DEVICES=h100; gpuvet info; gpuvet info --all");
    for (const char *line = result->out; *line; line = strchr(line, '\n') + 1)
        assert_in_range(strcspn(line, "\n"), 0, 80);
    result = run_program("gpuvet info; gpuvet info --all; gpuvet info --json");
    assert_lacks(result->out, "a0a0");
    assert_lacks(result->out, "1650000000042");
    assert_contains(run_program("gpuvet info --identifiers")->out, "GPU-a0a0a0a0-a0a0");
}

TEST(nvml_is_matched_by_identity_and_not_by_index)
{
    assert_get("h100:temperature_c=31,h200:temperature_c=72", "name,temperature_c,peer_access",
               "NVIDIA H100 80GB HBM3\t31\t1\nNVIDIA H200\t72\t0\n");
    const program_result *result = run_program(
        "STANDIN_FAIL=nvmlDeviceGetUUID STANDIN_DEVICES=tiny:fan_percent=10,tiny:fan_percent=20 "
        "gpuvet info --get fan_percent");
    assert_string_equal(result->out, "10\n20\n");
    result = run_program("STANDIN_NVML_DEVICES=tiny,h200 gpuvet info --json");
    assert_int_equal(json_integer_value(json_at(result->json, "source/nvml_count")), 2);
    assert_string_equal(json_string_value(json_at(result->json, "source/nvml_only/0/name")),
                        "NVIDIA H200");
}

TEST(nvml_gives_state_and_errors)
{
    assert_get("tiny:pcie_width=4:clock_limit_reasons=0x44:ecc_uncorrected=3:remap_failed=1",
               "pcie_width,pcie_max_width,clock_limit_reasons,ecc_uncorrected,remap_failed",
               "4\t16\tpower-cap,hardware-thermal\t3\ttrue\n");
    assert_get(
        "tiny:nvlink_count=12:nvlink_active=10:nvlink_crc_errors=7:retired_pages_correctable=99",
        "nvlink_count,nvlink_active,nvlink_crc_errors,retired_pages_correctable",
        "12\t10\t7\t99\n");
    assert_get("tiny:pcie_width=0:power_watts=", "pcie_width,power_watts", "unknown\tunknown\n");
}

TEST(busy_is_sustained_use_or_another_compute_process)
{
    assert_get(
        "tiny,tiny:compute_processes=1,tiny:compute_processes=300,tiny:utilization_percent=95,"
        "tiny:utilization_percent=100/100/40/0,"
        "tiny:utilization_percent=6:graphics_processes=4:drawing_compute_processes=1,"
        "tiny:mig_enabled=1:compute_processes=2",
        "busy", "false\ntrue\ntrue\ntrue\nfalse\nfalse\nunknown\n");
}

TEST(a_mig_instance_has_its_own_processes_and_its_boards_memory)
{
    assert_get("tiny:mig_enabled=1:mig_instance=1:compute_processes=2:board_memory_bytes=1e9",
               "uuid,busy,memory_bytes,board_memory_bytes",
               "MIG-50505050-5050-5050-5050-505050505050\ttrue\t67108864\t1000000000\n");
}

TEST(what_the_driver_lacks_is_unknown)
{
    assert_get("tiny:cluster_launch=:memory_clock_rate=", "cluster_launch,peak_bandwidth_gb_per_s",
               "unknown\tunknown\n");
    assert_get("tiny:compute_capability_major=42", "cc,architecture,cuda_cores,runs_kernels",
               "42.0\tunknown\tunknown\ttrue\n");
    assert_get("tiny:global_memory_bus_width=0", "CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH",
               "0\n");
}

TEST(no_context_is_created)
{
    const char *log = scratch_path("calls");
    const program_result *result =
        run_program("STANDIN_LOG=%s gpuvet info --all >/dev/null && cat %s", log, log);
    assert_contains(result->out, "cuDeviceGetAttribute");
    assert_lacks(result->out, "Ctx");
}

TEST(a_sick_nvml_costs_only_its_own_values)
{
    static const char *const faults[] = {"nvmlInit_v2=18", "nvmlDeviceGetPowerUsage=crash",
                                         "nvmlInit_v2=hang"};
    for (size_t i = 0; i < GV_COUNT(faults); i++) {
        const program_result *result =
            run_program("STANDIN_FAIL=%s gpuvet info --json --timeout 2", faults[i]);
        assert_exit(result, 0);
        assert_int_equal(json_integer_value(json_at(result->json, "devices/0/sm_count")), 2);
        assert_true(json_is_null(json_at(result->json, "devices/0/pcie_width")));
        assert_non_null(finding_with_id(result->json, "nvml-unavailable"));
    }
}

TEST(without_cuda_it_exits_3_in_every_form)
{
    const program_result *result =
        run_program("STANDIN_FAIL=cuInit=hang gpuvet info --timeout 0.2");
    assert_exit(result, 3);
    assert_contains(result->err, "no answer");
    result = run_program("STANDIN_DEVICES= gpuvet info --format devicequery");
    assert_exit(result, 3);
    assert_contains(result->out, "cudaGetDeviceCount returned 100\n-> ");
    assert_contains(result->out, "\nResult = FAIL\n");
    result = run_program("STANDIN_FAIL=cuInit=802 gpuvet info --json | gpuvet info --from -");
    assert_exit(result, 1);
    assert_contains(result->out, "CUDA error 802");
    assert_exit(run_program("gpuvet info --device 1"), 3);
}

TEST(one_device_keeps_its_index)
{
    const program_result *result =
        run_program("STANDIN_DEVICES=h100,h200 gpuvet info --format devicequery | "
                    "gpuvet info --from - --device 1 --get index,name");
    assert_string_equal(result->out, "1\tNVIDIA H200\n");
}

TEST(powershell_files_are_read)
{
    const program_result *result =
        run_program("{ printf '\\377\\376'; gpuvet info --format opencv | sed 's/$/\\r/' | "
                    "iconv -t UTF-16LE; } | gpuvet info --from - --get name,sm_count");
    assert_string_equal(result->out, "Stand-in GPU\t2\n");
}

TEST(bad_usage_and_input_name_the_cause)
{
    static const char *const cases[][2] = {
        {"gpuvet info --get name,sm_cuont", "did you mean sm_count?"},
        {"gpuvet info --get uuid", "--identifiers"},
        {"gpuvet info --get name --json", "--get"},
        {"gpuvet info --format xml", "devicequery"},
        {"echo hello | gpuvet info --from -", "no GPU report"},
        {"gpuvet info --from /dev/zero", "limit of 16"},
        {"gpuvet info --json | gpuvet info --from - --device 5", "no GPU 5"},
    };
    for (size_t i = 0; i < GV_COUNT(cases); i++) {
        const program_result *result = run_program("%s", cases[i][0]);
        assert_exit(result, 2);
        assert_contains(result->err, cases[i][1]);
        assert_string_equal(result->out, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_screen_fits_and_hides_identifiers),
        cmocka_unit_test(nvml_is_matched_by_identity_and_not_by_index),
        cmocka_unit_test(nvml_gives_state_and_errors),
        cmocka_unit_test(busy_is_sustained_use_or_another_compute_process),
        cmocka_unit_test(a_mig_instance_has_its_own_processes_and_its_boards_memory),
        cmocka_unit_test(what_the_driver_lacks_is_unknown),
        cmocka_unit_test(no_context_is_created),
        cmocka_unit_test(a_sick_nvml_costs_only_its_own_values),
        cmocka_unit_test(without_cuda_it_exits_3_in_every_form),
        cmocka_unit_test(one_device_keeps_its_index),
        cmocka_unit_test(powershell_files_are_read),
        cmocka_unit_test(bad_usage_and_input_name_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
