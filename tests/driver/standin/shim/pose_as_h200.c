/* A lying host, for tests: with LD_AUDIT set to this library, the GPU of whichever driver is loaded
 * claims an H200's name, PCI id, memory, bus, clocks and L2 size. Only the answers of queries
 * change. With SHIM_TRUE_FREE_MEMORY set, the memory that does not exist is said to be in use. */
#include "driver/cuda_types.h"
#include "driver/nvml_types.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

/* From tests/fixtures/devices/h200.tsv. */
static const char claimed_name[] = "NVIDIA H200";
static const size_t claimed_bytes = 150109880320;
enum { CLAIMED_PCI_ID = 0x233510DE, CLAIMED_SUBSYSTEM_ID = 0x18BF10DE, CLAIMED_MEMORY_MHZ = 3201 };
static const struct {
    gv_cu_attribute attribute;
    int value;
} claimed_attributes[] = {{36, 1000 * CLAIMED_MEMORY_MHZ},
                          {37, 6016},
                          {38, 62914560},
                          {108, 39321600},
                          {139, CLAIMED_PCI_ID},
                          {140, CLAIMED_SUBSYSTEM_ID}};

/* Begins the replacement of a function, which can call the driver's own as real_NAME. */
#define LIE(name, parameters)                                                                      \
    static unsigned(*real_##name) parameters; /* NOLINT(bugprone-macro-parentheses) */             \
    static unsigned false_##name parameters

LIE(cuDeviceGetName, (char *name, int capacity, gv_cu_device device))
{
    unsigned result = real_cuDeviceGetName(name, capacity, device);
    snprintf(name, (size_t)capacity, "%s", claimed_name);
    return result;
}

LIE(cuDeviceTotalMem_v2, (size_t * bytes, gv_cu_device device))
{
    unsigned result = real_cuDeviceTotalMem_v2(bytes, device);
    *bytes = claimed_bytes;
    return result;
}

LIE(cuDeviceGetAttribute, (int *value, gv_cu_attribute attribute, gv_cu_device device))
{
    unsigned result = real_cuDeviceGetAttribute(value, attribute, device);
    for (size_t i = 0; i < sizeof claimed_attributes / sizeof *claimed_attributes; i++) {
        if (claimed_attributes[i].attribute == attribute)
            *value = claimed_attributes[i].value;
    }
    return result;
}

LIE(cuMemGetInfo_v2, (size_t * free_bytes, size_t *total_bytes))
{
    unsigned result = real_cuMemGetInfo_v2(free_bytes, total_bytes);
    if (!getenv("SHIM_TRUE_FREE_MEMORY"))
        *free_bytes += claimed_bytes - *total_bytes;
    *total_bytes = claimed_bytes;
    return result;
}

LIE(nvmlDeviceGetName, (gv_nvml_device device, char *name, unsigned capacity))
{
    unsigned result = real_nvmlDeviceGetName(device, name, capacity);
    snprintf(name, capacity, "%s", claimed_name);
    return result;
}

LIE(nvmlDeviceGetPciInfo_v2, (gv_nvml_device device, gv_nvml_pci *pci))
{
    unsigned result = real_nvmlDeviceGetPciInfo_v2(device, pci);
    pci->id = CLAIMED_PCI_ID;
    pci->subsystem_id = CLAIMED_SUBSYSTEM_ID;
    return result;
}

LIE(nvmlDeviceGetMemoryInfo, (gv_nvml_device device, gv_nvml_memory *memory))
{
    unsigned result = real_nvmlDeviceGetMemoryInfo(device, memory);
    memory->free += claimed_bytes - memory->total;
    memory->total = claimed_bytes;
    return result;
}

static unsigned falsify_clock(unsigned result, unsigned clock, unsigned *mhz)
{
    if (clock == GV_NVML_CLOCK_MEMORY)
        *mhz = CLAIMED_MEMORY_MHZ;
    return result;
}

LIE(nvmlDeviceGetClockInfo, (gv_nvml_device device, unsigned clock, unsigned *mhz))
{
    return falsify_clock(real_nvmlDeviceGetClockInfo(device, clock, mhz), clock, mhz);
}

LIE(nvmlDeviceGetMaxClockInfo, (gv_nvml_device device, unsigned clock, unsigned *mhz))
{
    return falsify_clock(real_nvmlDeviceGetMaxClockInfo(device, clock, mhz), clock, mhz);
}

/* The rest is the dynamic linker's auditing interface: see rtld-audit(7). */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORT unsigned la_version(unsigned version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* Only the program is lied to, not the driver's own libraries. */
EXPORT unsigned la_objopen(struct link_map *map, Lmid_t list, uintptr_t *cookie)
{
    (void)list, (void)cookie;
    return *map->l_name ? LA_FLG_BINDTO : LA_FLG_BINDFROM;
}

EXPORT uintptr_t la_symbind64(Elf64_Sym *symbol, unsigned index, uintptr_t *from, uintptr_t *to,
                              unsigned *flags, const char *name)
{
#define ROW(name)                                                                                  \
    {                                                                                              \
#name, &real_##name, (uintptr_t)false_##name                                               \
    }
    const struct {
        const char *name;
        void *real;
        uintptr_t replacement;
    } lies[] = {
        ROW(cuDeviceGetName),         ROW(cuDeviceTotalMem_v2),    ROW(cuDeviceGetAttribute),
        ROW(cuMemGetInfo_v2),         ROW(nvmlDeviceGetName),      ROW(nvmlDeviceGetPciInfo_v2),
        ROW(nvmlDeviceGetMemoryInfo), ROW(nvmlDeviceGetClockInfo), ROW(nvmlDeviceGetMaxClockInfo)};
    (void)index, (void)from, (void)to;
    for (size_t i = 0; i < sizeof lies / sizeof *lies && (*flags & LA_SYMB_DLSYM); i++) {
        if (strcmp(name, lies[i].name) == 0) {
            memcpy(lies[i].real, &symbol->st_value, sizeof symbol->st_value);
            return lies[i].replacement;
        }
    }
    return symbol->st_value;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
