/* The burn-in. The tensor cores hold the GPU at its power limit while the memory test runs beside
 * them, so that core and memory are both hot, and the unit checks take turns in between. */
#include "os/clock.h"
#include "verify/probes/arena.h"
#include "verify/probes/links.h"
#include "verify/probes/pulse.h"
#include "verify/probes/rotation.h"
#include "verify/probes/tensor.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 120, TICKS_PER_COUNTERS = 2, LEAST_SWEEPS = 4 };

/* Long enough to hide a reading of the sensors; with a display, short enough for it to be drawn. */
static const double launch_seconds = 0.12, display_launch_seconds = 0.01;

/* Of the time. Core and memory share the power limit, and this leaves both at their hottest. */
static const double sweeping_share = 0.85;

/* At each tick the sensors are read, the inputs change and one unit is checked. The parent takes
 * silence for a hang, and an interrupted run keeps only what was reported. */
static const double tick_seconds = 0.25;

typedef struct totals {
    double seconds, flop, cycles; /* under load */
} totals;

typedef struct burn {
    gv_probe *probe;
    gv_unit_test load;
    gv_rotation rotation;
    gv_arena arena;
    gv_damage damage;
    gv_random random;
    double launch_seconds, start, last_tick;
    size_t sweeps, ticks, samples;
    totals since_sample;
    double period_seconds; /* of the pulses */
    json_t *record;
} burn;

static gv_status sweep_beside_load(burn *run)
{
    const size_t regions = run->arena.count;
    const double end = gv_clock_seconds() + sweeping_share * run->launch_seconds;
    bool is_running = true;
    for (size_t i = 0; i < LEAST_SWEEPS || (is_running && gv_clock_seconds() < end);
         i++, run->sweeps++) {
        size_t pass = run->sweeps / regions;
        gv_random of_cycle = {run->probe->suite->seed + pass / GV_ARENA_HOT_PASSES};
        GV_TRY(gv_arena_sweep(&run->arena, pass % GV_ARENA_HOT_PASSES, run->sweeps % regions,
                              gv_random_next(&of_cycle), &run->damage));
        GV_TRY(gv_unit_test_poll(&run->load, &is_running));
    }
    return GV_OK;
}

static gv_status collect(burn *run)
{
    gv_compute_sample launch;
    GV_TRY(gv_unit_test_collect(&run->load, &launch));
    run->since_sample.seconds += launch.seconds;
    run->since_sample.flop += launch.flop_per_second * launch.seconds;
    run->since_sample.cycles += launch.clock_hz * launch.seconds;
    return GV_OK;
}

static gv_status report(burn *run, bool complete)
{
    gv_json_set_number(run->record, "seconds", gv_clock_seconds() - run->start);
    gv_json_set_bool(run->record, "complete", complete);
    gv_score_write(&run->load.score, run->record);
    gv_rotation_write(&run->rotation, run->record);
    gv_damage_write(&run->damage, run->record);
    return gv_probe_report(run->probe, "burn", json_incref(run->record));
}

static void add_seconds(json_t *record, const char *key, bool holds, double seconds)
{
    gv_json_set_number(record, key,
                       fmax(gv_json_get_number(record, key), 0) + (holds ? seconds : 0));
}

/* Sets "latest", which becomes a sample when one is due. */
static void read_sensors(burn *run, double now)
{
    const totals *load = &run->since_sample;
    json_t *latest = json_object();
    const int64_t reasons = gv_sensors_read_load(&run->probe->sensors, latest);
    gv_json_set_number(latest, "seconds", now - run->start);
    gv_json_set_text(latest, "format", run->load.unit->key);
    gv_json_set_number(latest, "flop_per_second", load->flop / load->seconds);
    gv_json_set_number(latest, "clock_hz", load->cycles / load->seconds);
    if (run->period_seconds > 0)
        gv_json_set_number(latest, "pulse_period_seconds", run->period_seconds);
    json_object_set_new(run->record, "latest", latest);
    add_seconds(run->record, "thermal_slowdown_seconds",
                reasons & (GV_LIMIT_SOFTWARE_THERMAL | GV_LIMIT_HARDWARE_THERMAL),
                now - run->last_tick);
    /* The hardware raises its plain flag when it is hot, too. */
    const bool is_plain =
        (reasons & GV_LIMIT_HARDWARE_SLOWDOWN) && !(reasons & GV_LIMIT_HARDWARE_THERMAL);
    add_seconds(run->record, "hardware_slowdown_seconds",
                is_plain || (reasons & GV_LIMIT_POWER_BRAKE), now - run->last_tick);
    run->last_tick = now;
}

/* The host's work of a tick, which a launch that is under way hides. */
static gv_status begin_tick(burn *run)
{
    const double now = gv_clock_seconds(), seconds = run->probe->suite->burn_seconds;
    read_sensors(run, now);
    if (now - run->start >= seconds * (double)(run->samples + 1) / MOST_SAMPLES) {
        GV_TRY(gv_probe_report(run->probe, "burn_sample",
                               json_incref(json_object_get(run->record, "latest"))));
        run->samples++;
        run->since_sample = (totals){0};
    }
    GV_TRY(report(run, false));
    if (run->ticks++ % TICKS_PER_COUNTERS == 0)
        GV_TRY(gv_probe_report_counters(run->probe));
    return gv_rotation_prepare(&run->rotation, gv_random_next(&run->random));
}

