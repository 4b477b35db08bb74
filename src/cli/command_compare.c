/* gpuvet compare: what changed between two saved reports, or what stands out among many. */
#include "base/file.h"
#include "cli/fleet_files.h"
#include "cli/publish.h"
#include "cli/saved_report.h"
#include "report/compare/fleet.h"
#include "report/compare/pair.h"

static void describe_side(json_t *side, const char *path, const json_t *saved)
{
    gv_json_set_text(side, "file", gv_file_name(path));
    gv_json_set_text(side, "command", gv_json_get_text(saved, "command", NULL));
    gv_json_set_text(side, "created", gv_json_get_text(saved, "created", NULL));
}

static gv_status compare_pair(const char *const *paths, json_t *report)
{
    json_t *before = NULL, *after = NULL;
    gv_status status;
    GV_TRY_CLEANUP(cli_saved_report_read(paths[0], &before));
    GV_TRY_CLEANUP(cli_saved_report_read(paths[1], &after));
    describe_side(gv_json_child_object(report, "before"), paths[0], before);
    describe_side(gv_json_child_object(report, "after"), paths[1], after);
    status = gv_pair_compare(before, after, report);
cleanup:
    json_decref(before);
    json_decref(after);
    return status;
}

static gv_status compare(const char *const *paths, size_t count, json_t *report)
{
    if (count == 1 && !gv_file_is_folder(paths[0]))
        return gv_fail(GV_ERROR_ARGUMENT,
                       "%s is not a folder; compare takes a folder, or two reports or more",
                       gv_file_name(paths[0]));
    if (count == 2 && !gv_file_is_folder(paths[0]) && !gv_file_is_folder(paths[1]))
        return compare_pair(paths, report);
    GV_TRY(cli_fleet_read(paths, count, report));
    return gv_fleet_judge(report);
}

static gv_status run(const cli_arguments *arguments, cli_exit *exit_status)
{
    json_t *report = gv_report_new("compare");
    gv_status status = compare(arguments->operands, arguments->operand_count, report);
    if (status == GV_OK)
        status = cli_publish(arguments, report, exit_status);
    json_decref(report);
    return status;
}

const cli_command cli_command_compare = {
    .name = "compare",
    .operands = "BEFORE.json AFTER.json | REPORT.json... | DIR",
    .min_operands = 1,
    .max_operands = CLI_ANY_OPERANDS,
    .summary = "find what changed between two reports, or the outliers among many",
    .description = "Two files are a before and an after. More files, or a folder, are a fleet: a "
                   "row for each GPU, held against the others of its model. It exits 1 on a "
                   "regression, an outlier, or a fleet's report that failed or cannot be read.",
    .options = {{.id = OPTION_JSON},
                {.id = OPTION_CSV},
                {.id = OPTION_HTML},
                {.id = OPTION_STRICT},
                {.id = OPTION_IGNORE}},
    .examples = {{"gpuvet compare monday.json friday.json", "did the new driver cost anything?"},
                 {"gpuvet compare nodes/ --html fleet.html", "every .json file in a folder"},
                 {"gpuvet compare nodes/ --csv > fleet.csv", "a row a GPU, for a spreadsheet"}},
    .run = run,
};
