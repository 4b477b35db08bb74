/* gpuvet advise: the best that a GPU could do for a job, before any kernel is written. */
#include "base/file.h"
#include "cli/publish.h"
#include "cli/races.h"
#include "cli/saved_report.h"
#include "cli/source.h"
#include "offload/advice.h"
#include "offload/model_audit.h"
#include "offload/recorded.h"

static gv_status read_question(const cli_arguments *arguments, gv_question *question)
{
    const size_t most_bytes = (size_t)1 << 50;
    size_t in = 0, out = 0;
    *question = (gv_question){.repeat = 1};
    GV_TRY(cli_bytes(arguments, OPTION_IN, 0, most_bytes, &in));
    GV_TRY(cli_bytes(arguments, OPTION_OUT, 0, most_bytes, &out));
    GV_TRY(cli_seconds(arguments, OPTION_CPU_TIME, 1e-9, 3.6e9, &question->cpu_seconds));
    GV_TRY(cli_number(arguments, OPTION_FLOPS, 0, 1e24, &question->job.flops));
    GV_TRY(cli_count(arguments, OPTION_REPEAT, 1, 1000000000000, &question->repeat));
    if (!cli_has(arguments, OPTION_IN) || !cli_has(arguments, OPTION_CPU_TIME))
        return gv_fail(GV_ERROR_ARGUMENT,
                       "advise needs --%s, as in: gpuvet advise --in 4GiB "
                       "--out 1GiB --cpu-time 2s",
                       cli_has(arguments, OPTION_IN) ? "cpu-time" : "in");
    question->job.in_bytes = (double)in;
    question->job.out_bytes = (double)out;
    return GV_OK;
}

/* A profile with where it came from. data/profiles.json holds these. */
static json_t *describe(const json_t *device, const json_t *report, const char *source)
{
    gv_gpu_profile profile = gv_gpu_profile_read(device);
    json_t *gpu = json_object();
    gv_json_set_text(gpu, "name", gv_json_get_text(device, "name", NULL));
    gv_json_set_text(gpu, "source", source);
    gv_json_set_text(gpu, "created", gv_json_get_text(report, "created", NULL));
    gv_json_set_text(gpu, "driver_version", gv_json_get_text(device, "driver_version", NULL));
    json_object_set(gpu, "host_cpu", json_object_get(report, "cpu"));
    gv_gpu_profile_write(&profile, gpu);
    return gpu;
}

/* NULL if no device that `wanted` allows has a profile. */
static json_t *describe_saved(const json_t *saved, int wanted)
{
    const json_t *device;
    size_t i;
    json_array_foreach (json_object_get(saved, "devices"), i, device) {
        bool chosen = wanted < 0 || gv_json_get_integer(device, "index", (int64_t)i) == wanted;
        if (!chosen || !json_is_object(json_object_get(device, "profile")))
            continue;
        json_t *gpu = describe(device, saved, "saved");
        json_object_set_new(gpu, "model_audit", gv_model_audit(saved, i));
        return gpu;
    }
    return NULL;
}

static gv_status read_saved(const cli_arguments *arguments, json_t **gpu)
{
    const char *path = cli_text(arguments, OPTION_FROM);
    int wanted = -1;
    json_t *saved;
    GV_TRY(cli_int(arguments, OPTION_DEVICE, 0, 9999, &wanted));
    GV_TRY(cli_saved_report_read(path, &saved));
    *gpu = describe_saved(saved, wanted);
    json_decref(saved);
    if (*gpu)
        return GV_OK;
    return gv_fail(GV_ERROR_INPUT,
                   "%s holds no profile of %s GPU; \"gpuvet check --json\" saves one for the first "
                   "idle GPU of each model",
                   gv_file_name(path), wanted < 0 ? "a" : "that");
}

