#include "gpu_side.h"

/* Back to back, so that the GPU does not sit idle while a launch is prepared. */
enum { REPEATS = 4 };

const char *gpu_side_open(gv_gpu *gpu)
{
    static char name[128];
    bench_require(gv_gpu_open(0, gpu));
    bench_require(gv_gpu_enter(gpu));
    bench_require(gv_cuda_check(gpu->cuda->device_name(name, sizeof name, gpu->device),
                                "reading the GPU's name"));
    return name;
}

static gv_status queue_repeatedly(void *context)
{
    const gpu_side *side = context;
    for (int i = 0; i < REPEATS; i++)
        GV_TRY(side->queue(side->context));
    return GV_OK;
}

gv_status gpu_side_run(void *context, double *seconds)
{
    const gpu_side *side = context;
    GV_TRY(side->queue(side->context));
    GV_TRY(gv_gpu_time(side->gpu, queue_repeatedly, context, seconds));
    *seconds /= REPEATS;
    return GV_OK;
}

gv_status gpu_copy_queue(void *context)
{
    const gpu_copy *copy = context;
    return gv_cuda_check(
        copy->gpu->cuda->copy_within_async(copy->to, copy->from, copy->bytes, NULL),
        "copying on the GPU");
}
