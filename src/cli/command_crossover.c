/* gpuvet crossover: the size from which a workload is faster on the GPU. */
#include "cli/command.h"
#include "cli/projection/project.h"
#include "cli/publish.h"
#include "cli/races.h"
#include "cli/source.h"
#include "cli/stft_options.h"
#include "cli/stream/progress.h"
#include "cli/workload_choice.h"

#include <math.h>
#include <sys/stat.h>

static gv_status check_folder(const cli_arguments *arguments, const gv_workload_spec *spec)
{
    struct stat info;
    const char *folder = arguments->operands[1];
    if (spec->id != GV_WORKLOAD_STFT)
        return gv_fail(GV_ERROR_ARGUMENT, "only stft takes a folder, so \"%s\" is one too many",
                       folder);
    if (stat(folder, &info) != 0)
        return gv_fail_errno("cannot open %s", folder);
    if (!S_ISDIR(info.st_mode) && !S_ISREG(info.st_mode))
        return gv_fail(GV_ERROR_ARGUMENT, "%s is not a folder or a file, and cannot be read twice",
                       folder);
    return GV_OK;
}

static gv_status read_plan(const cli_arguments *arguments, cli_race_plan *plan)
{
    *plan = (cli_race_plan){.workload_count = 1,
                            .sweep = {.max_bytes = 2 * GV_GIB, .ratio = 2, .budget_seconds = 20}};
    GV_TRY(cli_workload_choose(arguments, &plan->workloads[0]));
    if (plan->workloads[0].id == GV_WORKLOAD_INTENSITY)
        plan->sweep.max_bytes = 128 * GV_MIB;
    if (arguments->operand_count > 1)
        GV_TRY(check_folder(arguments, &plan->workloads[0]));
    return cli_races_configure(arguments, plan);
}

/* Keeps the first GPU that is free in the report, and the plan within its memory. */
static gv_status choose_gpu(const cli_arguments *arguments, cli_source *source, cli_race_plan *plan,
                            int *ordinal)
{
    const gv_inventory *inventory = &source->inventory;
    size_t i = 0;
    while (i < inventory->count && !cli_has(arguments, OPTION_FORCE) &&
           gv_device_flag(&inventory->devices[i], GV_PROP_BUSY))
        i++;
    if (i == inventory->count)
        return gv_fail(GV_ERROR_NO_GPU,
                       "%s busy, which would spoil the timings and slow its "
                       "user; wait, or give --force",
                       inventory->count == 1 ? "the GPU is" : "every GPU is");
    const gv_device *device = &inventory->devices[i];
    double memory = fmin(gv_device_number(device, GV_PROP_MEMORY_BYTES),
                         gv_device_number(device, GV_PROP_FREE_MEMORY_BYTES));
    plan->sweep.max_bytes = (size_t)fmin((double)plan->sweep.max_bytes, memory / 3);
    plan->workloads[0].intensity_bytes = plan->sweep.max_bytes / 2;
    *ordinal = (int)gv_device_integer(device, GV_PROP_INDEX, 0);
    gv_inventory_select(&source->inventory, *ordinal);
    return GV_OK;
}

static gv_status measure(const cli_race_plan *plan, int ordinal, json_t *report,
                         cli_progress *progress)
{
    json_t *races = gv_json_child_array(report, "races");
    json_t *device = json_array_get(json_object_get(report, "devices"), 0);
    GV_TRY(cli_races_survey(plan, races));
    json_t *race = json_array_get(races, 0);
    gv_json_set_integer(race, "device", 0);
    cli_progress_show(progress, 0.15, "timing one-off runs in new processes");
    GV_TRY(cli_races_one_off(plan, ordinal, race));
    cli_progress_show(progress, 0.6, "racing the CPU and the GPU");
    GV_TRY(cli_races_run(plan, ordinal, races, device));
    if (json_object_get(race, "skipped"))
        return gv_fail(GV_ERROR_NO_GPU, "%s", gv_json_get_text(race, "skipped", ""));
    return cli_races_conclude(report);
}

static gv_status sweep(const cli_race_plan *plan, int ordinal, json_t *report)
{
    cli_progress progress = cli_progress_start(-1);
    gv_status status = measure(plan, ordinal, report, &progress);
    cli_progress_clear(&progress);
    if (status != GV_ERROR_INPUT)
        return status;
    json_array_clear(json_object_get(report, "races"));
    return cli_races_report_wrong_result(report, ordinal,
                                         plan->workloads[0].id == GV_WORKLOAD_PLUGIN);
}

static gv_status run(const cli_arguments *arguments, cli_exit *exit_status)
{
    cli_race_plan plan;
    cli_source source;
    int ordinal = 0;
    gv_status status;
    GV_TRY(read_plan(arguments, &plan));
    json_t *report = gv_report_new("crossover");
    GV_TRY_CLEANUP(cli_source_open(arguments, CLI_SOURCE_BUSY, &source));
    GV_TRY_CLEANUP(choose_gpu(arguments, &source, &plan, &ordinal));
    GV_TRY_CLEANUP(cli_source_write(&source, report));
    json_object_set_new(report, "cpu", cli_races_describe_cpu(&plan));
    GV_TRY_CLEANUP(arguments->operand_count > 1
                       ? cli_project_folder(arguments, &plan, ordinal, report)
                       : sweep(&plan, ordinal, report));
    status = cli_publish(arguments, report, exit_status);
cleanup:
    cli_source_close(&source);
    json_decref(report);
    return status;
}

const cli_command cli_command_crossover = {
    .name = "crossover",
    .operands = "stft [DIR] | upper | intensity | PLUGIN.so",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "find the size from which the GPU beats the CPU",
    .description =
        "Races the CPU against the GPU over a sweep of sizes, with every output checked: as a "
        "one-off run in a new process, from ordinary memory, from pinned memory, and with the data "
        "already on the GPU. intensity sweeps the arithmetic for each byte instead. With DIR, it "
        "times a sample of your audio files and projects the whole job.",
    .options = {{OPTION_MAX, "the most input and output together (2GiB; intensity: 128MiB)"},
                {OPTION_BUDGET, "about how long to measure (20s)"},
                {OPTION_THREADS, "this many CPU threads (the best count for each size)"},
                CLI_STFT_OPTION_USES,
                {OPTION_DEVICE, "the GPU to race, counted as CUDA counts (the first free one)"},
                {.id = OPTION_FORCE},
                {.id = OPTION_TIMEOUT},
                {.id = OPTION_JSON},
                {.id = OPTION_CSV},
                {.id = OPTION_HTML},
                {.id = OPTION_IDENTIFIERS}},
    .examples = {{"gpuvet crossover stft --size 400 --hop 160 --mel 80", "mel spectrograms"},
                 {"gpuvet crossover stft ~/corpus", "your own files, decoding and I/O included"},
                 {"gpuvet crossover intensity", "the operations a byte from which offloading pays"},
                 {"gpuvet crossover ./mine.so --html mine.html", "your own code, with charts"}},
    .run = run,
};