static gv_status measure(const cli_arguments *arguments, const cli_source *source,
                         const json_t *report, json_t **gpu)
{
    const gv_device *chosen = &source->inventory.devices[0];
    int ordinal = (int)gv_device_integer(chosen, GV_PROP_INDEX, 0);
    cli_race_plan plan = {.sweep = {.max_bytes = 512 * GV_MIB, .budget_seconds = 5}};
    if (gv_device_integer(chosen, GV_PROP_BUSY, 0) && !cli_has(arguments, OPTION_FORCE))
        return gv_fail(GV_ERROR_NO_GPU, "GPU %d is busy; --force measures it anyway", ordinal);
    GV_TRY(cli_races_configure(arguments, &plan));
    json_t *device = gv_device_to_json(chosen, false);
    gv_status status = cli_races_run(&plan, ordinal, NULL, device);
    if (status == GV_OK)
        *gpu = describe(device, report, "live");
    json_decref(device);
    return status;
}

static gv_status read_live(const cli_arguments *arguments, const json_t *report, json_t **gpu)
{
    cli_source source;
    gv_status status = cli_source_open(arguments, CLI_SOURCE_BUSY, &source);
    if (status == GV_OK)
        status = measure(arguments, &source, report, gpu);
    cli_source_close(&source);
    return status;
}

static gv_status choose_gpu(const cli_arguments *arguments, const json_t *report, json_t **gpu)
{
    GV_TRY(cli_exclusive(arguments, OPTION_GPU, OPTION_FROM));
    GV_TRY(cli_exclusive(arguments, OPTION_GPU, OPTION_DEVICE));
    if (cli_has(arguments, OPTION_GPU))
        return gv_recorded_gpu(cli_text(arguments, OPTION_GPU), gpu);
    return cli_has(arguments, OPTION_FROM) ? read_saved(arguments, gpu)
                                           : read_live(arguments, report, gpu);
}

static gv_status run(const cli_arguments *arguments, cli_exit *exit_status)
{
    gv_question question;
    gv_status status;
    GV_TRY(read_question(arguments, &question));
    json_t *report = gv_report_new("advise"), *gpu = NULL;
    GV_TRY_CLEANUP(choose_gpu(arguments, report, &gpu));
    GV_TRY_CLEANUP(gv_advise(&question, gpu, report));
    status = cli_publish(arguments, report, exit_status);
cleanup:
    json_decref(gpu);
    json_decref(report);
    return status;
}

const cli_command cli_command_advise = {
    .name = "advise",
    .summary = "say whether a GPU could beat your CPU time, before you write a kernel",
    .description = "From a job's bytes and its time on the CPU, works out the best case on a GPU, "
                   "its bottleneck, and what would change the answer. It measures this machine's "
                   "GPU, unless --gpu or --from names another.",
    .options = {{.id = OPTION_IN},
                {.id = OPTION_OUT},
                {.id = OPTION_CPU_TIME},
                {.id = OPTION_FLOPS},
                {.id = OPTION_REPEAT},
                {OPTION_GPU, "use a recorded profile: h100 or h200"},
                {OPTION_FROM, "use the profile in a saved check"},
                {OPTION_DEVICE, "this GPU, counted as CUDA counts (the first)"},
                {.id = OPTION_FORCE},
                {OPTION_BUDGET, "about how long to measure the GPU at most (5s)"},
                {.id = OPTION_TIMEOUT},
                {.id = OPTION_JSON},
                {.id = OPTION_CSV},
                {.id = OPTION_HTML}},
    .examples = {{"gpuvet advise --in 4GiB --out 1GiB --cpu-time 2s", "with this machine's GPU"},
                 {"gpuvet advise --gpu h100 --in 1M --out 1M --cpu-time 3ms --repeat 1000",
                  "many small runs, with no GPU at hand"},
                 {"gpuvet advise --from node7.json --in 8G --cpu-time 1m --flops 3e12",
                  "with another machine's saved check"}},
    .without_gpu = "--gpu h100, or --from with a saved check, needs no GPU",
    .run = run,
};
