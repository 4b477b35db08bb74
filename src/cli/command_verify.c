/* gpuvet verify: is each GPU what its name says, and is it healthy? */
#include "cli/publish.h"
#include "cli/setup.h"
#include "cli/source.h"
#include "cli/vetting.h"

/* With no GPU there is still a verdict to give if one was expected or is listed. */
static gv_status report_no_gpu(const cli_arguments *arguments, gv_status failure, json_t *report)
{
    char reason[GV_ERROR_CAPACITY];
    gv_findings findings = {0};
    gv_string_copy(reason, sizeof reason, gv_last_error());
    GV_TRY(cli_vet(arguments, CLI_VETTING_PASSIVE, report));
    bool for_machines = cli_has(arguments, OPTION_JSON) || cli_has(arguments, OPTION_PROMETHEUS);
    if (gv_report_severity(report) < GV_SEVERITY_ERROR && !for_machines)
        return gv_fail(failure, "%s", reason);

    gv_finding *finding = gv_findings_add(&findings, GV_SEVERITY_NOTE, "test-no-gpu", "%s", reason);
    gv_finding_fix(finding, "gpuvet doctor");
    if (failure == GV_ERROR_NO_GPU)
        cli_setup_reword_no_gpu(arguments, finding);
    gv_status status = gv_findings_write(&findings, report);
    gv_findings_free(&findings);
    return status;
}

static gv_status run(const cli_arguments *arguments, cli_exit *exit_status)
{
    cli_source source;
    json_t *report = gv_report_new("verify");
    gv_status status = cli_source_open(arguments, CLI_SOURCE_BUSY, &source), opened = status;
    if (status != GV_OK && status != GV_ERROR_NO_GPU && status != GV_ERROR_GPU &&
        status != GV_ERROR_TIMEOUT)
        goto cleanup;
    GV_TRY_CLEANUP(cli_source_write(&source, report));
    GV_TRY_CLEANUP(opened == GV_OK ? cli_vet(arguments, CLI_VETTING_FULL, report)
                                   : report_no_gpu(arguments, opened, report));
    if (opened != GV_OK || source.inventory.count == 0)
        gv_report_set_inconclusive(report);
    status = cli_publish(arguments, report, exit_status);
cleanup:
    cli_source_close(&source);
    json_decref(report);
    return status;
}

const cli_command cli_command_verify = {
    .name = "verify",
    .summary = "is each GPU what its name says, and is it healthy?",
    .description =
        "Holds each GPU against a catalogue of NVIDIA's models, then measures instead of "
        "believing: it counts the SMs, times the clock, arithmetic, memory, cache and link, and "
        "tests the free memory. A busy GPU is left alone. Ctrl-C gives the report so far. With "
        "--from, only the identity and the logged errors can be judged.",
    .options = {{.id = OPTION_EXPECT},
                {.id = OPTION_EXPECT_COUNT},
                {.id = OPTION_MEMORY},
                {.id = OPTION_BURN},
                {.id = OPTION_DEVICE},
                {.id = OPTION_FROM},
                {.id = OPTION_CATALOG},
                {.id = OPTION_FORCE},
                {.id = OPTION_JSON},
                {.id = OPTION_CSV},
                {.id = OPTION_HTML},
                {.id = OPTION_PROMETHEUS},
                {.id = OPTION_STRICT},
                {.id = OPTION_IGNORE},
                {.id = OPTION_IDENTIFIERS},
                {.id = OPTION_TIMEOUT}},
    .examples = {{"gpuvet verify", "test every GPU"},
                 {"gpuvet verify --expect \"H100 SXM 80GB\" --expect-count 8",
                  "is this the machine that was paid for?"},
                 {"gpuvet verify --burn 5m --html burn.html", "does it hold up when hot?"},
                 {"gpuvet verify --from listing.txt", "judge a seller's deviceQuery output"}},
    .run = run,
};
