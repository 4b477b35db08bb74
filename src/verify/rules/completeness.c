/* What was not read or not tested is never a pass. */
#include "verify/rules/rules.h"

static void report_busy(gv_gpu_assessment *gpu)
{
    gv_finding *finding = gv_assessment_note(gpu, "test-busy", "it is busy, so it was left alone");
    gv_finding_set_action(finding, GV_ACTION_RETEST);
    gv_finding_evidence(
        finding, "utilisation %s%%, compute processes: %s",
        gv_format_number(gv_assessment_claim(gpu, GV_PROP_UTILIZATION_PERCENT)).text,
        gv_format_number(gv_assessment_claim(gpu, GV_PROP_COMPUTE_PROCESSES)).text);
    gv_finding_fix(finding, "# run again when it is idle, or add --force");
}

static void report_failure(gv_gpu_assessment *gpu, const json_t *failure)
{
    gv_finding *finding =
        gv_assessment_add(gpu, GV_SEVERITY_WARNING, "test-failed", "the test stopped while %s",
                          gv_json_get_text_or(failure, "activity", "waiting for the driver"));
    gv_finding_set_action(finding, GV_ACTION_RETEST);
    gv_finding_evidence(finding, "%s", gv_json_get_text(failure, "reason"));
    gv_finding_fix(finding, "gpuvet doctor");
}

/* This is read only if nothing came after it. */
static void report_last_activity(gv_gpu_assessment *gpu)
{
    const json_t *burn = gv_assessment_measured(gpu, "burn"),
                 *sensors = gv_json_get(burn, "latest/sensors");
    gv_finding *finding =
        gv_assessment_add(gpu, GV_SEVERITY_WARNING, "test-unfinished", "the journal ends while %s",
                          gv_json_get_text_or(gpu->measured, "activity", "starting the test"));
    gv_finding_set_action(finding, GV_ACTION_RETEST);
    if (burn)
        gv_finding_evidence(finding, "%s into the %s load: %s W, %s C",
                            gv_json_format_seconds(burn, "seconds").text,
                            gv_json_get_text(burn, "format"),
                            gv_json_format_number(sensors, "power_watts").text,
                            gv_json_format_number(sensors, "temperature_c").text);
    if (json_object_get(burn, "pulse_period_seconds"))
        gv_finding_evidence(finding, "in pulses with a period of %s",
                            gv_json_format_seconds(burn, "pulse_period_seconds").text);
    gv_finding_fix(finding, "# unless gpuvet still runs, was killed or could not write here,\n"
                            "# the machine went down: check its power supplies and its event log");
}

/* Only a run that went through every probe is ok. */
void gv_rule_completeness(gv_gpu_assessment *gpu)
{
    const json_t *failure = gv_assessment_measured(gpu, "failure");
    if (!gpu->measured)
        return;
    if (gv_json_get_bool(gpu->measured, "complete")) {
        gv_assessment_set_health(gpu, GV_HEALTH_OK);
        return;
    }
    if (gv_json_get_bool(gpu->measured, "too_old")) {
        gv_assessment_note(gpu, "test-too-old",
                           "not tested: the probes need capability 2.0 or later");
        return;
    }
    if (gv_json_get_bool(gpu->measured, "busy"))
        report_busy(gpu);
    else if (failure)
        report_failure(gpu, failure);
    else if (gpu->judging->is_under_way)
        report_last_activity(gpu);
    else
        gv_finding_set_action(
            gv_assessment_note(gpu, "test-interrupted",
                               "the test was interrupted, so this is a part of it"),
            GV_ACTION_RETEST);
    gv_assessment_leave_open(gpu);
}

/* A test stands without NVML, unless that is gone because the driver is sick. A passive check has
 * nothing else to go by, except on an integrated GPU, which may never have had it. */
static bool misses_nvml(const gv_gpu_assessment *gpu)
{
    if (gpu->judging->nvml_silent)
        return true;
    return gpu->judging->live && !gpu->measured &&
           !gv_device_has(&gpu->claims, GV_PROP_DRIVER_VERSION) &&
           !gv_device_has(&gpu->claims, GV_PROP_TEMPERATURE_C) &&
           !gv_device_flag(&gpu->claims, GV_PROP_INTEGRATED) &&
           !gv_device_flag(&gpu->claims, GV_PROP_LOST);
}

void gv_rule_nvml(gv_gpu_assessment *gpu)
{
    if (!misses_nvml(gpu))
        return;
    gv_finding *finding =
        gv_assessment_add(gpu, GV_SEVERITY_WARNING, "nvml-silent",
                          "its flags and error counters were not read, because NVML %s",
                          gpu->judging->nvml_silent ? "hung or crashed" : "does not answer for it");
    gv_finding_set_action(finding, GV_ACTION_RETEST);
    if (gpu->judging->nvml_error)
        gv_finding_evidence(finding, "%s", gpu->judging->nvml_error);
    gv_finding_fix(finding, "gpuvet doctor");
    gv_assessment_leave_open(gpu);
}
