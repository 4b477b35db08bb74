/* The driver API's calls on devices and contexts. */
#include "standin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CONTEXT_STACK_DEPTH = 16 };

static _Thread_local standin_device *context_stack[CONTEXT_STACK_DEPTH];
static _Thread_local size_t context_depth;

#define ENTER_DEVICE(ordinal)                                                                      \
    STANDIN_ENTER();                                                                               \
    standin_device *found = standin_device_at(ordinal);                                            \
    if (!found)                                                                                    \
    return GV_CU_INVALID_DEVICE

standin_device *standin_current(void)
{
    return context_depth > 0 ? context_stack[context_depth - 1] : NULL;
}

gv_cu_result cuInit(unsigned flags)
{
    STANDIN_ENTER();
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (!standin_device_at(0) || (visible && (!*visible || *visible == '-')))
        return GV_CU_NO_DEVICE;
    return flags == 0 ? GV_CU_SUCCESS : GV_CU_INVALID_VALUE;
}

gv_cu_result cuDriverGetVersion(int *version)
{
    STANDIN_ENTER();
    *version = (int)standin_number(standin_device_at(0), "driver_api", 13000);
    return GV_CU_SUCCESS;
}

gv_cu_result cuGetErrorName(gv_cu_result error, const char **name)
{
    *name = NULL;
#define NAME_ERROR(ours, theirs, value)                                                            \
    if (error == (value) && strncmp(#theirs, "CUDA_", 5) == 0)                                     \
        *name = #theirs;
    GV_CU_CONSTANTS(NAME_ERROR)
    return *name ? GV_CU_SUCCESS : GV_CU_INVALID_VALUE;
}

gv_cu_result cuGetErrorString(gv_cu_result error, const char **text)
{
    *text = error == GV_CU_SUCCESS ? "no error" : "the stand-in refused";
    return GV_CU_SUCCESS;
}

gv_cu_result cuDeviceGetCount(int *count)
{
    STANDIN_ENTER();
    for (*count = 0; standin_device_at(*count);)
        ++*count;
    return GV_CU_SUCCESS;
}

gv_cu_result cuDeviceGet(gv_cu_device *device, int ordinal)
{
    ENTER_DEVICE(ordinal);
    *device = found->ordinal;
    return GV_CU_SUCCESS;
}

gv_cu_result cuDeviceGetName(char *name, int capacity, gv_cu_device device)
{
    ENTER_DEVICE(device);
    snprintf(name, (size_t)capacity, "%s", standin_text(found, "name", ""));
    return GV_CU_SUCCESS;
}

gv_cu_result cuDeviceTotalMem_v2(size_t *bytes, gv_cu_device device)
{
    ENTER_DEVICE(device);
    *bytes = (size_t)standin_number(found, "total_mem", 0);
    return GV_CU_SUCCESS;
}

/* Devices from one recording sit on buses of their own. */
static int bus_of(const standin_device *device)
{
    return (int)standin_number(device, "pci_bus_id", 0) + device->ordinal;
}

gv_cu_result cuDeviceGetAttribute(int *value, gv_cu_attribute attribute, gv_cu_device device)
{
    ENTER_DEVICE(device);
    for (size_t i = 0; i < found->setting_count; i++) {
        const standin_setting *setting = &found->settings[i];
        if (attribute != 0 && setting->attribute == (int)attribute && *setting->value) {
            bool is_bus = strcmp(setting->name, "pci_bus_id") == 0;
            *value = is_bus ? bus_of(found) : (int)strtol(setting->value, NULL, 10);
            return GV_CU_SUCCESS;
        }
    }
    return GV_CU_INVALID_VALUE;
}

gv_cu_result cuDeviceGetUuid(gv_cu_uuid *uuid, gv_cu_device device)
{
    ENTER_DEVICE(device);
    memset(uuid, 0xA0 + found->ordinal, 16);
    return GV_CU_SUCCESS;
}

gv_cu_result cuDeviceGetUuid_v2(gv_cu_uuid *uuid, gv_cu_device device)
{
    ENTER_DEVICE(device);
    memset(uuid, (standin_number(found, "mig_instance", 0) != 0 ? 0x50 : 0xA0) + device, 16);
    return GV_CU_SUCCESS;
}

gv_cu_result cuDeviceGetPCIBusId(char *id, int capacity, gv_cu_device device)
{
    ENTER_DEVICE(device);
    snprintf(id, (size_t)capacity, "0000:%02X:00.0", bus_of(found));
    return GV_CU_SUCCESS;
}

gv_cu_result cuDeviceCanAccessPeer(int *can, gv_cu_device device, gv_cu_device peer)
{
    ENTER_DEVICE(device);
    *can = device != peer && standin_number(found, "peer_access", 1) != 0;
    return standin_device_at(peer) ? GV_CU_SUCCESS : GV_CU_INVALID_DEVICE;
}

gv_cu_result cuDevicePrimaryCtxRetain(gv_cu_context *context, gv_cu_device device)
{
    ENTER_DEVICE(device);
    *context = found;
    return GV_CU_SUCCESS;
}

gv_cu_result cuDevicePrimaryCtxRelease(gv_cu_device device)
{
    ENTER_DEVICE(device);
    return GV_CU_SUCCESS;
}

gv_cu_result cuCtxCreate_v2(gv_cu_context *context, unsigned flags, gv_cu_device device)
{
    ENTER_DEVICE(device);
    *context = found;
    return flags == 0 ? cuCtxPushCurrent_v2(found) : GV_CU_INVALID_VALUE;
}

gv_cu_result cuCtxDestroy_v2(gv_cu_context context)
{
    STANDIN_ENTER();
    return context ? GV_CU_SUCCESS : GV_CU_INVALID_CONTEXT;
}

gv_cu_result cuCtxPushCurrent_v2(gv_cu_context context)
{
    STANDIN_ENTER();
    if (!context || context_depth == CONTEXT_STACK_DEPTH)
        return GV_CU_INVALID_CONTEXT;
    context_stack[context_depth++] = context;
    return GV_CU_SUCCESS;
}

gv_cu_result cuCtxPopCurrent_v2(gv_cu_context *context)
{
    if (context_depth == 0)
        return GV_CU_INVALID_CONTEXT;
    *context = context_stack[--context_depth];
    return standin_intercept(__func__);
}

gv_cu_result cuCtxSynchronize(void)
{
    STANDIN_ENTER_CONTEXT();
    return GV_CU_SUCCESS;
}

gv_cu_result cuCtxEnablePeerAccess(gv_cu_context peer, unsigned flags)
{
    STANDIN_ENTER_CONTEXT();
    return peer && peer != device && flags == 0 ? GV_CU_SUCCESS : GV_CU_INVALID_VALUE;
}

gv_cu_result cuCtxDisablePeerAccess(gv_cu_context peer)
{
    STANDIN_ENTER_CONTEXT();
    return peer && peer != device ? GV_CU_SUCCESS : GV_CU_INVALID_VALUE;
}
