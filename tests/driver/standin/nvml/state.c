/* NVML's calls on a GPU's state, users and errors. */
#include "handle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static gv_nvml_result give(double value, unsigned *to)
{
    if (isnan(value))
        return GV_NVML_NOT_SUPPORTED;
    *to = (unsigned)llround(value);
    return GV_NVML_SUCCESS;
}

static gv_nvml_result give_wide(double value, unsigned long long *to)
{
    if (isnan(value))
        return GV_NVML_NOT_SUPPORTED;
    *to = (unsigned long long)value;
    return GV_NVML_SUCCESS;
}

#define GETTER(function, parameter, name, scale)                                                   \
    gv_nvml_result function(gv_nvml_device device, unsigned *(parameter))                          \
    {                                                                                              \
        STANDIN_ENTER();                                                                           \
        return give(setting(device, name, NAN) * (scale), parameter);                              \
    }

GETTER(nvmlDeviceGetPersistenceMode, enabled, "persistence_mode", 1)
GETTER(nvmlDeviceGetDisplayActive, active, "display_active", 1)
GETTER(nvmlDeviceGetVirtualizationMode, mode, "virtualization", 1)
GETTER(nvmlDeviceGetCurrPcieLinkGeneration, generation, "pcie_generation", 1)
GETTER(nvmlDeviceGetMaxPcieLinkGeneration, generation, "pcie_max_generation", 1)
GETTER(nvmlDeviceGetGpuMaxPcieLinkGeneration, generation, "pcie_gpu_max_generation", 1)
GETTER(nvmlDeviceGetCurrPcieLinkWidth, lanes, "pcie_width", 1)
GETTER(nvmlDeviceGetMaxPcieLinkWidth, lanes, "pcie_max_width", 1)
GETTER(nvmlDeviceGetPcieReplayCounter, count, "pcie_replays", 1)
GETTER(nvmlDeviceGetPerformanceState, state, "performance_state", 1)
GETTER(nvmlDeviceGetPowerUsage, milliwatts, "power_watts", 1000)
GETTER(nvmlDeviceGetEnforcedPowerLimit, milliwatts, "power_limit_watts", 1000)
GETTER(nvmlDeviceGetPowerManagementDefaultLimit, milliwatts, "default_power_limit_watts", 1000)
GETTER(nvmlDeviceGetPowerSource, source, "on_battery", GV_NVML_BATTERY)
GETTER(nvmlDeviceGetFanSpeed, percent, "fan_percent", 1)
GETTER(nvmlDeviceGetRetiredPagesPendingStatus, pending, "retirement_pending", 1)

static double top_clock(gv_nvml_device device, unsigned clock)
{
    bool memory = clock == GV_NVML_CLOCK_MEMORY;
    double rated = setting(device, memory ? "memory_clock_rate" : "clock_rate", NAN) / 1000;
    return setting(device, memory ? "max_memory_clock_mhz" : "max_sm_clock_mhz", rated);
}

gv_nvml_result nvmlDeviceGetMaxClockInfo(gv_nvml_device device, unsigned clock, unsigned *mhz)
{
    STANDIN_ENTER();
    return give(top_clock(device, clock), mhz);
}

gv_nvml_result nvmlDeviceGetClockInfo(gv_nvml_device device, unsigned clock, unsigned *mhz)
{
    STANDIN_ENTER();
    const char *name = clock == GV_NVML_CLOCK_MEMORY ? "memory_clock_mhz" : "sm_clock_mhz";
    return give(setting(device, name, top_clock(device, clock)), mhz);
}

gv_nvml_result nvmlDeviceGetCurrentClocksEventReasons(gv_nvml_device device,
                                                      unsigned long long *reasons)
{
    STANDIN_ENTER();
    return give_wide(setting(device, "clock_limit_reasons", NAN), reasons);
}

gv_nvml_result nvmlDeviceGetCurrentClocksThrottleReasons(gv_nvml_device device,
                                                         unsigned long long *reasons)
{
    STANDIN_ENTER();
    return give_wide(setting(device, "clock_limit_reasons", NAN), reasons);
}

gv_nvml_result nvmlDeviceGetPowerManagementLimitConstraints(gv_nvml_device device, unsigned *lowest,
                                                            unsigned *highest)
{
    STANDIN_ENTER();
    return give(1000 * setting(device, "min_power_limit_watts", NAN), lowest) |
           give(1000 * setting(device, "max_power_limit_watts", NAN), highest);
}

gv_nvml_result nvmlDeviceGetTemperature(gv_nvml_device device, unsigned sensor, unsigned *celsius)
{
    STANDIN_ENTER();
    return give(sensor == GV_NVML_SENSOR_GPU ? setting(device, "temperature_c", NAN) : NAN,
                celsius);
}

gv_nvml_result nvmlDeviceGetTemperatureThreshold(gv_nvml_device device, unsigned threshold,
                                                 unsigned *celsius)
{
    STANDIN_ENTER();
    double slowdown = setting(device, "slowdown_temperature_c", NAN);
    return give(threshold == GV_NVML_THRESHOLD_SLOWDOWN ? slowdown : NAN, celsius);
}

