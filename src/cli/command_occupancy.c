/* gpuvet occupancy: how a launch, or each kernel of a build, fills an SM. */
#include "cli/publish.h"

#include "base/decode.h"
#include "base/file.h"
#include "cli/occupancy_options.h"
#include "cli/occupancy_target.h"

#define MAX_LOG_BYTES (32 * GV_MIB)

static gv_status report_on_log(const cli_arguments *arguments, const gv_occupancy_query *query,
                               const gv_kernel_log *log, json_t *report, gv_findings *findings)
{
    const char *name = gv_file_name(cli_text(arguments, OPTION_PTXAS));
    bool complete;
    if (log->count == 0 && *log->build_error)
        return gv_fail(GV_ERROR_INPUT, "%s has no kernels, because the build failed: %s", name,
                       log->build_error);
    if (log->count == 0)
        return gv_fail(GV_ERROR_INPUT,
                       "%s has no kernel with its registers; pass the output of "
                       "`nvcc -Xptxas -v ... 2>&1` or `cuobjdump -res-usage`",
                       name);
    GV_TRY(gv_occupancy_report_build(query, log, report, findings, &complete));
    if (!complete && cli_has(arguments, OPTION_MIN))
        gv_report_set_inconclusive(report);
    return GV_OK;
}

static gv_status report_on_build(const cli_arguments *arguments, const gv_occupancy_query *query,
                                 json_t *report, gv_findings *findings)
{
    const char *path = cli_text(arguments, OPTION_PTXAS);
    gv_text text = {0};
    gv_kernel_log log = {0};
    gv_status status;
    GV_TRY_CLEANUP(gv_decode_file(path, MAX_LOG_BYTES, &text));
    GV_TRY_CLEANUP(gv_kernel_log_read(gv_file_name(path), gv_text_string(&text), &log));
    status = report_on_log(arguments, query, &log, report, findings);
cleanup:
    gv_kernel_log_free(&log);
    gv_text_free(&text);
    return status;
}

/* --sms outranks the card's own count. */
static gv_status settle_sm_count(gv_occupancy_query *query)
{
    if (query->launch.sm_count)
        query->target.sm_counts = (gv_int_list){1, {query->launch.sm_count}};
    query->launch.sm_count = gv_target_sm_count(&query->target);
    if (query->launch.sm_count > GV_OCCUPANCY_MAX_SMS)
        return gv_fail(GV_ERROR_INPUT, "%s is listed with more than %d SMs", query->target.name,
                       GV_OCCUPANCY_MAX_SMS);
    if (query->grid.x && !query->launch.sm_count)
        return gv_fail(GV_ERROR_ARGUMENT, "--grid needs the GPU's SM count, which %s; add --sms N",
                       query->target.sm_counts.count ? "differs between cards of that name"
                                                     : "is not known here");
    return GV_OK;
}

static gv_status run(const cli_arguments *arguments, cli_exit *exit_status)
{
    gv_occupancy_query query;
    gv_findings findings = {0};
    gv_status status;
    json_t *report = gv_report_new("occupancy");
    GV_TRY_CLEANUP(cli_occupancy_options(arguments, &query));
    GV_TRY_CLEANUP(cli_occupancy_target(arguments, &query.target, &findings));
    GV_TRY_CLEANUP(settle_sm_count(&query));
    if (cli_has(arguments, OPTION_PTXAS))
        GV_TRY_CLEANUP(report_on_build(arguments, &query, report, &findings));
    else
        gv_occupancy_report_launch(&query, report, &findings);
    GV_TRY_CLEANUP(gv_findings_write(&findings, report));
    status = cli_publish(arguments, report, exit_status);
cleanup:
    gv_findings_free(&findings);
    json_decref(report);
    return status;
}

const cli_command cli_command_occupancy = {
    .name = "occupancy",
    .summary = "work out how a kernel launch fills a GPU, and what limits it",
    .description =
        "Gives the blocks, warps and threads that are resident at once, what limits them, "
        "and the smallest change that reaches the next step. It is for this machine's GPU "
        "unless --cc, --gpu or --from names another; then no driver is needed.",
    .without_gpu = "to do without one, name it: --cc 8.6 or --gpu \"RTX 3060\"",
    .options = {{.id = OPTION_CC},
                {.id = OPTION_GPU},
                {.id = OPTION_FROM},
                {OPTION_DEVICE, "which GPU of this machine or of --from (the first)"},
                {.id = OPTION_SMS},
                {OPTION_THREADS, "threads a block; also 16x16 (the best size)"},
                {.id = OPTION_REGS},
                {.id = OPTION_SMEM},
                {.id = OPTION_DYNAMIC_SMEM},
                {.id = OPTION_CARVEOUT},
                {.id = OPTION_BARRIERS},
                {.id = OPTION_GRID},
                {.id = OPTION_SWEEP},
                {.id = OPTION_PTXAS},
                {.id = OPTION_MIN},
                {.id = OPTION_CATALOG},
                {.id = OPTION_JSON},
                {.id = OPTION_CSV},
                {.id = OPTION_HTML},
                {.id = OPTION_STRICT},
                {.id = OPTION_IGNORE},
                {.id = OPTION_TIMEOUT}},
    .examples = {{"gpuvet occupancy --regs 72", "the best block size on this GPU"},
                 {"gpuvet occupancy --cc 8.6 --threads 16x16 --smem 16K", "one launch"},
                 {"gpuvet occupancy --gpu T4 --threads 256 --grid 1000", "its waves"},
                 {"gpuvet occupancy --cc 9.0 --threads 128 --sweep regs", "the curve"},
                 {"nvcc -Xptxas -v -c a.cu 2>&1 | gpuvet occupancy --ptxas - --min 50%",
                  "a gate for every kernel of a build"}},
    .run = run,
};
