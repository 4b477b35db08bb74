/* Contenders that queue their work on the GPU and are timed by its own clock. */
#ifndef BENCH_GPU_SIDE_H
#define BENCH_GPU_SIDE_H

#include "bench.h"

#include "driver/gpu.h"

typedef struct gpu_side {
    const gv_gpu *gpu;
    gv_status (*queue)(void *context);
    void *context;
} gpu_side;

typedef struct gpu_copy {
    const gv_gpu *gpu;
    gv_cu_pointer to, from;
    size_t bytes;
} gpu_copy;

/* Opens and enters GPU 0, and gives its name. */
const char *gpu_side_open(gv_gpu *gpu);

/* A gv_contender's run, for a gpu_side. */
gv_status gpu_side_run(void *context, double *seconds);

/* A gpu_side's queue, for a gpu_copy. */
gv_status gpu_copy_queue(void *context);

#endif
