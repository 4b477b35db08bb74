/* The link to the host: pinned copies in each direction, checked after the round trip. */
#include "base/random.h"
#include "verify/probes/probe.h"

enum { COPIES_UNDER_SENSORS = 4 };

static const size_t wanted_bytes = 32 * GV_MIB;

typedef struct transfer {
    const gv_cuda *cuda;
    uint64_t *host;
    gv_cu_pointer device;
    size_t bytes;
} transfer;

static gv_status queue_in(void *context)
{
    const transfer *work = context;
    return gv_cuda_check(work->cuda->copy_in_async(work->device, work->host, work->bytes, NULL),
                         "copying to the GPU");
}

static gv_status queue_out(void *context)
{
    const transfer *work = context;
    return gv_cuda_check(work->cuda->copy_out_async(work->host, work->device, work->bytes, NULL),
                         "copying from the GPU");
}

static void fill(const transfer *work, uint64_t flip)
{
    gv_random random = {0};
    for (size_t i = 0; i < work->bytes / sizeof *work->host; i++)
        work->host[i] = gv_random_next(&random) ^ flip;
}

static int64_t count_wrong_words(const transfer *work)
{
    gv_random random = {0};
    int64_t wrong = 0;
    for (size_t i = 0; i < work->bytes / sizeof *work->host; i++)
        wrong += work->host[i] != gv_random_next(&random);
    return wrong;
}

/* An idle link drops to its slowest speed, so it is read while copies are on their way. */
static gv_status read_link(const gv_probe *probe, transfer *work, json_t *record)
{
    for (int i = 0; i < COPIES_UNDER_SENSORS; i++)
        GV_TRY(queue_in(work));
    gv_sensors_read_link(&probe->sensors, record);
    return gv_gpu_wait(&probe->gpu);
}

static gv_status measure(const gv_probe *probe, transfer *work, json_t *record)
{
    double in_seconds = 0, out_seconds = 0;
    fill(work, 0);
    GV_TRY(gv_probe_time(probe, queue_in, work, &in_seconds));
    GV_TRY(read_link(probe, work, record));
    fill(work, UINT64_MAX);
    GV_TRY(gv_probe_time(probe, queue_out, work, &out_seconds));
    gv_json_set_number(record, "in_bytes_per_second", (double)work->bytes / in_seconds);
    gv_json_set_number(record, "out_bytes_per_second", (double)work->bytes / out_seconds);
    gv_json_set_integer(record, "checked_bytes", (int64_t)work->bytes);
    gv_json_set_integer(record, "wrong_words", count_wrong_words(work));
    return gv_probe_report(probe, "link", json_incref(record));
}

gv_status gv_probe_link(gv_probe *probe)
{
    const gv_gpu *gpu = &probe->gpu;
    transfer work = {.cuda = gpu->cuda};
    void *pinned = NULL;
    GV_TRY(gv_probe_buffer_bytes(probe, wanted_bytes, &work.bytes));
    json_t *record = json_object();
    gv_status status;
    GV_TRY_CLEANUP(gv_gpu_allocate(gpu, work.bytes, &work.device));
    GV_TRY_CLEANUP(gv_gpu_allocate_pinned(gpu, work.bytes, &pinned));
    work.host = pinned;
    status = measure(probe, &work, record);
cleanup:
    gv_gpu_free_pinned(gpu, pinned);
    gv_gpu_free(gpu, work.device);
    json_decref(record);
    return status;
}
