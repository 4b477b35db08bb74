/* NVML's calls that find a GPU and say what it is. */
#include "handle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct nvmlDevice_st boards[STANDIN_MAX_DEVICES], instances[STANDIN_MAX_DEVICES];
static unsigned board_count;

const char *nvmlErrorString(gv_nvml_result result)
{
    if (result == GV_NVML_VERSION_MISMATCH)
        return "Driver/library version mismatch";
    return result == GV_NVML_DRIVER_NOT_LOADED ? "Driver Not Loaded" : "the stand-in refused";
}

gv_nvml_result nvmlInit_v2(void)
{
    STANDIN_ENTER();
    const standin_device *device;
    for (board_count = 0; (device = standin_device_at((int)board_count)); board_count++) {
        boards[board_count] = (struct nvmlDevice_st){.device = device};
        instances[board_count] = (struct nvmlDevice_st){.device = device, .is_instance = true};
    }
    return board_count > 0 ? GV_NVML_SUCCESS : GV_NVML_DRIVER_NOT_LOADED;
}

gv_nvml_result nvmlDeviceGetCount_v2(unsigned *count)
{
    STANDIN_ENTER();
    *count = board_count;
    return GV_NVML_SUCCESS;
}

static gv_nvml_result hand_out(gv_nvml_device board, gv_nvml_device *device)
{
    *device = board;
    return setting(board, "lost", 0) != 0 ? GV_NVML_GPU_IS_LOST : GV_NVML_SUCCESS;
}

gv_nvml_result nvmlDeviceGetHandleByIndex_v2(unsigned index, gv_nvml_device *device)
{
    STANDIN_ENTER();
    return index < board_count ? hand_out(&boards[board_count - 1 - index], device)
                               : GV_NVML_INVALID_ARGUMENT;
}

static unsigned bus_of(gv_nvml_device device)
{
    return (unsigned)((int)setting(device, "pci_bus_id", 0) + device->device->ordinal);
}

gv_nvml_result nvmlDeviceGetHandleByPciBusId_v2(const char *address, gv_nvml_device *device)
{
    STANDIN_ENTER();
    const char *colon = strchr(address, ':');
    for (unsigned i = 0; colon && i < board_count; i++) {
        if (strtoul(colon + 1, NULL, 16) == bus_of(&boards[i]))
            return hand_out(&boards[i], device);
    }
    return GV_NVML_NOT_FOUND;
}

gv_nvml_result nvmlDeviceGetPciInfo_v2(gv_nvml_device device, gv_nvml_pci *pci)
{
    STANDIN_ENTER();
    double id = setting(device, "pci_id", setting(device, "gpu_pci_device_id", 0));
    pci->domain = pci->slot = 0;
    pci->bus = bus_of(device);
    pci->id = (unsigned)(long long)id;
    pci->subsystem_id = (unsigned)(long long)setting(device, "gpu_pci_subsystem_id", 0);
    snprintf(pci->legacy_address, sizeof pci->legacy_address, "0000:%02X:00.0", pci->bus & 0xFF);
    return GV_NVML_SUCCESS;
}

static gv_nvml_result give_text(const char *value, char *text, unsigned capacity)
{
    if (!value)
        return GV_NVML_NOT_SUPPORTED;
    return (unsigned)snprintf(text, capacity, "%s", value) < capacity ? GV_NVML_SUCCESS
                                                                      : GV_NVML_INSUFFICIENT_SIZE;
}

gv_nvml_result nvmlSystemGetDriverVersion(char *text, unsigned capacity)
{
    STANDIN_ENTER();
    return give_text(standin_text(standin_device_at(0), "driver_version", NULL), text, capacity);
}

#define TEXT_GETTER(function, name, otherwise)                                                     \
    gv_nvml_result function(gv_nvml_device device, char *text, unsigned capacity)                  \
    {                                                                                              \
        STANDIN_ENTER();                                                                           \
        return give_text(standin_text(device->device, name, otherwise), text, capacity);           \
    }

TEXT_GETTER(nvmlDeviceGetName, "name", NULL)
TEXT_GETTER(nvmlDeviceGetSerial, "serial", "1650000000042")
TEXT_GETTER(nvmlDeviceGetVbiosVersion, "vbios_version", NULL)
TEXT_GETTER(nvmlDeviceGetBoardPartNumber, "part_number", NULL)

/* As in the stand-in libcuda, every byte of a UUID is the same. */
gv_nvml_result nvmlDeviceGetUUID(gv_nvml_device device, char *text, unsigned capacity)
{
    STANDIN_ENTER();
    char uuid[48] = "GPU-hlhlhlhl-hlhl-hlhl-hlhl-hlhlhlhlhlhl", byte[4];
    snprintf(byte, sizeof byte, "%02x",
             ((device->is_instance ? 0x50 : 0xA0) + device->device->ordinal) & 0xFF);
    for (char *at = uuid; (at = strstr(at, "hl"));)
        memcpy(at, byte, 2);
    if (device->is_instance)
        uuid[0] = 'M', uuid[1] = 'I', uuid[2] = 'G';
    return give_text(uuid, text, capacity);
}

gv_nvml_result nvmlDeviceGetMemoryInfo(gv_nvml_device device, gv_nvml_memory *memory)
{
    STANDIN_ENTER();
    double usable = setting(device, "total_mem", 0);
    double total = usable + setting(device, "reserved_memory_bytes", 0);
    memory->total = (unsigned long long)setting(device, "board_memory_bytes", total);
    memory->free = (unsigned long long)setting(device, "free_memory_bytes", usable);
    memory->used = memory->total - memory->free;
    return GV_NVML_SUCCESS;
}

gv_nvml_result nvmlDeviceGetMigMode(gv_nvml_device device, unsigned *current, unsigned *pending)
{
    STANDIN_ENTER();
    *current = *pending = setting(device, "mig_enabled", 0) != 0;
    return setting(device, "mig_enabled", -1) < 0 ? GV_NVML_NOT_SUPPORTED : GV_NVML_SUCCESS;
}

gv_nvml_result nvmlDeviceGetMaxMigDeviceCount(gv_nvml_device device, unsigned *count)
{
    STANDIN_ENTER();
    *count = device->is_instance ? 0 : 7;
    return GV_NVML_SUCCESS;
}

gv_nvml_result nvmlDeviceGetMigDeviceHandleByIndex(gv_nvml_device device, unsigned index,
                                                   gv_nvml_device *instance)
{
    STANDIN_ENTER();
    *instance = &instances[device->device->ordinal];
    return index == 0 ? GV_NVML_SUCCESS : GV_NVML_NOT_FOUND;
}
