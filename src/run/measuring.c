#include "run/measuring.h"

#include "device/inventory.h"
#include "os/interrupt.h"
#include "run/burn_progress.h"
#include "run/jobs.h"
#include "verify/probes/probe.h"

#include <math.h>
#include <string.h>

/* NVML answers in a second or two, and the driver has already kept us waiting once. */
static const double counters_timeout_seconds = 10;

/* After Ctrl-C someone waits for the report. */
static const double interrupted_timeout_seconds = 1;

static gv_status send_record(int ordinal, const char *name, json_t *record)
{
    return gv_worker_send(json_pack("{si ss so}", "index", ordinal, "name", name, "value", record));
}

gv_status gv_job_probes(const json_t *request)
{
    const json_t *indices = json_object_get(request, "indices");
    const size_t count = GV_MIN(json_array_size(indices), GV_MAX_DEVICES);
    int ordinals[GV_MAX_DEVICES];
    gv_suite suite = {.quick = gv_json_get_bool(request, "quick"),
                      .memory_bytes = (size_t)gv_json_get_integer(request, "memory_bytes", 0),
                      .burn_seconds = gv_json_get_number(request, "burn_seconds"),
                      .pulse = gv_json_get_bool(request, "pulse"),
                      .seed = (uint32_t)gv_json_get_integer(request, "seed", 0),
                      .report = send_record};
    for (size_t i = 0; i < count; i++)
        ordinals[i] = (int)json_integer_value(json_array_get(indices, i));
    return gv_suite_run(&suite, ordinals, count);
}

gv_status gv_job_counters(const json_t *request)
{
    const gv_suite suite = {.report = send_record};
    GV_JSON_EACH (gpu, json_object_get(request, "gpus")) {
        gv_probe probe = {.suite = &suite, .gpu.ordinal = gv_json_get_count(gpu, "index")};
        gv_monitor_open(gv_json_get_text(gpu, "pci_address"), &probe.sensors.monitor);
        GV_TRY(gv_probe_report_counters(&probe));
    }
    return GV_OK;
}

/* Returns the indices of the GPUs to test, and marks the others with the reason. */
static json_t *choose(const gv_run_options *run, json_t *devices)
{
    json_t *indices = json_array();
    GV_JSON_EACH (device, devices) {
        json_t *measured = gv_json_child_object(device, "measured");
        if (json_is_false(json_object_get(device, "runs_kernels")))
            gv_json_set_bool(measured, "too_old", true);
        else if (gv_json_get_bool(device, "busy") && !run->force)
            gv_json_set_bool(measured, "busy", true);
        else
            json_array_append(indices, json_object_get(device, "index"));
    }
    return indices;
}

/* Counters are merged, so that those of a GPU that no longer answers stay as they last were. */
static void file_value(json_t *measured, const char *name, json_t *value)
{
    if (strcmp(name, "burn_sample") == 0)
        json_array_append(gv_json_child_array(gv_json_child_object(measured, "burn"), "samples"),
                          value);
    else if (strcmp(name, "burn") == 0)
        json_object_update(gv_json_child_object(measured, name), value);
    else if (strcmp(name, "after") == 0)
        json_object_update_recursive(gv_json_child_object(measured, name), value);
    else
        json_object_set(measured, name, value);
}

static bool is_about(const json_t *record, const json_t *device)
{
    return json_equal(json_object_get(device, "index"), json_object_get(record, "index"));
}

static void file_record(json_t *devices, const json_t *record)
{
    GV_JSON_EACH (device, devices) {
        if (is_about(record, device))
            file_value(json_object_get(device, "measured"), gv_json_get_text(record, "name"),
                       json_object_get(record, "value"));
    }
}

static bool is_waiting(const json_t *device)
{
    return gv_json_text_is(device, "measured/activity", GV_SUITE_WAITING);
}

/* The worker's step is the activity that began last or, once that GPU waits, another GPU's. */
static void follow_activity(gv_worker *worker, const json_t *devices, const json_t *record)
{
    const json_t *active = NULL;
    GV_JSON_EACH (device, devices) {
        if (gv_json_get(device, "measured/activity") && !is_waiting(device) &&
            (!active || is_about(record, device)))
            active = device;
    }
    if (active)
        gv_worker_set_step(worker, gv_string_of("%s on GPU %d",
                                                gv_json_get_text(active, "measured/activity"),
                                                gv_json_get_count(active, "index"))
                                       .text);
}

