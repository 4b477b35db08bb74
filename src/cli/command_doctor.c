/* gpuvet doctor: gathers facts from this machine, a copied tree, a log or a saved report, and
 * judges them. */
#include "base/file.h"
#include "cli/examine.h"
#include "cli/publish.h"
#include "cli/saved_report.h"
#include "doctor/chain.h"
#include "doctor/collect.h"
#include "doctor/explain.h"
#include "doctor/log.h"
#include "doctor/privacy.h"

#include <unistd.h>

static gv_status gather_live(const cli_arguments *arguments, json_t *report)
{
    cli_examination exam;
    gv_status status;
    bool compile = !cli_has(arguments, OPTION_NO_COMPILE);
    GV_TRY_CLEANUP(
        cli_examine_open(arguments, compile ? CLI_EXAMINE_COMPILE : CLI_EXAMINE_TOOLKITS, &exam));
    GV_TRY_CLEANUP(cli_examine_collect(&exam));
    GV_TRY_CLEANUP(cli_examine_finish(&exam, true));
    json_object_set(report, "system", exam.system);
cleanup:
    cli_examine_close(&exam);
    return status;
}

static gv_status gather_copy(const cli_arguments *arguments, json_t *report)
{
    json_t *system = gv_json_child_object(report, "system");
    GV_TRY(gv_collect_copy(cli_text(arguments, OPTION_ROOT), cli_text(arguments, OPTION_NVCC),
                           system));
    return gv_privacy_filter(system, system, cli_has(arguments, OPTION_IDENTIFIERS));
}

/* Of the machine that reads the log only the distribution is kept, to word the fixes. */
static gv_status gather_distribution(json_t *report)
{
    gv_tree tree = {.root = ""};
    json_t *system = gv_json_child_object(report, "system");
    gv_collect_host(&tree, system);
    json_object_del(system, "environment");
    GV_TRY(gv_tree_close(&tree));
    return gv_privacy_filter(system, NULL, true);
}

static gv_status gather_log(const cli_arguments *arguments, json_t *report)
{
    const char *path = cli_text(arguments, OPTION_LOG);
    json_t *digest = NULL;
    int fd;
    GV_TRY(gv_file_open(path, &fd));
    gv_status status = gv_log_digest_file(fd, gv_file_name(path), &digest);
    close(fd);
    GV_TRY(status);
    json_object_set_new(report, "log", digest);
    GV_TRY(gv_privacy_filter(digest, NULL, cli_has(arguments, OPTION_IDENTIFIERS)));
    return cli_has(arguments, OPTION_ROOT) ? gather_copy(arguments, report)
                                           : gather_distribution(report);
}

static gv_status gather_saved(const cli_arguments *arguments, json_t *report)
{
    const char *path = cli_text(arguments, OPTION_FROM);
    json_t *saved;
    GV_TRY(cli_saved_report_read(path, &saved));
    bool has_facts =
        gv_fact_equals(saved, "command", "doctor") && json_is_object(gv_fact(saved, "system/os"));
    json_object_set(report, "system", gv_fact(saved, "system"));
    json_object_set(report, "log", gv_fact(saved, "log"));
    gv_json_set_text(report, "recorded",
                     gv_json_get_text(saved, "recorded", gv_fact_text(saved, "created")));
    json_decref(saved);
    if (!has_facts)
        return gv_fail(GV_ERROR_INPUT,
                       "%s holds no facts to judge; save some with gpuvet doctor --json",
                       gv_file_name(path));
    json_t *system = gv_fact(report, "system");
    return gv_privacy_filter(system, system, cli_has(arguments, OPTION_IDENTIFIERS));
}

static gv_status judge(json_t *report)
{
    const json_t *system = gv_fact(report, "system"), *log = gv_fact(report, "log");
    gv_verdict verdict = {0};
    gv_status status =
        log ? gv_judge_log(log, system, &verdict.findings) : gv_judge_system(system, &verdict);
    if (status == GV_OK && !log)
        status = gv_chain_write(system, &verdict, report);
    if (status == GV_OK)
        status = gv_findings_write(&verdict.findings, report);
    gv_findings_free(&verdict.findings);
    return status;
}

static gv_status fill_report(const cli_arguments *arguments, json_t *report)
{
    static const cli_option_id clashes[][2] = {
        {OPTION_EXPLAIN, OPTION_LOG},  {OPTION_EXPLAIN, OPTION_FROM}, {OPTION_EXPLAIN, OPTION_ROOT},
        {OPTION_EXPLAIN, OPTION_NVCC}, {OPTION_FROM, OPTION_LOG},     {OPTION_FROM, OPTION_ROOT},
        {OPTION_FROM, OPTION_NVCC},    {OPTION_LOG, OPTION_NVCC}};
    for (size_t i = 0; i < GV_COUNT(clashes); i++)
        GV_TRY(cli_exclusive(arguments, clashes[i][0], clashes[i][1]));
    if (cli_has(arguments, OPTION_EXPLAIN))
        return gv_explain(cli_text(arguments, OPTION_EXPLAIN),
                          gv_json_child_object(report, "explanation"));
    GV_TRY(cli_has(arguments, OPTION_FROM)   ? gather_saved(arguments, report)
           : cli_has(arguments, OPTION_LOG)  ? gather_log(arguments, report)
           : cli_has(arguments, OPTION_ROOT) ? gather_copy(arguments, report)
                                             : gather_live(arguments, report));
    return judge(report);
}

static gv_status run(const cli_arguments *arguments, cli_exit *exit_status)
{
    json_t *report = gv_report_new("doctor");
    gv_status status = fill_report(arguments, report);
    if (status == GV_OK)
        status = cli_publish(arguments, report, exit_status);
    json_decref(report);
    return status;
}

const cli_command cli_command_doctor = {
    .name = "doctor",
    .summary = "say why CUDA does not work here, and print the fix",
    .description =
        "Walks the chain from the card through the driver to the toolkit and its host "
        "compiler, builds and runs a small test program, and reports the root cause with "
        "its evidence and a fix to paste. It needs no root and changes nothing.",
    .options = {{OPTION_NO_COMPILE, NULL},
                {OPTION_NVCC, NULL},
                {OPTION_LOG, NULL},
                {OPTION_EXPLAIN, NULL},
                {OPTION_ROOT, NULL},
                {OPTION_FROM, "judge a report saved with doctor --json again"},
                {OPTION_TIMEOUT, "give up on a driver or compiler after this long (60s)"},
                {OPTION_JSON, NULL},
                {OPTION_HTML, NULL},
                {OPTION_STRICT, NULL},
                {OPTION_IGNORE, NULL},
                {OPTION_IDENTIFIERS, "keep home folders, user names and UUIDs as they are"}},
    .examples = {{"gpuvet doctor", "examine this machine"},
                 {"gpuvet doctor --nvcc /usr/local/cuda-12.4", "with this toolkit"},
                 {"make 2>&1 | gpuvet doctor --log -", "find the cause in a failed build"},
                 {"sudo dmesg | gpuvet doctor --log -", "or in the kernel log"},
                 {"gpuvet doctor --explain 803", "what a CUDA error means; also xid79"}},
    .run = run,
};
