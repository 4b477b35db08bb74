/* gpuvet check, the main job: set-up, identity, health and the races, on one screen. */
#include "base/interrupt.h"
#include "cli/check_races.h"
#include "cli/command.h"
#include "cli/publish.h"
#include "cli/setup.h"
#include "cli/source.h"
#include "cli/vetting.h"

static gv_status read_plan(const cli_arguments *arguments, cli_race_plan *plan)
{
    *plan = (cli_race_plan){.workloads = {{.id = GV_WORKLOAD_STFT}, {.id = GV_WORKLOAD_UPPER}},
                            .workload_count = 2,
                            .sweep = {.max_bytes = 512 * GV_MIB, .ratio = 4, .budget_seconds = 4}};
    GV_TRY(cli_races_configure(arguments, plan));
    plan->sweep.budget_seconds /= (double)plan->workload_count;
    return GV_OK;
}

/* Having no GPU is an answer here. `silence` gets the driver's words if it hung or crashed. */
static gv_status add_devices(const cli_arguments *arguments, json_t *report,
                             char silence[GV_ERROR_CAPACITY])
{
    cli_source source;
    bool passive = cli_has(arguments, OPTION_PASSIVE);
    gv_status status =
        cli_source_open(arguments, passive ? CLI_SOURCE_DESCRIBE : CLI_SOURCE_BUSY, &source);
    if (status == GV_ERROR_TIMEOUT || status == GV_ERROR_GPU)
        gv_string_copy(silence, GV_ERROR_CAPACITY, gv_last_error());
    bool absent = status == GV_ERROR_NO_GPU && !cli_has(arguments, OPTION_DEVICE);
    if (status == GV_OK || absent || *silence)
        status = cli_source_write(&source, report);
    cli_source_close(&source);
    return status;
}

/* The doctor asks the driver by itself, and may have had an answer where we had none. */
static gv_status note_silence(const char *silence, json_t *report)
{
    gv_findings findings = {0};
    gv_report_set_inconclusive(report);
    if (gv_report_severity(report) == GV_SEVERITY_ERROR)
        return GV_OK;
    gv_finding *finding = gv_findings_add(&findings, GV_SEVERITY_ERROR, "gpus-not-listed",
                                          "the driver hung or crashed while it listed the GPUs");
    gv_finding_evidence(finding, "%s", silence);
    gv_finding_fix(finding, "gpuvet doctor");
    gv_status status = gv_findings_write(&findings, report);
    gv_findings_free(&findings);
    return status;
}

/* The doctor's test program runs on the first GPU, whichever was asked for. */
static bool may_use_first_gpu(const cli_arguments *arguments, const json_t *report)
{
    const json_t *first = json_array_get(json_object_get(report, "devices"), 0);
    return gv_json_get_integer(first, "index", -1) == 0 && cli_check_can_use(arguments, first);
}

static bool has_devices(const json_t *report)
{
    return json_array_size(json_object_get(report, "devices")) > 0;
}

/* The doctor's compile runs beside the GPU's probes, and ends before any CPU timing. */
static gv_status vet_and_diagnose(const cli_arguments *arguments, json_t *report)
{
    cli_setup *setup = NULL;
    bool passive = cli_has(arguments, OPTION_PASSIVE);
    bool compiles = has_devices(report) && !passive && !cli_has(arguments, OPTION_NO_COMPILE);
    gv_status status;
    GV_TRY_CLEANUP(
        cli_setup_start(arguments, compiles ? CLI_SETUP_COMPILE : CLI_SETUP_PASSIVE, &setup));
    GV_TRY_CLEANUP(cli_vet(arguments, passive ? CLI_VETTING_PASSIVE : CLI_VETTING_QUICK, report));
    if (gv_json_get_bool(report, "interrupted"))
        status = GV_ERROR_INTERRUPTED;
    else
        status = cli_setup_finish(setup, compiles && may_use_first_gpu(arguments, report), report);
cleanup:
    cli_setup_free(setup);
    return status;
}

static gv_status examine(const cli_arguments *arguments, const cli_race_plan *plan, json_t *report)
{
    char silence[GV_ERROR_CAPACITY] = "";
    GV_TRY(add_devices(arguments, report, silence));
    if (cli_has(arguments, OPTION_FROM))
        return cli_vet(arguments, CLI_VETTING_PASSIVE, report);
    GV_TRY(vet_and_diagnose(arguments, report));
    if (*silence)
        return note_silence(silence, report);
    if (cli_has(arguments, OPTION_PASSIVE))
        return GV_OK;
    return cli_check_races(arguments, plan, report);
}

static gv_status run(const cli_arguments *arguments, cli_exit *exit_status)
{
    cli_race_plan plan;
    GV_TRY(read_plan(arguments, &plan));
    json_t *report = gv_report_new("check");
    gv_json_set_bool(report, "passive", cli_has(arguments, OPTION_PASSIVE));
    gv_status status = examine(arguments, &plan, report);
    if (status == GV_ERROR_INTERRUPTED && json_object_get(report, "devices")) {
        gv_interrupt_clear();
        gv_json_set_bool(report, "interrupted", true);
        gv_report_set_inconclusive(report);
        status = GV_OK;
    }
    if (status == GV_OK)
        status = cli_publish(arguments, report, exit_status);
    json_decref(report);
    return status;
}

const cli_command cli_command_check = {
    .name = "check",
    .summary = "look at the GPU, test it and race it against the CPU (the default)",
    .description =
        "Says on one screen what each GPU is, whether CUDA is set up, whether the card is what its "
        "name says and healthy, and from which size it beats this machine's CPU. It takes a few "
        "seconds and needs no input. With no NVIDIA hardware it says so and measures the CPU.",
    .options = {{.id = OPTION_EXPECT},
                {.id = OPTION_EXPECT_COUNT},
                {.id = OPTION_PASSIVE},
                {.id = OPTION_NO_COMPILE},
                {.id = OPTION_DEVICE},
                {.id = OPTION_FORCE},
                {.id = OPTION_FROM},
                {.id = OPTION_CATALOG},
                {.id = OPTION_MEMORY},
                {OPTION_MAX, "the most input and output together in a race (512MiB)"},
                {OPTION_BUDGET, "about how long to race each model of GPU (4s)"},
                {OPTION_THREADS, "this many CPU threads (the best count for each size)"},
                {.id = OPTION_TIMEOUT},
                {.id = OPTION_STRICT},
                {.id = OPTION_IGNORE},
                {.id = OPTION_JSON},
                {.id = OPTION_CSV},
                {.id = OPTION_HTML},
                {.id = OPTION_PROMETHEUS},
                {.id = OPTION_IDENTIFIERS}},
    .examples = {{"gpuvet", "the whole check"},
                 {"gpuvet --expect \"H100 SXM 80GB\" --expect-count 8",
                  "is this what was paid for?"},
                 {"gpuvet --json > node.json", "a report to keep, or for compare and advise"},
                 {"gpuvet --passive --prometheus gpu.prom", "a health check beside running jobs"}},
    .run = run,
};