static void record_failure(json_t *devices)
{
    GV_JSON_EACH (device, devices) {
        json_t *measured = json_object_get(device, "measured");
        if (json_object_get(measured, "complete") || json_object_get(measured, "failure") ||
            is_waiting(device))
            continue;
        json_t *failure = gv_json_child_object(measured, "failure");
        gv_json_set_text(failure, "reason", gv_last_error());
        json_object_set(failure, "activity", json_object_get(measured, "activity"));
    }
}

/* The worker tells no more, but the driver may still say what happened to the GPUs. */
static void read_last_counters(const gv_run_options *run, double timeout_seconds, json_t *devices)
{
    const gv_worker_options brief = {run->worker.program,
                                     fmin(run->worker.timeout_seconds, timeout_seconds)};
    json_t *request = json_object(), *records = json_array();
    GV_JSON_EACH (device, devices) {
        if (gv_json_get(device, "measured/complete"))
            continue;
        json_t *gpu = gv_json_append_object(gv_json_child_array(request, "gpus"));
        json_object_set(gpu, "index", json_object_get(device, "index"));
        json_object_set(gpu, "pci_address", json_object_get(device, "pci_address"));
    }
    gv_worker_run(&brief, "counters", request, records);
    GV_JSON_EACH (record, records)
        file_record(devices, record);
    json_decref(records);
    json_decref(request);
}

/* A journal that cannot be written must not cost the test, and may be written again later. */
static void keep_journal(const gv_run_options *run, const gv_journal *journal, bool *has_failed)
{
    if (gv_journal_update(journal) == GV_OK || *has_failed)
        return;
    gv_tell(&run->listener, "the journal is out of date until it can be written again: %s",
            gv_last_error());
    *has_failed = true;
}

/* Returns how the test ended, which is by an interrupt even if that has killed the worker too. */
static gv_status end_test(const gv_run_options *run, gv_worker *worker, gv_status status,
                          json_t *devices)
{
    if (status != GV_OK && gv_interrupt_check() != GV_OK) {
        gv_interrupt_clear();
        /* While the worker lives, the driver is awake and answers at once. */
        read_last_counters(run, interrupted_timeout_seconds, devices);
        status = gv_fail(GV_ERROR_INTERRUPTED, "interrupted");
    } else if (status != GV_OK) {
        record_failure(devices);
        gv_worker_stop(worker);
        read_last_counters(run, counters_timeout_seconds, devices);
    }
    gv_worker_stop(worker);
    return status;
}

gv_status gv_measure(const gv_run_options *run, const gv_suite *suite, const gv_journal *journal,
                     json_t *devices)
{
    json_t *indices = choose(run, devices);
    json_t *request =
        json_pack("{so sb sI sf sb sI}", "indices", indices, "quick", suite->quick, "memory_bytes",
                  (json_int_t)suite->memory_bytes, "burn_seconds", suite->burn_seconds, "pulse",
                  suite->pulse, "seed", (json_int_t)suite->seed);
    gv_worker worker = {.child.fd = -1, .done = true};
    gv_burn_progress progress = {.seconds = suite->burn_seconds};
    bool journal_has_failed = false;
    gv_status status = gv_journal_update(journal);
    if (status != GV_OK) {
        json_decref(request);
        return status;
    }
    if (json_array_size(indices) > 0)
        status = gv_worker_start(&run->worker, "probes", request, &worker);
    while (status == GV_OK && !worker.done) {
        json_t *record = NULL;
        status = gv_worker_next(&worker, &record);
        file_record(devices, record);
        if (gv_json_text_is(record, "name", "activity"))
            follow_activity(&worker, devices, record);
        if (gv_json_text_is(record, "name", "burn"))
            gv_burn_progress_show(&progress, &run->listener, devices);
        /* Records that have come together are written together. */
        if (record && !gv_worker_has_record(&worker))
            keep_journal(run, journal, &journal_has_failed);
        json_decref(record);
        if (status == GV_OK && !worker.done)
            status = gv_interrupt_check();
    }
    gv_tell_done(&run->listener);
    json_decref(request);
    status = end_test(run, &worker, status, devices);
    GV_JSON_EACH (device, devices)
        json_object_del(json_object_get(device, "measured"), "activity");
    return status == GV_ERROR_INTERRUPTED ? status : GV_OK;
}
