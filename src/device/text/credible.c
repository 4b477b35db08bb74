/* Tells a GPU from other things that have a name and a size. */
#include "device/text/readers.h"

#include <ctype.h>
#include <string.h>

/* Some drivers give data-centre boards no brand: A100-PCIE-40GB. */
static bool is_bare_model(gv_span text)
{
    const char *at = text.at + 1;
    while (at < text.end && isdigit((unsigned char)*at))
        at++;
    return strchr("AHV", *text.at) && at - text.at >= 3 && at - text.at <= 4 &&
           (at == text.end || strchr("- ,", *at));
}

const char *gv_find_product_name(gv_span text)
{
    static const char *const brands[] = {"NVIDIA ", "GeForce ", "Tesla ", "Quadro ", "GRID ",
                                         "TITAN ",  "NVS ",     "RTX ",   "GTX "};
    for (const char *at = text.at; at < text.end; at++) {
        if (!isupper((unsigned char)*at) || (at > text.at && isalnum((unsigned char)at[-1])))
            continue;
        for (size_t i = 0; i < GV_COUNT(brands); i++) {
            if (*at == *brands[i] && (size_t)(text.end - at) > strlen(brands[i]) &&
                gv_string_starts_with(at, brands[i]))
                return at;
        }
        if (is_bare_model((gv_span){at, text.end}))
            return at;
    }
    return NULL;
}

bool gv_device_is_credible(const gv_device *device)
{
    static const gv_property_id telling[] = {
        GV_PROP_CC,           GV_PROP_COMPUTE_CAPABILITY_MAJOR, GV_PROP_SM_COUNT,   GV_PROP_UUID,
        GV_PROP_MEMORY_BYTES, GV_PROP_BOARD_MEMORY_BYTES,       GV_PROP_PCI_ADDRESS};
    gv_span name = gv_span_of(gv_device_text(device, GV_PROP_NAME, ""));
    if (gv_find_product_name(name) == name.at || gv_span_find(name, GV_JETSON_MARK))
        return true;
    size_t known = 0;
    GV_EACH_PROPERTY (id)
        known += id != GV_PROP_INDEX && gv_device_has(device, id);
    for (size_t i = 0; i < GV_COUNT(telling); i++) {
        if (known >= 2 && gv_device_has(device, telling[i]))
            return true;
    }
    return false;
}
