#include "driver/staging.h"

#include "base/text.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_THREADS = 16,     /* enough to fill PCIe 5 both ways */
    SLOTS_PER_THREAD = 2, /* one travels while the thread empties and fills the other */
    SLOTS_IF_ALONE = 4,   /* then one thread must keep both directions and the kernel busy */
    MIN_CHUNK_BYTES = 256 << 10,
    MAX_CHUNK_BYTES = 2 << 20
};

/* One pinned buffer serves both ways: its stream has read it before it writes it. */
typedef struct slot {
    gv_cu_stream stream;
    gv_cu_pointer device; /* `capacity` bytes of input, then as many of output */
    char *pinned;
    size_t capacity;
    char *destination; /* of the chunk in flight; NULL if there is none */
    size_t out_bytes;
} slot;

struct gv_staging {
    const gv_gpu *gpu;
    int threads;
    slot slots[MAX_THREADS * SLOTS_PER_THREAD];
};

typedef struct transfer {
    const gv_gpu *gpu;
    const gv_staged_work *work;
    bool stage_in, stage_out;
    size_t chunk_items, capacity;
    atomic_size_t next_item;
    atomic_int status; /* the first failure of any thread */
    char message[GV_ERROR_CAPACITY];
} transfer;

gv_status gv_staging_create(const gv_gpu *gpu, int threads, gv_staging **staging)
{
    size_t usable = 0;
    GV_TRY(gv_gpu_usable_memory(gpu, &usable));
    size_t thread_bytes = (size_t)SLOTS_PER_THREAD * 2 * MAX_CHUNK_BYTES;
    size_t affordable = GV_MIN(usable / 2 / thread_bytes, MAX_THREADS);
    *staging = calloc(1, sizeof **staging);
    if (!*staging)
        return gv_fail_memory();
    (*staging)->gpu = gpu;
    (*staging)->threads = GV_MAX(GV_MIN(threads, (int)affordable), 1);
    return GV_OK;
}

static void release_buffers(const gv_gpu *gpu, slot *held)
{
    gv_gpu_free(gpu, held->device);
    gv_gpu_free_pinned(gpu, held->pinned);
    *held = (slot){.stream = held->stream};
}

void gv_staging_destroy(gv_staging *staging)
{
    for (size_t i = 0; staging && i < GV_COUNT(staging->slots); i++) {
        release_buffers(staging->gpu, &staging->slots[i]);
        if (staging->slots[i].stream)
            staging->gpu->cuda->stream_destroy(staging->slots[i].stream);
    }
    free(staging);
}

static gv_status equip(const transfer *job, slot *held)
{
    const gv_gpu *gpu = job->gpu;
    if (!held->stream) {
        gv_cu_stream stream = NULL;
        GV_TRY(gv_cuda_check(gpu->cuda->stream_create(&stream, GV_CU_STREAM_NON_BLOCKING),
                             "creating a stream"));
        held->stream = stream;
    }
    if (held->capacity < job->capacity) {
        release_buffers(gpu, held);
        GV_TRY(gv_gpu_allocate(gpu, 2 * job->capacity, &held->device));
        held->capacity = job->capacity;
    }
    if (!held->pinned && (job->stage_in || job->stage_out))
        GV_TRY(gv_gpu_allocate_pinned(gpu, held->capacity, (void **)&held->pinned));
    return GV_OK;
}

static size_t input_bytes(const gv_staged_work *work, size_t items)
{
    return (items - 1) * work->in_step + work->in_bytes;
}

