/* Memory bandwidth: the driver's own copy of random data, counting bytes read and bytes written. */
#include "verify/probes/probe.h"

enum { SEED = 1, POISON_SEED = 2 };

typedef struct copy {
    const gv_cuda *cuda;
    gv_region from, to;
} copy;

static gv_status queue_copy(void *context)
{
    const copy *work = context;
    return gv_cuda_check(
        work->cuda->copy_within_async(work->to.memory, work->from.memory, work->from.bytes, NULL),
        "copying within the GPU");
}

/* So large that neither the cache nor the cost of starting a copy shows. */
static size_t wanted_bytes(const gv_gpu *gpu)
{
    size_t cache_bytes = (size_t)gv_gpu_attribute(gpu, GV_CU_L2_BYTES, 0);
    return GV_MIN(GV_MAX(32 * cache_bytes, 128 * GV_MIB), GV_GIB);
}

gv_status gv_probe_bandwidth(gv_probe *probe)
{
    const gv_gpu *gpu = &probe->gpu;
    size_t bytes = 0;
    GV_TRY(gv_probe_buffer_bytes(probe, wanted_bytes(gpu), &bytes));
    copy work = {.cuda = gpu->cuda, .from.bytes = bytes, .to.bytes = bytes};
    gv_damage damage = {0};
    double seconds = 0;
    gv_status status;
    GV_TRY_CLEANUP(gv_gpu_allocate(gpu, bytes, &work.from.memory));
    GV_TRY_CLEANUP(gv_gpu_allocate(gpu, bytes, &work.to.memory));
    GV_TRY_CLEANUP(gv_sweep_write_random(&probe->sweeper, work.to, POISON_SEED));
    GV_TRY_CLEANUP(gv_sweep_write_random(&probe->sweeper, work.from, SEED));
    GV_TRY_CLEANUP(gv_probe_time(probe, queue_copy, &work, &seconds));
    GV_TRY_CLEANUP(gv_sweep_check_random(&probe->sweeper, work.to, SEED, &damage));

    json_t *record = json_object();
    gv_json_set_number(record, "bytes_per_second", 2 * (double)bytes / seconds);
    gv_damage_write(&damage, record);
    status = gv_probe_report(probe, "bandwidth", record);
cleanup:
    gv_gpu_free(gpu, work.from.memory);
    gv_gpu_free(gpu, work.to.memory);
    return status;
}
