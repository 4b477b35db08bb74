/* gpuvet arch: the facts of each compute capability. */
#include "cli/publish.h"

#include "facts/target.h"

#include <string.h>

static gv_status add_each(const cli_arguments *arguments, const gv_catalog *catalog,
                          gv_targets *targets)
{
    for (size_t i = 0; i < arguments->operand_count; i++)
        GV_TRY(gv_targets_add(targets, catalog, arguments->operands[i]));
    return GV_OK;
}

/* People leave the quotes out: gpuvet arch RTX 3060. But "A100 ampere" are two names. */
static bool is_one_name(const cli_arguments *arguments, const gv_catalog *catalog,
                        const char *joined)
{
    gv_targets tried = {0};
    gv_model_choice choice;
    if (gv_catalog_next_named(catalog, joined, NULL))
        return true;
    if (add_each(arguments, catalog, &tried) == GV_OK)
        return false;
    /* Of "RTX 4088", the error should not be about "RTX". */
    bool starts_with_brand = tried.count == 0 && !strpbrk(arguments->operands[0], "0123456789") &&
                             strpbrk(joined, "0123456789");
    return starts_with_brand || gv_catalog_choose(catalog, joined, &choice) == GV_OK;
}

static gv_status add_operands(const cli_arguments *arguments, const gv_catalog *catalog,
                              gv_targets *targets)
{
    gv_text joined = {0};
    for (size_t i = 0; i < arguments->operand_count; i++)
        gv_text_printf(&joined, "%s%s", i ? " " : "", arguments->operands[i]);
    gv_status status = gv_text_status(&joined);
    if (status == GV_OK && arguments->operand_count > 1 &&
        is_one_name(arguments, catalog, gv_text_string(&joined)))
        status = gv_targets_add(targets, catalog, gv_text_string(&joined));
    else if (status == GV_OK)
        status = add_each(arguments, catalog, targets);
    gv_text_free(&joined);
    return status;
}

static gv_status add_named(const cli_arguments *arguments, gv_targets *targets)
{
    gv_catalog catalog;
    gv_status status = gv_catalog_open(cli_text(arguments, OPTION_CATALOG), &catalog);
    if (status == GV_OK)
        status = add_operands(arguments, &catalog, targets);
    gv_catalog_close(&catalog);
    return status;
}

static void add_all(gv_targets *targets)
{
    const gv_capability *all = gv_capabilities(&targets->count);
    for (size_t i = 0; i < targets->count; i++)
        targets->items[i].capability = &all[i];
}

static gv_status run(const cli_arguments *arguments, cli_exit *exit_status)
{
    gv_targets targets = {0};
    if (arguments->operand_count > 0)
        GV_TRY(add_named(arguments, &targets));
    else
        add_all(&targets);
    json_t *report = gv_report_new("arch");
    gv_json_set_bool(report, "overview", arguments->operand_count == 0);
    gv_targets_write_facts(&targets, report);
    gv_status status = cli_publish(arguments, report, exit_status);
    json_decref(report);
    return status;
}

const cli_command cli_command_arch = {
    .name = "arch",
    .operands = "[NAME...]",
    .max_operands = CLI_ANY_OPERANDS,
    .summary = "show the limits, features and build flags of any CUDA architecture",
    .description =
        "Lists every compute capability, shows one, or sets several side by side. A NAME "
        "is a capability, an architecture, a chip or a card. No GPU or driver is needed.",
    .options = {{.id = OPTION_CATALOG}, {.id = OPTION_JSON}, {.id = OPTION_HTML}},
    .examples = {{"gpuvet arch", "every capability since 2006"},
                 {"gpuvet arch sm_86", "one of them in full"},
                 {"gpuvet arch \"RTX 3060\"", "the same, for that card"},
                 {"gpuvet arch fermi kepler", "side by side, with the differences marked"}},
    .run = run,
};
