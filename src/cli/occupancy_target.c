#include "cli/occupancy_target.h"

#include "base/file.h"
#include "cli/source.h"

static gv_status target_of_cc(const char *text, gv_target *target)
{
    int cc = gv_cc_parse(text);
    size_t count;
    const gv_capability *all = gv_capabilities(&count);
    if (cc || count == 0)
        return gv_target_of_cc(cc, target);
    return gv_fail(
        GV_ERROR_ARGUMENT,
        "--cc must be a compute capability from %s to %s, as in 8.6 or sm_86, not \"%s\"",
        gv_cc_format(all[0].cc).text, gv_cc_format(all[count - 1].cc).text, text);
}

static gv_status target_of_card(const cli_arguments *arguments, const char *name, gv_target *target)
{
    gv_catalog catalog;
    gv_status status = gv_catalog_open(cli_text(arguments, OPTION_CATALOG), &catalog);
    if (status == GV_OK)
        status = gv_target_of_card(&catalog, name, target);
    gv_catalog_close(&catalog);
    return status;
}

/* A paste of nvidia-smi has only the name. The SM count is never looked up beside a stated
 * capability, since the device may be a slice of that card or not that card at all. */
static gv_status target_of_device(const cli_arguments *arguments, const gv_device *device,
                                  gv_target *target, gv_findings *findings)
{
    const char *name = gv_device_text(device, GV_PROP_NAME, "");
    int sm_count = (int)gv_device_integer(device, GV_PROP_SM_COUNT, 0);
    if (gv_device_has(device, GV_PROP_CC)) {
        GV_TRY(gv_target_of_cc((int)gv_device_integer(device, GV_PROP_CC, 0), target));
        gv_string_copy(target->name, sizeof target->name, name);
    } else {
        gv_status status = target_of_card(arguments, name, target);
        if (status != GV_OK)
            return gv_fail(status, "the GPU's compute capability is not stated, and %s",
                           gv_last_error());
        gv_findings_add(
            findings, GV_SEVERITY_NOTE, "capability-from-name",
            "the capability is not stated, so the catalogue's figures for that name are used");
    }
    if (sm_count)
        target->sm_counts = (gv_int_list){1, {sm_count}};
    return GV_OK;
}

static bool are_all_alike(const gv_inventory *inventory)
{
    const gv_device *first = &inventory->devices[0];
    for (const gv_device *other = first + 1; other < first + inventory->count; other++) {
        if (gv_device_integer(other, GV_PROP_CC, 0) != gv_device_integer(first, GV_PROP_CC, 0) ||
            gv_device_integer(other, GV_PROP_SM_COUNT, 0) !=
                gv_device_integer(first, GV_PROP_SM_COUNT, 0))
            return false;
    }
    return true;
}

static gv_status target_of_source(const cli_arguments *arguments, gv_target *target,
                                  gv_findings *findings)
{
    const char *from = cli_text(arguments, OPTION_FROM);
    cli_source source;
    gv_status status = cli_source_open(arguments, CLI_SOURCE_CUDA, &source);
    if (status == GV_OK && source.inventory.count == 0)
        status = from ? gv_fail(GV_ERROR_INPUT, "%s describes no GPU", gv_file_name(from))
                      : gv_fail(GV_ERROR_NO_GPU, "there is no GPU");
    if (status == GV_OK)
        status = target_of_device(arguments, &source.inventory.devices[0], target, findings);
    if (status == GV_OK && !are_all_alike(&source.inventory))
        gv_findings_add(findings, GV_SEVERITY_NOTE, "other-devices",
                        "this is the first of %zu GPUs that differ; --device picks another",
                        source.inventory.count);
    cli_source_close(&source);
    if (status == GV_ERROR_NO_GPU)
        return gv_fail(status, "%s; name a GPU with --cc 8.6 or --gpu \"RTX 3060\"",
                       gv_last_error());
    return status;
}

gv_status cli_occupancy_target(const cli_arguments *arguments, gv_target *target,
                               gv_findings *findings)
{
    bool picked = cli_has(arguments, OPTION_FROM) || cli_has(arguments, OPTION_DEVICE);
    if (cli_has(arguments, OPTION_CC))
        return target_of_cc(cli_text(arguments, OPTION_CC), target);
    if (cli_has(arguments, OPTION_GPU))
        return target_of_card(arguments, cli_text(arguments, OPTION_GPU), target);
    if (cli_has(arguments, OPTION_PTXAS) && !picked)
        return GV_OK;
    return target_of_source(arguments, target, findings);
}