gv_nvml_result nvmlDeviceGetUtilizationRates(gv_nvml_device device,
                                             gv_nvml_utilization *utilization)
{
    STANDIN_ENTER();
    const char *series = standin_text(device->device, "utilization_percent", NULL);
    if (!series || device->is_instance)
        return GV_NVML_NOT_SUPPORTED;
    for (unsigned i = device->utilization_calls++; i > 0 && strchr(series, '/'); i--)
        series = strchr(series, '/') + 1;
    *utilization = (gv_nvml_utilization){.gpu = (unsigned)strtoul(series, NULL, 10)};
    return GV_NVML_SUCCESS;
}

/* Those that both draw and compute come first in each list, with the same ids. */
static gv_nvml_result list_processes(gv_nvml_device device, const char *name, unsigned first_pid,
                                     unsigned *count, gv_nvml_process *processes)
{
    unsigned both = (unsigned)setting(device, "drawing_compute_processes", 0), capacity = *count;
    *count = both + (unsigned)setting(device, name, 0);
    if (*count > capacity)
        return GV_NVML_INSUFFICIENT_SIZE;
    for (unsigned i = 0; i < *count; i++)
        processes[i] = (gv_nvml_process){.pid = (i < both ? 100 : first_pid) + i};
    return GV_NVML_SUCCESS;
}

gv_nvml_result nvmlDeviceGetComputeRunningProcesses(gv_nvml_device device, unsigned *count,
                                                    gv_nvml_process *processes)
{
    STANDIN_ENTER();
    return list_processes(device, "compute_processes", 1000, count, processes);
}

gv_nvml_result nvmlDeviceGetGraphicsRunningProcesses(gv_nvml_device device, unsigned *count,
                                                     gv_nvml_process *processes)
{
    STANDIN_ENTER();
    return list_processes(device, "graphics_processes", 2000, count, processes);
}

gv_nvml_result nvmlDeviceGetTotalEccErrors(gv_nvml_device device, unsigned type, unsigned period,
                                           unsigned long long *count)
{
    STANDIN_ENTER();
    static const char *const names[2][2] = {{"ecc_corrected", "ecc_corrected_lifetime"},
                                            {"ecc_uncorrected", "ecc_uncorrected_lifetime"}};
    return give_wide(setting(device, names[type & 1][period & 1], NAN), count);
}

gv_nvml_result nvmlDeviceGetRemappedRows(gv_nvml_device device, unsigned *correctable,
                                         unsigned *uncorrectable, unsigned *pending,
                                         unsigned *failed)
{
    STANDIN_ENTER();
    return give(setting(device, "remapped_rows_correctable", NAN), correctable) |
           give(setting(device, "remapped_rows_uncorrectable", NAN), uncorrectable) |
           give(setting(device, "remap_pending", NAN), pending) |
           give(setting(device, "remap_failed", NAN), failed);
}

gv_nvml_result nvmlDeviceGetRetiredPages(gv_nvml_device device, unsigned cause, unsigned *count,
                                         unsigned long long *addresses)
{
    STANDIN_ENTER();
    const char *name = cause == GV_NVML_RETIRED_SINGLE_BIT ? "retired_pages_correctable"
                                                           : "retired_pages_uncorrectable";
    unsigned capacity = *count;
    memset(addresses, 0, capacity * sizeof *addresses);
    gv_nvml_result result = give(setting(device, name, NAN), count);
    return *count > capacity ? GV_NVML_INSUFFICIENT_SIZE : result;
}

gv_nvml_result nvmlDeviceGetNvLinkState(gv_nvml_device device, unsigned link, unsigned *active)
{
    STANDIN_ENTER();
    double count = setting(device, "nvlink_count", 0);
    return give(link < count ? link < setting(device, "nvlink_active", count) : NAN, active);
}

/* Every error is on link 0. */
static double nvlink_errors(gv_nvml_device device, unsigned link, unsigned counter)
{
    static const char *const names[] = {"nvlink_replays", "nvlink_recoveries", "nvlink_crc_errors"};
    if (counter > GV_NVML_NVLINK_CRC || link >= setting(device, "nvlink_count", 0))
        return NAN;
    return link == 0 ? setting(device, names[counter], 0) : 0;
}

gv_nvml_result nvmlDeviceGetNvLinkErrorCounter(gv_nvml_device device, unsigned link,
                                               unsigned counter, unsigned long long *count)
{
    STANDIN_ENTER();
    return give_wide(nvlink_errors(device, link, counter), count);
}

gv_nvml_result nvmlDeviceGetFieldValues(gv_nvml_device device, int count, gv_nvml_field *fields)
{
    STANDIN_ENTER();
    for (gv_nvml_field *field = fields; field < fields + count; field++) {
        unsigned counter = field->field - GV_NVML_FIELD_NVLINK_REPLAY;
        field->type = GV_NVML_TYPE_WIDE;
        field->result = give_wide(nvlink_errors(device, field->scope, counter), &field->value.wide);
    }
    return GV_NVML_SUCCESS;
}
