/* How many blocks of a kernel an SM holds at once. No call needs a GPU or a driver. */
#ifndef GPUVET_OCCUPANCY_H
#define GPUVET_OCCUPANCY_H

#include <gpuvet/arch.h>

/* A carve-out of 0%, since 0 means the default. */
enum { GV_CARVEOUT_LEAST = -1 };

/* Zero means the default in every field; a resource left at zero is not counted. */
typedef struct gv_occupancy_options {
    int threads;              /* a block, up to 65536; default: the best multiple of 32 */
    int registers;            /* a thread, up to 1024 */
    int static_shared_bytes;  /* a block, up to 16 MiB */
    int dynamic_shared_bytes; /* the same; the opt-in above 48 KiB is assumed */
    int carveout_percent;     /* of the SM's shared memory, up to 100; default: all of it */
    int barriers;             /* a block, up to 16 */
    int sm_count;             /* up to 65536 */
} gv_occupancy_options;

typedef enum gv_limit {
    GV_LIMIT_BLOCKS = 1 << 0,
    GV_LIMIT_WARPS = 1 << 1,
    GV_LIMIT_REGISTERS = 1 << 2,
    GV_LIMIT_SHARED_MEMORY = 1 << 3,
    GV_LIMIT_BARRIERS = 1 << 4
} gv_limit;

typedef struct gv_occupancy {
    double occupancy; /* resident warps over the most that an SM holds: 0 to 1 */
    int threads;      /* a block: as given, or as chosen */
    int blocks_per_sm;
    int warps_per_sm;
    int blocks_per_gpu;  /* 0 without an SM count */
    unsigned limited_by; /* each gv_limit that leaves no room for one more block */
} gv_occupancy;

GV_API gv_status gv_occupancy_calculate_sized(const gv_arch *arch,
                                              const gv_occupancy_options *options,
                                              size_t options_size, gv_occupancy *result,
                                              size_t result_size);

/* A launch that cannot run is GV_OK with 0 blocks; `limited_by` says why. */
static inline gv_status gv_occupancy_calculate(const gv_arch *arch,
                                               const gv_occupancy_options *options,
                                               gv_occupancy *result)
{
    return gv_occupancy_calculate_sized(arch, options, sizeof *options, result, sizeof *result);
}

#endif
