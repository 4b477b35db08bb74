/* Link traffic beside a burn-in, since links fail when they are hot. Each GPU sends its own data to
 * the next and fetches it back, so its thread waits for no other. */
#include "os/clock.h"
#include "verify/probes/arena.h"
#include "verify/probes/links.h"
#include "verify/probes/peers.h"
#include "verify/probes/transfer.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TRIPS = 100 };

static const size_t nvlink_bytes = 128 * GV_MIB, pcie_bytes = 32 * GV_MIB;

/* Three buffers lie on each GPU, and what they take the burn-in cannot test. */
static const size_t most_of_memory = 64;

static const double report_seconds = 1;

struct gv_traffic {
    gv_transfer transfer;
    bool is_queued;
    double reported;
};

static gv_status read_room(const gv_gpu *gpu, size_t *bytes)
{
    GV_TRY(gv_gpu_enter(gpu));
    gv_status status = gv_gpu_usable_memory(gpu, bytes);
    gv_gpu_leave(gpu);
    *bytes = GV_MAX(*bytes / most_of_memory, GV_SWEEP_TILE_BYTES);
    return status;
}

static gv_status start_leg(const gv_topology *topology, size_t from, size_t to)
{
    const gv_route route = *gv_topology_route(topology, from, to);
    const size_t wanted = route.nvlinks > 0 ? nvlink_bytes : pcie_bytes;
    gv_probe *probe = topology->probes[from];
    size_t room = 0;
    GV_TRY(read_room(&probe->gpu, &room));
    probe->traffic = calloc(1, sizeof *probe->traffic);
    if (!probe->traffic)
        return gv_fail_memory();
    probe->traffic->transfer =
        (gv_transfer){.from = probe,
                      .to = route.kind == GV_ROUTE_NONE ? NULL : topology->probes[to],
                      .route = route,
                      .round_trip = true};
    return gv_transfer_open(&probe->traffic->transfer, GV_MIN(wanted, room));
}

gv_status gv_traffic_start_on(const gv_topology *topology)
{
    size_t *next = calloc(topology->count, sizeof *next);
    gv_status status = GV_OK;
    if (!next)
        return gv_fail_memory();
    gv_topology_ring(topology, next);
    for (size_t i = 0; i < topology->count && status == GV_OK; i++)
        status = start_leg(topology, i, next[i]);
    free(next);
    return status;
}

gv_status gv_traffic_start(gv_probe *const *probes, size_t count)
{
    return count > 0 ? gv_topology_use(probes, count, gv_traffic_start_on) : GV_OK;
}

static void collect(struct gv_traffic *traffic)
{
    if (!traffic->is_queued)
        return;
    gv_transfer_wait(&traffic->transfer);
    gv_transfer_check(&traffic->transfer);
    traffic->is_queued = false;
}

static gv_status report(struct gv_traffic *traffic)
{
    json_t *record = gv_transfer_record(&traffic->transfer);
    gv_json_set_number(record, "copied_bytes", traffic->transfer.copied_bytes);
    traffic->reported = gv_clock_seconds();
    return gv_probe_report(traffic->transfer.from, "traffic", record);
}

gv_status gv_traffic_step(gv_probe *probe, double seconds)
{
    struct gv_traffic *traffic = probe->traffic;
    if (!traffic)
        return GV_OK;
    gv_transfer *transfer = &traffic->transfer;
    collect(traffic);
    /* The first rate is unknown, which makes one trip. */
    const double trips = seconds * transfer->bytes_per_second / (2 * (double)transfer->bytes);
    gv_transfer_refill(transfer);
    gv_transfer_queue(transfer, GV_SHUTTLE, (int)fmin(fmax(trips, 1), MOST_TRIPS));
    traffic->is_queued = true;
    return gv_clock_seconds() > traffic->reported + report_seconds ? report(traffic) : GV_OK;
}

/* Wrong data may be the doing of a buffer and not of the link, and the burn-in has tested none. */
static gv_status test_buffer(const gv_probe *owner, gv_cu_pointer memory, size_t bytes)
{
    gv_region region = {.memory = memory, .bytes = bytes};
    const gv_arena arena = {.probe = owner, .regions = &region, .count = 1};
    gv_damage damage = {0};
    if (!owner || gv_gpu_enter(&owner->gpu) != GV_OK)
        return GV_OK;
    gv_status status = GV_OK;
    for (size_t pass = 0; pass < GV_ARENA_PASSES && status == GV_OK; pass++)
        status = gv_arena_sweep(&arena, pass, 0, owner->suite->seed, &damage);
    gv_gpu_leave(&owner->gpu);
    if (damage.wrong_words == 0)
        return GV_OK;
    json_t *record = json_object();
    gv_damage_write(&damage, record);
    return gv_probe_report(owner, "traffic_buffer", record);
}

static gv_status conclude(struct gv_traffic *traffic)
{
    const gv_transfer *transfer = &traffic->transfer;
    GV_TRY(report(traffic));
    if (transfer->damage.wrong_words == 0)
        return GV_OK;
    GV_TRY(test_buffer(transfer->from, transfer->source, transfer->bytes));
    GV_TRY(test_buffer(transfer->from, transfer->returned, transfer->bytes));
    return test_buffer(transfer->to, transfer->far, transfer->bytes);
}

gv_status gv_traffic_finish(gv_probe *const *probes, size_t count)
{
    gv_status status = GV_OK;
    for (size_t i = 0; i < count; i++) {
        struct gv_traffic *traffic = probes[i]->traffic;
        if (!traffic)
            continue;
        collect(traffic);
        if (status == GV_OK && traffic->reported > 0)
            status = conclude(traffic);
        gv_transfer_close(&traffic->transfer);
        free(traffic);
        probes[i]->traffic = NULL;
    }
    return status;
}
