#include "cli/source.h"

#include "base/decode.h"
#include "base/file.h"
#include "cli/worker.h"
#include "device/paste.h"

static gv_status read_file(const char *path, gv_inventory *inventory)
{
    gv_text text = {0};
    gv_status status = gv_decode_file(path, GV_PASTE_LIMIT, &text);
    if (status == GV_OK)
        status = gv_paste_read(gv_file_name(path), gv_text_string(&text), inventory);
    gv_text_free(&text);
    return status;
}

static gv_status choose_device(cli_source *source, const char *path, int index)
{
    if (source->total == 0 || gv_inventory_select(&source->inventory, index))
        return GV_OK;
    if (path)
        return gv_fail(GV_ERROR_ARGUMENT, "there is no GPU %d among the %zu in %s", index,
                       source->total, gv_file_name(path));
    source->inventory.count = 0;
    return gv_fail(GV_ERROR_NO_GPU, "there is no GPU %d: CUDA sees %zu, counted from 0", index,
                   source->total);
}

gv_status cli_source_open(const cli_arguments *arguments, cli_source_depth depth,
                          cli_source *source)
{
    const char *path = cli_text(arguments, OPTION_FROM);
    double timeout_seconds;
    int index = GV_NO_DEVICE;
    *source = (cli_source){
        .live = !path, .identifiers = cli_has(arguments, OPTION_IDENTIFIERS), .nvml_count = -1};
    GV_TRY(cli_int(arguments, OPTION_DEVICE, 0, (int)gv_properties[GV_PROP_INDEX].high, &index));
    GV_TRY(cli_worker_timeout(arguments, &timeout_seconds));
    gv_status status = path ? read_file(path, &source->inventory)
                            : cli_source_read_live(timeout_seconds, depth, source);
    source->total = source->inventory.count;
    return status == GV_OK && index != GV_NO_DEVICE ? choose_device(source, path, index) : status;
}

static json_t *devices_to_json(const gv_inventory *inventory, bool identifiers)
{
    json_t *devices = json_array();
    for (size_t i = 0; i < inventory->count; i++)
        json_array_append_new(devices, gv_device_to_json(&inventory->devices[i], identifiers));
    return devices;
}

gv_status cli_source_write(const cli_source *source, json_t *report)
{
    const gv_inventory *inventory = &source->inventory;
    json_t *about = gv_json_child_object(report, "source");
    gv_json_set_text(about, "format", inventory->format);
    gv_json_set_integer(about, "device_count",
                        (int64_t)GV_MAX(source->total, inventory->announced_count));
    if (inventory->failed_run)
        gv_json_set_bool(about, "failed_run", true);
    if (inventory->error_code)
        gv_json_set_integer(about, "error_code", inventory->error_code);
    if (source->nvml_count >= 0)
        gv_json_set_integer(about, "nvml_count", source->nvml_count);
    if (source->nvml_lost > 0)
        gv_json_set_integer(about, "nvml_lost", source->nvml_lost);
    if (source->nvml_only.count > 0)
        json_object_set_new(about, "nvml_only",
                            devices_to_json(&source->nvml_only, source->identifiers));
    if (*source->cuda_error)
        gv_json_set_text(about, "cuda_error", source->cuda_error);
    if (*source->nvml_error)
        gv_json_set_text(about, "nvml_error", source->nvml_error);
    json_object_set_new(report, "devices", devices_to_json(inventory, source->identifiers));
    return gv_findings_write(&inventory->findings, report);
}

void cli_source_close(cli_source *source)
{
    gv_inventory_free(&source->inventory);
    gv_inventory_free(&source->nvml_only);
}
