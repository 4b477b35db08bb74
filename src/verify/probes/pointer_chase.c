/* The latency of a load against the size of the working set, which steps up where a cache ends. */
#include "verify/probes/pointer_chase_kernel.h"
#include "verify/probes/probe.h"

extern const char gv_ptx_pointer_chase[];

enum { RING_BYTES = GV_CHASE_LINE_BYTES * GV_CHASE_WALKERS, MIN_HOPS = 256 };

/* In 32nds of the reported L2 size, and closest together just around it. */
static const unsigned char sizes[] = {1,  2,  4,  8,  12, 16, 20, 22, 24, 26, 27, 28, 29,
                                      30, 31, 32, 33, 34, 35, 36, 38, 40, 48, 64, 96};

/* The step lies well within this, whatever a card claims. */
static const size_t largest_cache_bytes = 256 * GV_MIB;

static gv_status chase(const gv_kernel *kernel, gv_chase_arguments arguments, size_t hops_per_lap,
                       json_t *points)
{
    const gv_gpu *gpu = kernel->gpu;
    gv_chase_result results[GV_CHASE_WALKERS] = {{0}};
    double cycles = 0;
    arguments.lines = (unsigned)hops_per_lap * GV_CHASE_WALKERS;
    arguments.laps = (unsigned)gv_divide_up(MIN_HOPS, hops_per_lap);
    const size_t hops = hops_per_lap * arguments.laps;
    gv_launch shape = {.blocks = 1, .threads = GV_CHASE_THREADS};
    GV_TRY(gv_gpu_copy_in(gpu, arguments.results, results, sizeof results));
    GV_TRY(gv_kernel_launch(kernel, shape, &arguments));
    GV_TRY(gv_gpu_copy_out(gpu, results, arguments.results, sizeof results));
    for (size_t i = 0; i < GV_CHASE_WALKERS; i++) {
        if (results[i].hops == 0)
            return gv_fail(GV_ERROR_GPU, "the kernel pointer_chase was accepted but did no work");
        if (results[i].hops != hops)
            return GV_OK; /* a broken ring times nothing; the memory test will say why */
        cycles += (double)results[i].cycles;
    }
    json_t *point = gv_json_append_object(points);
    gv_json_set_integer(point, "bytes", (int64_t)(hops_per_lap * RING_BYTES));
    gv_json_set_number(point, "cycles", cycles / (double)(hops * GV_CHASE_WALKERS));
    return GV_OK;
}

gv_status gv_probe_cache(gv_probe *probe)
{
    const gv_gpu *gpu = &probe->gpu;
    size_t cache_bytes = (size_t)gv_gpu_attribute(gpu, GV_CU_L2_BYTES, 0), bytes = 0;
    if (cache_bytes < RING_BYTES || cache_bytes > largest_cache_bytes)
        return GV_OK;
    GV_TRY(gv_probe_buffer_bytes(probe, cache_bytes * sizes[GV_COUNT(sizes) - 1] / 32, &bytes));

    gv_kernel kernel;
    gv_chase_arguments arguments = {0};
    json_t *record = json_object(), *points = gv_json_child_array(record, "points");
    gv_status status;
    GV_TRY_CLEANUP(gv_kernel_load(gpu, "pointer_chase", gv_ptx_pointer_chase, &kernel));
    GV_TRY_CLEANUP(gv_gpu_allocate(gpu, bytes, &arguments.memory));
    GV_TRY_CLEANUP(
        gv_gpu_allocate(gpu, GV_CHASE_WALKERS * sizeof(gv_chase_result), &arguments.results));
    for (size_t i = 0; i < GV_COUNT(sizes); i++) {
        size_t hops_per_lap = cache_bytes * sizes[i] / 32 / RING_BYTES;
        if (hops_per_lap > 0 && hops_per_lap * RING_BYTES <= bytes)
            GV_TRY_CLEANUP(chase(&kernel, arguments, hops_per_lap, points));
    }
    status = gv_probe_report(probe, "cache", json_incref(record));
cleanup:
    gv_gpu_free(gpu, arguments.memory);
    gv_gpu_free(gpu, arguments.results);
    gv_kernel_unload(&kernel);
    json_decref(record);
    return status;
}
