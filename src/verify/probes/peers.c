/* Checked copies between GPUs. Behind a misconfigured IOMMU or switch they succeed and deliver
 * garbage, so success alone says nothing. */
#include "verify/probes/probe.h"

enum { SEED = 3, POISON_SEED = 4 };

static const size_t wanted_bytes = 64 * GV_MIB;

typedef struct peer_copy {
    const gv_probe *sender, *receiver;
    gv_region from, to;
    gv_damage damage;
} peer_copy;

static gv_status queue_copy(void *context)
{
    const peer_copy *work = context;
    const gv_gpu *sender = &work->sender->gpu;
    return gv_cuda_check(sender->cuda->copy_peer(work->to.memory, work->receiver->gpu.context,
                                                 work->from.memory, sender->context,
                                                 work->from.bytes),
                         "copying to another GPU");
}

static gv_status prepare_receiver(peer_copy *work)
{
    GV_TRY(gv_probe_buffer_bytes(work->receiver, work->from.bytes, &work->to.bytes));
    work->from.bytes = work->to.bytes;
    GV_TRY(gv_gpu_allocate(&work->receiver->gpu, work->to.bytes, &work->to.memory));
    return gv_sweep_write_random(&work->receiver->sweeper, work->to, POISON_SEED);
}

static gv_status check_receiver(peer_copy *work)
{
    return gv_sweep_check_random(&work->receiver->sweeper, work->to, SEED, &work->damage);
}

static gv_status at_receiver(gv_status (*step)(peer_copy *work), peer_copy *work)
{
    GV_TRY(gv_gpu_enter(&work->receiver->gpu));
    gv_status status = step(work);
    gv_gpu_leave(&work->receiver->gpu);
    return status;
}

static gv_status copy_to(const gv_probe *sender, const gv_probe *receiver, json_t *copies)
{
    const gv_gpu *gpu = &sender->gpu;
    peer_copy work = {.sender = sender, .receiver = receiver};
    double seconds = 0;
    gv_status status;
    GV_TRY(gv_cuda_check(gpu->cuda->context_enable_peer(receiver->gpu.context, 0),
                         "enabling peer access"));
    GV_TRY_CLEANUP(gv_probe_buffer_bytes(sender, wanted_bytes, &work.from.bytes));
    GV_TRY_CLEANUP(at_receiver(prepare_receiver, &work));
    GV_TRY_CLEANUP(gv_gpu_allocate(gpu, work.from.bytes, &work.from.memory));
    GV_TRY_CLEANUP(gv_sweep_write_random(&sender->sweeper, work.from, SEED));
    GV_TRY_CLEANUP(gv_probe_time(sender, queue_copy, &work, &seconds));
    GV_TRY_CLEANUP(at_receiver(check_receiver, &work));

    json_t *copy = gv_json_append_object(copies);
    gv_json_set_integer(copy, "to", receiver->gpu.ordinal);
    gv_json_set_number(copy, "bytes_per_second", (double)work.from.bytes / seconds);
    gv_damage_write(&work.damage, copy);
cleanup:
    gv_gpu_free(gpu, work.from.memory);
    gv_gpu_free(&receiver->gpu, work.to.memory);
    /* A GPU can have only eight peers at a time. */
    gpu->cuda->context_disable_peer(receiver->gpu.context);
    return status;
}

static gv_status claims_access(const gv_gpu *gpu, const gv_gpu *peer, int *claims)
{
    const gv_cuda *cuda = gpu->cuda;
    *claims = 0;
    if (gpu == peer || !cuda->device_can_access_peer || !cuda->context_enable_peer ||
        !cuda->context_disable_peer || !cuda->copy_peer)
        return GV_OK;
    return gv_cuda_check(cuda->device_can_access_peer(claims, gpu->device, peer->device),
                         "asking about peer access");
}

gv_status gv_probe_peers(gv_probe *probe, gv_probe *const *all, size_t count)
{
    json_t *copies = json_array();
    gv_status status = GV_OK;
    for (size_t i = 0; i < count; i++) {
        int claims = 0;
        GV_TRY_CLEANUP(claims_access(&probe->gpu, &all[i]->gpu, &claims));
        if (!claims)
            continue;
        GV_TRY_CLEANUP(copy_to(probe, all[i], copies));
        GV_TRY_CLEANUP(gv_probe_report(probe, "peers", json_incref(copies)));
    }
cleanup:
    json_decref(copies);
    return status;
}
