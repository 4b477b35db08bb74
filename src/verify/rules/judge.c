#include "verify/rules/judge.h"

#include "verify/rules/rules.h"

#include <stdlib.h>

static const char *const identity_names[] = {"unknown", "consistent", "modified", "partition",
                                             "mismatch"};
static const char *const health_names[] = {"not-tested", "ok", "inconclusive", "degraded",
                                           "faulty"};

static void judge_gpu(gv_gpu_assessment *gpu)
{
    gv_rule_identity(gpu);
    gv_rule_expectation(gpu);
    gv_rule_driver_flags(gpu);
    gv_rule_memory(gpu);
    gv_rule_results(gpu);
    gv_rule_compute(gpu);
    gv_rule_tensor(gpu);
    gv_rule_clock(gpu);
    gv_rule_burn(gpu);
    gv_rule_link(gpu);
    gv_rule_error_counters(gpu);
    gv_rule_xids(gpu);
    gv_rule_nvml(gpu);
    gv_rule_completeness(gpu);
}

static void judge_machine(gv_gpu_assessment *gpus, size_t count)
{
    gv_rule_siblings(gpus, count);
    gv_rule_recorded(gpus, count);
    gv_rule_nvlinks(gpus, count);
    gv_rule_peers(gpus, count);
}

static void read_entry(json_t *entry, size_t position, gv_gpu_assessment *gpu)
{
    gpu->entry = entry;
    gpu->measured = json_object_get(entry, "measured");
    gv_device_from_json(entry, &gpu->claims, NULL);
    gv_device_from_json(json_object_get(gv_assessment_measured(gpu, "after"), "sensors"),
                        &gpu->latest, NULL);
    gv_device_fill(&gpu->latest, &gpu->claims);
    gpu->index = (int)gv_device_integer(&gpu->claims, GV_PROP_INDEX, (int64_t)position);
    json_object_del(entry, "figures");
    json_object_del(entry, "behind_siblings");
}

static gv_status judge_all(const gv_judging *judging, json_t *report)
{
    const json_t *devices = json_object_get(report, "devices");
    const size_t count = json_array_size(devices);
    gv_findings findings = {0};
    gv_gpu_assessment *gpus = calloc(count + 1, sizeof *gpus);
    if (!gpus)
        return gv_fail_memory();
    gv_rule_gpu_count(judging, devices, &findings);
    for (size_t i = 0; i < count; i++) {
        gpus[i] = (gv_gpu_assessment){.judging = judging, .findings = &findings};
        read_entry(json_array_get(devices, i), i, &gpus[i]);
        judge_gpu(&gpus[i]);
    }
    if (count > 0)
        judge_machine(gpus, count);
    gv_rule_sxids(judging, &findings);
    for (const gv_gpu_assessment *gpu = gpus; gpu < gpus + count; gpu++) {
        gv_json_set_text(gpu->entry, "identity", identity_names[gpu->identity]);
        gv_json_set_text(gpu->entry, "health", health_names[gpu->health]);
        if (gpu->left_open)
            gv_json_set_bool(report, "inconclusive", true);
    }
    gv_status status = gv_findings_write(&findings, report);
    gv_findings_free(&findings);
    free(gpus);
    return status;
}

gv_status gv_judge(const gv_judging *judging, json_t *report)
{
    gv_judging resolved = *judging;
    gv_system system;
    const size_t listed = json_array_size(json_object_get(report, "devices"));
    resolved.recorded = gv_json_get(report, "source/recorded");
    resolved.seed = gv_json_get_integer(report, "seed", -1);
    resolved.present_count =
        (size_t)gv_json_get_integer(report, "source/device_count", (int64_t)listed);
    if (judging->expected_name)
        gv_json_set_text(gv_json_child_object(report, "expected"), "name", judging->expected_name);
    if (judging->expected_count)
        gv_json_set_integer(gv_json_child_object(report, "expected"), "count",
                            judging->expected_count);
    if (judging->expected_name && gv_system_named(judging->expected_name, &system)) {
        resolved.expected_name = system.gpu;
        resolved.expected_system = &system;
    }
    return judge_all(&resolved, report);
}

gv_status gv_judge_laggards(const gv_judging *judging, const json_t *devices, json_t *laggards)
{
    json_t *trial = json_pack("{so}", "devices", json_deep_copy(devices)), *entry;
    size_t i;
    gv_status status = judge_all(judging, trial);
    json_array_foreach (json_object_get(trial, "devices"), i, entry) {
        if (json_object_get(entry, "behind_siblings") &&
            gv_json_get_bool(json_object_get(entry, "measured"), "complete"))
            json_array_append(laggards, json_array_get(devices, i));
    }
    json_decref(trial);
    return status;
}