static gv_status end_tick(burn *run)
{
    GV_TRY(gv_rotation_run(&run->rotation));
    return gv_unit_test_prepare(&run->load, GV_INPUT_HARD, gv_random_next(&run->random));
}

static bool is_tick_due(const burn *run)
{
    const double interval = fmin(tick_seconds, run->probe->suite->burn_seconds / 4);
    return run->since_sample.seconds > 0 && gv_clock_seconds() >= run->last_tick + 0.9 * interval;
}

static gv_status load_steadily(burn *run)
{
    const bool ticks = is_tick_due(run);
    GV_TRY(gv_unit_test_queue(&run->load, run->launch_seconds));
    GV_TRY(gv_traffic_step(run->probe, 0.8 * run->launch_seconds));
    if (ticks)
        GV_TRY(begin_tick(run));
    GV_TRY(sweep_beside_load(run));
    GV_TRY(collect(run));
    return ticks ? end_tick(run) : GV_OK;
}

/* Nothing else runs, so that between the pulses the GPU is idle. */
static gv_status load_in_pulses(burn *run)
{
    const gv_pulse pulse = gv_pulse_next(gv_clock_seconds(), run->probe->suite->burn_seconds);
    const bool is_new = pulse.period_seconds != run->period_seconds;
    run->period_seconds = pulse.period_seconds;
    if (is_new) {
        /* At once, since this may be the period that the machine does not survive. */
        gv_json_set_number(run->record, "pulse_period_seconds", pulse.period_seconds);
        GV_TRY(report(run, false));
    }
    const bool ticks = is_tick_due(run), is_far = pulse.start > gv_clock_seconds() + tick_seconds;
    gv_pulse_await(is_far ? gv_clock_seconds() + tick_seconds : pulse.start);
    if (is_far)
        return report(run, false);
    GV_TRY(
        gv_unit_test_queue(&run->load, fmin(pulse.end - gv_clock_seconds(), run->launch_seconds)));
    if (ticks)
        GV_TRY(begin_tick(run));
    GV_TRY(collect(run));
    return ticks ? end_tick(run) : GV_OK;
}

static gv_status hold_load(burn *run)
{
    const gv_suite *suite = run->probe->suite;
    json_t *bandwidth = gv_json_child_object(run->record, "bytes_per_second");
    double cold = 0, hot = 0;
    GV_TRY(gv_arena_time_copy(&run->arena, &cold));
    gv_json_set_number(bandwidth, "cold", cold);
    GV_TRY(gv_unit_test_prepare(&run->load, GV_INPUT_HARD, suite->seed));
    for (int i = 0; i < 3; i++)
        GV_TRY(gv_unit_test_run(&run->load, 0.001, NULL));

    run->start = run->last_tick = gv_clock_seconds();
    while (gv_clock_seconds() < run->start + suite->burn_seconds || run->ticks == 0)
        GV_TRY(suite->pulse ? load_in_pulses(run) : load_steadily(run));
    GV_TRY(gv_arena_time_copy(&run->arena, &hot));
    gv_json_set_number(bandwidth, "hot", hot);
    return GV_OK;
}

/* Without tensor cores, or a kernel for them, fp32 draws the most. */
static gv_status open_load(const gv_gpu *gpu, gv_unit_test *load)
{
    const gv_tensor_format format = gv_gpu_training_format(gpu);
    gv_status status = gv_gpu_has_tensor_format(gpu, format)
                           ? gv_unit_test_open_tensor(gpu, format, load)
                           : GV_ERROR_NO_GPU;
    if (status != GV_ERROR_NO_GPU)
        return status;
    gv_unit_test_close(load);
    return gv_unit_test_open(gpu, &gv_unit_fp32_load, load);
}

gv_status gv_probe_burn(gv_probe *probe)
{
    burn *run = calloc(1, sizeof *run);
    gv_status status;
    if (!run)
        return gv_fail_memory();
    run->probe = probe;
    run->random.state = probe->suite->seed;
    run->record = json_pack("{sb}", "pulse", probe->suite->pulse);
    run->launch_seconds =
        fmin(gv_gpu_attribute(&probe->gpu, GV_CU_HAS_WATCHDOG, 0) ? display_launch_seconds
                                                                  : launch_seconds,
             probe->suite->burn_seconds / 8);
    GV_TRY_CLEANUP(open_load(&probe->gpu, &run->load));
    GV_TRY_CLEANUP(gv_rotation_open(&probe->gpu, &run->rotation));
    GV_TRY_CLEANUP(gv_arena_open(probe, &run->arena));
    gv_json_set_text(run->record, "format", run->load.unit->key);
    status = hold_load(run);
    /* What was found before a failure counts too. */
    gv_status reported = run->start > 0 ? report(run, status == GV_OK) : GV_OK;
    status = status == GV_OK ? reported : status;
cleanup:
    gv_arena_close(&run->arena);
    gv_rotation_close(&run->rotation);
    gv_unit_test_close(&run->load);
    json_decref(run->record);
    free(run);
    return status;
}