static gv_status send(const transfer *job, slot *held, size_t first)
{
    const gv_staged_work *work = job->work;
    const gv_cuda *cuda = job->gpu->cuda;
    GV_TRY(equip(job, held));
    size_t items = GV_MIN(job->chunk_items, work->items - first);
    size_t in_bytes = input_bytes(work, items);
    const void *source = (const char *)work->in + first * work->in_step;
    if (job->stage_in)
        source = memcpy(held->pinned, source, in_bytes);
    held->destination = (char *)work->out + first * work->out_bytes;
    held->out_bytes = items * work->out_bytes;

    gv_cu_pointer results = held->device + held->capacity;
    GV_TRY(gv_cuda_check(cuda->copy_in_async(held->device, source, in_bytes, held->stream),
                         "copying to the GPU"));
    GV_TRY(work->launch(work->context, held->device, items, results, held->stream));
    return gv_cuda_check(cuda->copy_out_async(job->stage_out ? held->pinned : held->destination,
                                              results, held->out_bytes, held->stream),
                         "copying from the GPU");
}

static void note(transfer *job, gv_status status)
{
    int none = GV_OK;
    if (status != GV_OK && atomic_compare_exchange_strong(&job->status, &none, (int)status))
        gv_string_copy(job->message, sizeof job->message, gv_last_error());
}

static void receive(transfer *job, slot *held)
{
    if (!held->destination)
        return;
    note(job, gv_cuda_check(job->gpu->cuda->stream_synchronize(held->stream), "work on the GPU"));
    if (job->stage_out && job->status == GV_OK)
        memcpy(held->destination, held->pinned, held->out_bytes);
    held->destination = NULL;
}

static void carry(transfer *job, slot *slots, size_t count)
{
    gv_status entered = gv_gpu_enter(job->gpu);
    note(job, entered);
    size_t turn = 0;
    for (; job->status == GV_OK; turn++) {
        slot *held = &slots[turn % count];
        receive(job, held);
        size_t first = atomic_fetch_add(&job->next_item, job->chunk_items);
        if (first >= job->work->items)
            break;
        note(job, send(job, held, first));
    }
    for (size_t i = 0; i < count; i++)
        receive(job, &slots[(turn + i) % count]);
    if (entered == GV_OK)
        gv_gpu_leave(job->gpu);
}

static bool is_pinned(const gv_gpu *gpu, const void *start, size_t bytes)
{
    unsigned flags;
    return gpu->cuda->pinned_flags(&flags, (void *)start) == GV_CU_SUCCESS &&
           gpu->cuda->pinned_flags(&flags, (char *)start + bytes - 1) == GV_CU_SUCCESS;
}

/* Chunks double in size until every slot has one, so a slot's buffers grow only a few times. */
static void size_chunks(transfer *job, size_t slots)
{
    const gv_staged_work *work = job->work;
    size_t step = GV_MAX(work->in_step, work->out_bytes);
    size_t one_item = GV_MAX(work->in_bytes, work->out_bytes);
    job->capacity = MIN_CHUNK_BYTES;
    while (job->capacity < 2 * one_item ||
           (job->capacity < MAX_CHUNK_BYTES && job->capacity * slots / step < work->items))
        job->capacity *= 2;
    job->chunk_items = 1 + (job->capacity - one_item) / step;
}

gv_status gv_staging_run(gv_staging *staging, const gv_staged_work *work)
{
    const gv_gpu *gpu = staging->gpu;
    transfer job = {.gpu = gpu, .work = work};
    GV_TRY(gv_gpu_enter(gpu));
    job.stage_in = !is_pinned(gpu, work->in, input_bytes(work, work->items));
    job.stage_out = !is_pinned(gpu, work->out, work->items * work->out_bytes);
    gv_gpu_leave(gpu);

    int threads = job.stage_in || job.stage_out ? staging->threads : 1;
    size_chunks(&job, GV_MAX((size_t)threads * SLOTS_PER_THREAD, SLOTS_IF_ALONE));
    if (threads == 1 || work->items <= job.chunk_items) {
        carry(&job, staging->slots, SLOTS_IF_ALONE);
    } else {
#pragma omp parallel num_threads(threads)
        carry(&job, &staging->slots[omp_get_thread_num() * SLOTS_PER_THREAD], SLOTS_PER_THREAD);
    }
    return job.status == GV_OK ? GV_OK : gv_fail(job.status, "%s", job.message);
}
