/* gpuvet scaling: a workload's time on the CPU against the thread count. */
#include "base/host.h"
#include "cli/publish.h"
#include "cli/races.h"
#include "cli/stft_options.h"
#include "cli/worker.h"
#include "cli/workload_choice.h"
#include "offload/scaling.h"

#include <stdlib.h>

static void describe_run(const gv_workload *workload, size_t size, json_t *result)
{
    static const char *const settings[][2] = {{"wait_policy", "OMP_WAIT_POLICY"},
                                              {"spin_count", "GOMP_SPINCOUNT"},
                                              {"binding", "OMP_PROC_BIND"},
                                              {"places", "OMP_PLACES"}};
    json_object_set_new(result, "workload", gv_workload_describe(workload));
    gv_json_set_integer(result, "size", (int64_t)size);
    gv_json_set_integer(result, "input_bytes", (int64_t)gv_workload_input_bytes(workload, size));
    gv_json_set_integer(result, "output_bytes", (int64_t)gv_workload_output_bytes(workload, size));
    for (size_t i = 0; i < GV_COUNT(settings); i++)
        gv_json_set_text(gv_json_child_object(result, "openmp"), settings[i][0],
                         getenv(settings[i][1]));
}

/* In a worker, since a plug-in may crash or hang. */
gv_status cli_job_scaling(const json_t *request)
{
    gv_workload_spec spec;
    gv_workload workload;
    gv_sweep sweep = gv_sweep_read(json_object_get(request, "sweep"));
    gv_scaling scaling = gv_scaling_plan(gv_host_get()->threads);
    gv_workload_spec_read(json_object_get(request, "workload"), &spec);
    GV_TRY(gv_workload_open(&spec, &workload));
    cli_worker_step("timing %s", workload.title);
    GV_TRY(gv_scaling_measure(&workload, &sweep, &scaling));

    json_t *result = json_object();
    describe_run(&workload, scaling.size, result);
    gv_status status = gv_scaling_judge(&scaling, result);
    if (status == GV_OK)
        status = cli_worker_send(json_incref(result));
    json_decref(result);
    return status;
}

static gv_status measure(const cli_race_plan *plan, json_t *report)
{
    json_t *request = json_pack("{so so}", "workload", gv_workload_spec_write(&plan->workloads[0]),
                                "sweep", gv_sweep_write(&plan->sweep));
    json_t *records = json_array(), *cpu = cli_races_describe_cpu(plan);
    double silence = plan->sweep.budget_seconds + plan->timeout_seconds;
    gv_status status = cli_worker_run("scaling", request, silence, records);
    gv_json_set_integer(cpu, "logical_cpus", gv_host_get()->logical_cpus);
    gv_json_set_number(cpu, "quota_cpus", gv_host_get()->cpu_quota);
    json_object_set_new(report, "cpu", cpu);
    json_object_update(report, json_array_get(records, 0));
    json_decref(records);
    json_decref(request);
    /* No driver was involved, so a crash or a hang must not be put down to the GPU. */
    return status == GV_ERROR_GPU || status == GV_ERROR_TIMEOUT ? GV_ERROR_INPUT : status;
}

static gv_status run(const cli_arguments *arguments, cli_exit *exit_status)
{
    cli_race_plan plan = {.sweep = {.max_bytes = 2 * GV_GIB, .budget_seconds = 15}};
    GV_TRY(cli_workload_choose(arguments, &plan.workloads[0]));
    GV_TRY(cli_races_configure(arguments, &plan));
    plan.workloads[0].intensity_bytes = GV_MIN(plan.sweep.max_bytes / 2, 64 * GV_MIB);
    json_t *report = gv_report_new("scaling");
    gv_status status = measure(&plan, report);
    if (status == GV_OK)
        status = cli_publish(arguments, report, exit_status);
    json_decref(report);
    return status;
}

const cli_command cli_command_scaling = {
    .name = "scaling",
    .operands = "stft|upper|intensity|PLUGIN.so",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "find the best CPU thread count for a workload",
    .description = "Times the workload on 1 thread up to four for each physical core, and says "
                   "whether three claims hold here: time follows a power law up to the cores, an "
                   "exponential law beyond them, and twice the cores is best. It needs no GPU.",
    .options = {{OPTION_BUDGET, "stop sampling after about this long (15s)"},
                {OPTION_MAX, "the most input and output together (2GiB)"},
                {OPTION_TIMEOUT, "give up this long after the budget has ended (60s)"},
                CLI_STFT_OPTION_USES,
                {.id = OPTION_JSON},
                {.id = OPTION_CSV},
                {.id = OPTION_HTML}},
    .examples = {{"gpuvet scaling stft --size 2048", "a spectrogram"},
                 {"gpuvet scaling ./mine.so --html scaling.html", "your own code, with a page"},
                 {"OMP_WAIT_POLICY=passive taskset -c 0-7 gpuvet scaling upper",
                  "on eight CPUs, with threads that never spin"}},
    .run = run,
};
