#include "device/paste.h"

gv_status gv_paste_read(const char *name, const char *text, gv_inventory *inventory)
{
    json_t *report = json_loads(text, 0, NULL), *object;
    gv_status status = report ? GV_OK : gv_fail(GV_ERROR_INPUT, "%s is not JSON", name);
    size_t i;
    *inventory = (gv_inventory){.format = "json"};
    json_array_foreach (json_object_get(report, "devices"), i, object) {
        gv_device *device;
        GV_TRY_CLEANUP(gv_inventory_add(inventory, &device));
        gv_device_from_json(object, device, &inventory->findings);
    }
cleanup:
    json_decref(report);
    return status;
}
