#include "hardware.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE_MULTIPLE = 64 << 10, SMALLEST_WRAPPED_BYTES = 512 << 10 };

double standin_real(const standin_device *device, const char *name, double otherwise)
{
    char real_name[80];
    snprintf(real_name, sizeof real_name, "real_%s", name);
    return standin_number(device, real_name, standin_number(device, name, otherwise));
}

double standin_fault(const standin_device *device, const char *name, double healthy)
{
    bool begun = device->seconds >= standin_number(device, "fault_after", 0);
    return begun ? standin_number(device, name, healthy) : healthy;
}

double standin_clock_hz(const standin_device *device)
{
    bool awake = device->seconds >= standin_number(device, "wake_seconds", 0);
    return 1e3 * standin_real(device, "clock_rate", 1) * standin_fault(device, "clock_share", 1) *
           (awake ? 1 : 0.25);
}

double standin_memory_rate(const standin_device *device)
{
    double peak = 2e3 * standin_real(device, "memory_clock_rate", 1) *
                  standin_real(device, "global_memory_bus_width", 8) / 8;
    return peak * standin_number(device, "memory_share", 0.9);
}

double standin_link_rate(const standin_device *device)
{
    return standin_number(device, "link_bytes_per_second", 50e9);
}

/* As on an H100: half of the cache is near, and the misses begin at its end. */
double standin_load_cycles(const standin_device *device, double working_set_bytes)
{
    double filled = working_set_bytes / standin_real(device, "l2_cache_size", 1);
    double missed = fmin(fmax((filled - 0.98) / 0.1, 0), 1);
    return filled < 0.5 ? 313 : 559 + 158 * missed;
}

/* One file stands for the chips that are really there, and higher addresses map it again. */
static bool map_wrapped(standin_device *device, const standin_backing *backing, size_t real_bytes)
{
    if (!device->chips_fd) {
        device->chips_fd = memfd_create("stand-in memory", MFD_CLOEXEC);
        if (device->chips_fd < 0 || ftruncate(device->chips_fd, (off_t)real_bytes) != 0)
            abort();
    }
    for (size_t done = 0, piece; done < backing->bytes; done += piece) {
        size_t at = (backing->device_offset / PAGE_MULTIPLE * PAGE_MULTIPLE + done) % real_bytes;
        piece = backing->bytes - done < real_bytes - at ? backing->bytes - done : real_bytes - at;
        if (mmap(backing->start + done, piece, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                 device->chips_fd, (off_t)at) == MAP_FAILED)
            return false;
    }
    return true;
}

/* Heap memory where that is affordable, so that the sanitizers watch it. */
bool standin_back(standin_device *device, standin_backing *backing)
{
    size_t wrap_bytes = (size_t)standin_number(device, "wrap_bytes", 0);
    bool wraps = wrap_bytes > 0 && backing->bytes >= SMALLEST_WRAPPED_BYTES;
    backing->mapped = wraps || (device && backing->bytes >= 32 << 20);
    if (!backing->mapped)
        return posix_memalign((void **)&backing->start, 256, backing->bytes) == 0;
    backing->start = mmap(NULL, backing->bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (backing->start == MAP_FAILED)
        return false;
    madvise(backing->start, backing->bytes, MADV_NOHUGEPAGE);
    return !wraps || map_wrapped(device, backing, wrap_bytes);
}

void standin_unback(const standin_backing *backing)
{
    if (backing->mapped)
        munmap(backing->start, backing->bytes);
    else
        free(backing->start);
}
