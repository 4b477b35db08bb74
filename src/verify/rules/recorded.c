/* A saved report is judged anew by its claims alone, so the faults that its tests found are carried
 * over from its own findings. */
#include "verify/rules/rules.h"

#include <math.h>
#include <string.h>

static gv_gpu_assessment *gpu_with_index(gv_gpu_assessment *gpus, size_t count, double index)
{
    for (size_t i = 0; i < count; i++) {
        if (gpus[i].index == index)
            return &gpus[i];
    }
    return NULL;
}

/* Whether this run has found it again, among its findings before `carried`, or has an expectation
 * of its own. */
static bool is_superseded(const gv_gpu_assessment *gpus, const gv_finding *carried,
                          const json_t *saved)
{
    const gv_judging *judging = gpus->judging;
    for (const gv_finding *own = gpus->findings->first; own != carried; own = own->next) {
        if (gv_json_text_is(saved, "id", own->id) && own->severity >= gv_severity_of(saved) &&
            own->device == gv_json_get_integer(saved, "device", GV_NO_DEVICE))
            return true;
    }
    return (gv_json_text_is(saved, "id", "expect-name") && judging->expected_name) ||
           (gv_json_text_is(saved, "id", "expect-count") &&
            (judging->expected_count || judging->expected_system));
}

static void carry_verdicts(gv_gpu_assessment *gpu, const json_t *saved)
{
    const char *health = gv_json_get_text(saved, "health");
    if (strcmp(health, "faulty") == 0)
        gv_assessment_set_health(gpu, GV_HEALTH_FAULTY);
    if (strcmp(health, "degraded") == 0)
        gv_assessment_set_health(gpu, GV_HEALTH_DEGRADED);
    if (gv_json_get_bool(gpu->judging->recorded, "inconclusive") &&
        gv_action_of(saved) == GV_ACTION_RETEST)
        gv_assessment_leave_open(gpu);
    if (strcmp(gv_json_get_text(saved, "identity"), "mismatch") == 0)
        gpu->identity = GV_IDENTITY_MISMATCH;
}

void gv_rule_recorded(gv_gpu_assessment *gpus, size_t count)
{
    const gv_finding *carried = NULL;
    const json_t *recorded = gpus->judging->recorded, *saved;
    size_t i;
    json_array_foreach (json_object_get(recorded, "findings"), i, saved) {
        const double index = gv_json_get_number(saved, "device");
        gv_gpu_assessment *gpu = gpu_with_index(gpus, count, index);
        if ((!gpu && !isnan(index)) || is_superseded(gpus, carried, saved))
            continue;
        gv_finding *finding = gv_findings_add(gpus->findings, gv_severity_of(saved),
                                              gv_json_get_text_or(saved, "id", "?"), "%s",
                                              gv_json_get_text(saved, "message"));
        carried = carried ? carried : finding;
        gv_finding_set_action(finding, gv_action_of(saved));
        gv_finding_set_device(finding, gpu ? gpu->index : GV_NO_DEVICE);
        gv_finding_evidence(finding, "recorded in the report of %s, and not tested again",
                            gv_json_get_text_or(recorded, "created", "an unknown date"));
        if (*gv_json_get_text(saved, "evidence"))
            gv_finding_evidence(finding, "%s", gv_json_get_text(saved, "evidence"));
        gv_finding_fix(finding, "%s", gv_json_get_text(saved, "fix"));
        if (gpu)
            carry_verdicts(gpu, saved);
    }
}
