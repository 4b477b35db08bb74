#include "cli/publish.h"

#include "cli/console.h"
#include "report/view.h"

cli_exit cli_exit_for_report(const cli_arguments *arguments, const json_t *report)
{
    gv_severity bar = cli_has(arguments, OPTION_STRICT) ? GV_SEVERITY_WARNING : GV_SEVERITY_ERROR;
    if (gv_report_severity(report) >= bar)
        return CLI_EXIT_FINDING;
    return gv_report_is_inconclusive(report) ? CLI_EXIT_NO_GPU : CLI_EXIT_OK;
}

gv_status cli_publish(const cli_arguments *arguments, json_t *report, cli_exit *exit_status)
{
    for (size_t i = 0; i < arguments->given_count; i++) {
        if (arguments->given[i].id == OPTION_IGNORE)
            gv_report_waive(report, arguments->given[i].value);
    }
    *exit_status = cli_exit_for_report(arguments, report);
    if (cli_has(arguments, OPTION_JSON))
        return cli_print_json(report);

    gv_page *page = json_array();
    gv_status status = gv_view(page, report);
    if (status == GV_OK)
        status = cli_print_page(page);
    json_decref(page);
    return status;
}
