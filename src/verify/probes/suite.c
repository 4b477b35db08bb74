#include "verify/probes/suite.h"

#include "device/inventory.h"
#include "verify/probes/links.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct stage {
    const char *activity;
    gv_status (*run)(gv_probe *probe);
    bool quick;
    bool alone; /* it draws on what GPUs share: the host's side of the link, or the power supply */
} stage;

static const stage stages[] = {
    {"measuring fp32", gv_probe_fp32, .quick = true},
    {"measuring fp64", gv_probe_fp64, .quick = false},
    {"checking the units", gv_probe_units, .quick = false},
    {"measuring the tensor cores", gv_probe_tensor, .quick = true, .alone = true},
    {"measuring bandwidth", gv_probe_bandwidth, .quick = true},
    {"measuring the cache", gv_probe_cache, .quick = false},
    {"testing memory", gv_probe_memory, .quick = true},
    {"measuring the link", gv_probe_link, .quick = true, .alone = true},
    {"measuring launches", gv_probe_launch, .quick = false, .alone = true},
};

static const stage burn_stage = {"burning in", gv_probe_burn, .quick = false};

typedef struct subject {
    gv_probe probe;
    const char *activity;
    bool failed;
    pthread_t thread;
    bool threaded;
} subject;

static void begin(subject *self, const char *activity)
{
    self->activity = activity;
    gv_probe_announce(&self->probe, activity);
}

static void record_outcome(subject *self, gv_status status)
{
    if (status == GV_OK)
        return;
    json_t *failure = json_object();
    gv_json_set_text(failure, "activity", self->activity);
    gv_json_set_text(failure, "reason", gv_last_error());
    gv_probe_report(&self->probe, "failure", failure);
    gv_probe_report_counters(&self->probe);
    self->failed = true;
}

static gv_status run_stage(subject *self, const stage *next)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    GV_TRY(gv_gpu_enter(&self->probe.gpu));
    if (next->alone) {
        gv_probe_announce(&self->probe, GV_SUITE_WAITING);
        pthread_mutex_lock(&turn);
    }
    begin(self, next->activity);
    gv_status status = next->run(&self->probe);
    if (next->alone)
        pthread_mutex_unlock(&turn);
    gv_gpu_leave(&self->probe.gpu);
    return status;
}

static gv_status open_sweeper(gv_probe *probe)
{
    return gv_sweeper_open(&probe->gpu, &probe->sweeper);
}

static gv_status open_and_measure(subject *self)
{
    gv_probe *probe = &self->probe;
    begin(self, "creating a context");
    GV_TRY(gv_gpu_open(probe->gpu.ordinal, &probe->gpu));
    gv_sensors_open(&probe->gpu, &probe->sensors);
    if (self->threaded)
        gv_sensors_move_thread_near(&probe->sensors);
    GV_TRY(run_stage(self, &(stage){.activity = "loading kernels", .run = open_sweeper}));
    for (size_t i = 0; i < GV_COUNT(stages); i++) {
        if (stages[i].quick || !probe->suite->quick)
            GV_TRY(run_stage(self, &stages[i]));
    }
    return GV_OK;
}

static void *measure(void *context)
{
    subject *self = context;
    record_outcome(self, open_and_measure(self));
    gv_probe_announce(&self->probe, GV_SUITE_WAITING);
    return NULL;
}

static void *burn(void *context)
{
    subject *self = context;
    if (!self->failed)
        record_outcome(self, run_stage(self, &burn_stage));
    gv_probe_announce(&self->probe, GV_SUITE_WAITING);
    return NULL;
}

static void side_by_side(void *(*work)(void *self), subject *subjects, size_t count)
{
    for (subject *each = subjects; each < subjects + count; each++) {
        each->threaded = true;
        if (pthread_create(&each->thread, NULL, work, each) != 0) {
            each->threaded = false;
            work(each);
        }
    }
    for (subject *each = subjects; each < subjects + count; each++) {
        if (each->threaded)
            pthread_join(each->thread, NULL);
    }
}

/* Runs a probe that takes all the GPUs that still work. If it fails, they all have. */
static void all_together(gv_status (*run)(gv_probe *const *probes, size_t count), subject *subjects,
                         size_t count)
{
    gv_probe *working[GV_MAX_DEVICES] = {0};
    size_t working_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!subjects[i].failed)
            begin(&subjects[i], "copying over the links");
        if (!subjects[i].failed || subjects[i].probe.traffic)
            working[working_count++] = &subjects[i].probe;
    }
    gv_status status = run(working, working_count);
    for (subject *each = subjects; each < subjects + count; each++) {
        if (!each->failed)
            record_outcome(each, status);
    }
}

/* Side by side too: releasing a context takes the driver a good part of a second. */
static void *close_subject(void *context)
{
    gv_probe *probe = &((subject *)context)->probe;
    bool entered = probe->gpu.context && gv_gpu_enter(&probe->gpu) == GV_OK;
    gv_sweeper_close(&probe->sweeper);
    if (entered)
        gv_gpu_leave(&probe->gpu);
    gv_gpu_close(&probe->gpu);
    return NULL;
}

static gv_status report_ends(subject *subjects, size_t count)
{
    for (subject *each = subjects; each < subjects + count; each++) {
        begin(each, "reading the error counters");
        GV_TRY(gv_probe_report_counters(&each->probe));
        if (!each->failed)
            GV_TRY(gv_probe_report(&each->probe, "complete", json_true()));
    }
    return GV_OK;
}

gv_status gv_suite_run(const gv_suite *suite, const int *ordinals, size_t count)
{
    subject *subjects = calloc(count, sizeof *subjects);
    if (!subjects)
        return gv_fail_memory();
    for (size_t i = 0; i < count; i++)
        subjects[i] = (subject){.probe = {.suite = suite, .gpu.ordinal = ordinals[i]}};

    side_by_side(measure, subjects, count);
    all_together(gv_probe_links, subjects, count);
    if (suite->burn_seconds > 0) {
        all_together(gv_traffic_start, subjects, count);
        side_by_side(burn, subjects, count);
        all_together(gv_traffic_finish, subjects, count);
    }
    gv_status status = report_ends(subjects, count);
    side_by_side(close_subject, subjects, count);
    free(subjects);
    return status;
}
