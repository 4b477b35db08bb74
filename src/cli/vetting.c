#include "cli/vetting.h"

#include "base/interrupt.h"
#include "cli/measuring.h"
#include "cli/surroundings.h"
#include "cli/worker.h"
#include "device/inventory.h"
#include "report/report.h"

static const double longest_burn_seconds = 7 * 24 * 3600;

static gv_status read_options(const cli_arguments *arguments, cli_measuring *measuring,
                              gv_judging *judging)
{
    gv_suite *suite = &measuring->suite;
    measuring->force = cli_has(arguments, OPTION_FORCE);
    judging->expected_name = cli_text(arguments, OPTION_EXPECT);
    GV_TRY(cli_exclusive(arguments, OPTION_FROM, OPTION_BURN));
    GV_TRY(cli_exclusive(arguments, OPTION_FROM, OPTION_MEMORY));
    GV_TRY(cli_worker_timeout(arguments, &measuring->timeout_seconds));
    GV_TRY(cli_bytes(arguments, OPTION_MEMORY, GV_MIB, 16384 * GV_GIB, &suite->memory_bytes));
    GV_TRY(cli_seconds(arguments, OPTION_BURN, 0.1, longest_burn_seconds, &suite->burn_seconds));
    GV_TRY(cli_int(arguments, OPTION_EXPECT_COUNT, 1, GV_MAX_DEVICES, &judging->expected_count));
    return judging->expected_name ? gv_expectation_check(judging->expected_name) : GV_OK;
}

static gv_status measure(const cli_measuring *measuring, json_t *report)
{
    gv_status status = cli_measure(measuring, json_object_get(report, "devices"));
    if (status != GV_ERROR_INTERRUPTED)
        return status;
    gv_interrupt_clear();
    gv_json_set_bool(report, "interrupted", true);
    return GV_OK;
}

gv_status cli_vet(const cli_arguments *arguments, cli_vetting_form form, json_t *report)
{
    const json_t *source = json_object_get(report, "source");
    const bool live = !cli_has(arguments, OPTION_FROM);
    gv_catalog catalog = {0};
    cli_surroundings surroundings = {0};
    cli_measuring measuring = {.suite.quick = form == CLI_VETTING_QUICK};
    gv_judging judging = {.catalog = &catalog,
                          .present_count = (size_t)gv_json_get_integer(source, "device_count", 0)};
    bool inconclusive = false;
    gv_status status;
    GV_TRY_CLEANUP(read_options(arguments, &measuring, &judging));
    GV_TRY_CLEANUP(gv_catalog_open(cli_text(arguments, OPTION_CATALOG), &catalog));
    if (live && form != CLI_VETTING_PASSIVE)
        GV_TRY_CLEANUP(measure(&measuring, report));
    /* After the probes, so that an Xid which they set off counts. */
    if (live)
        cli_surroundings_read(arguments, report, &surroundings, &judging);
    GV_TRY_CLEANUP(gv_judge(&judging, report, &inconclusive));
    if (inconclusive)
        gv_report_set_inconclusive(report);
cleanup:
    cli_surroundings_free(&surroundings);
    gv_catalog_close(&catalog);
    return status;
}
