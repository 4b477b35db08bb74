/* Does the memory keep its data, and how fast is it? */
#include "base/units.h"
#include "verify/rules/rules.h"

#include <math.h>

static const double noteworthy_coverage = 0.5;

typedef struct source {
    const char *probe, *when;
} source;

static const source sources[] = {{"memory", "in the memory test"},
                                 {"burn", "during the burn-in"},
                                 {"traffic_buffer", "at the end of the burn-in"},
                                 {"bandwidth", "after a copy"}};

/* The first probe that read wrong data, or NULL. */
static const source *first_with_damage(const gv_gpu_assessment *gpu)
{
    for (size_t i = 0; i < GV_COUNT(sources); i++) {
        if (gv_assessment_number(gpu, sources[i].probe, "wrong_words") > 0)
            return &sources[i];
    }
    return NULL;
}

bool gv_has_bad_memory(const gv_gpu_assessment *gpu)
{
    return first_with_damage(gpu) != NULL;
}

double gv_memory_errors(const json_t *device)
{
    const json_t *measured = json_object_get(device, "measured");
    double errors = gv_new_uncorrected_errors(device);
    for (size_t i = 0; i < GV_COUNT(sources); i++)
        errors +=
            fmax(gv_json_get_number(json_object_get(measured, sources[i].probe), "wrong_words"), 0);
    return errors;
}

static void judge_data(gv_gpu_assessment *gpu)
{
    const source *bad = first_with_damage(gpu);
    if (!bad)
        return;
    const double wrong = gv_assessment_number(gpu, bad->probe, "wrong_words");
    const bool wraps = gv_assessment_number(gpu, bad->probe, "aliased_bytes") > 0;
    gv_finding *finding = gv_assessment_faulty(
        gpu, wraps ? "memory-wraps" : "memory-errors", "%s: %.0f wrong word%s %s",
        wraps ? "different addresses share the same memory" : "its memory corrupts data", wrong,
        gv_plural(wrong), bad->when);
    gv_finding_damage(finding, gv_assessment_measured(gpu, bad->probe));
    for (const source *other = bad + 1; other < sources + GV_COUNT(sources); other++) {
        const double more = gv_assessment_number(gpu, other->probe, "wrong_words");
        if (more > 0)
            gv_finding_evidence(finding, "%.0f more %s", more, other->when);
    }
    gv_finding_fix(finding, "# undo any overclock and run again; if it stays, return the card");
}

static void judge_coverage(gv_gpu_assessment *gpu)
{
    double tested = gv_assessment_number(gpu, "memory", "tested_bytes");
    double free_bytes = gv_assessment_number(gpu, "memory", "free_bytes");
    double total = gv_assessment_number(gpu, "memory", "total_bytes");
    gv_assessment_figure(gpu, "memory_tested_gib", tested / GV_GIB, free_bytes / GV_GIB);
    if (tested < noteworthy_coverage * total ||
        tested + GV_MIB < gv_assessment_number(gpu, "memory", "asked_bytes"))
        gv_assessment_note(gpu, "memory-coverage", "only %s of its %s was tested; %s was free",
                           gv_format_bytes(tested).text, gv_format_bytes(total).text,
                           gv_format_bytes(free_bytes).text);
}

/* The share of bus width x clock under which a copy is too slow for that kind of memory. */
static double slowest_healthy_share(const gv_gpu_assessment *gpu)
{
    bool is_hbm = gv_assessment_claim(gpu, GV_PROP_GLOBAL_MEMORY_BUS_WIDTH) >= 1024;
    if (is_hbm)
        return gv_assessment_claim(gpu, GV_PROP_CC) >= 80 ? 0.7 : 0.6;
    /* ECC on GDDR sends its check bits over the same bus. */
    return gv_device_flag(&gpu->claims, GV_PROP_ECC_ENABLED) ? 0.5 : 0.6;
}

static void judge_bandwidth(gv_gpu_assessment *gpu)
{
    double rate = gv_assessment_number(gpu, "bandwidth", "bytes_per_second") / 1e9;
    bool integrated = gv_device_flag(&gpu->claims, GV_PROP_INTEGRATED);
    double peak = integrated ? NAN : gv_assessment_claim(gpu, GV_PROP_PEAK_BANDWIDTH_GBPS);
    double share = gv_assessment_figure(gpu, "bandwidth_gb_per_s", rate, peak);
    if (!(share < slowest_healthy_share(gpu)) || gpu->shared)
        return;

    gv_device load = {0};
    gv_device_from_json(json_object_get(gv_assessment_measured(gpu, "fp32"), "sensors"), &load,
                        NULL);
    bool on_battery = gv_device_flag(&gpu->claims, GV_PROP_ON_BATTERY);
    gv_finding *finding =
        on_battery ? gv_assessment_note(gpu, "memory-battery", "its memory is slow on battery")
                   : gv_assessment_flag(gpu, GV_SEVERITY_WARNING, GV_ACTION_RETEST, "memory-slow",
                                        "its memory is slow");
    gv_finding_evidence(finding, "%s GB/s is %.0f%% of its %s GB/s peak; under %.0f%% is slow",
                        gv_format_number(rate).text, 100 * share, gv_format_number(peak).text,
                        100 * slowest_healthy_share(gpu));
    if (gv_device_has(&load, GV_PROP_MEMORY_CLOCK_MHZ))
        gv_finding_evidence(finding, "memory clock under load: %.0f MHz of %.0f",
                            gv_device_number(&load, GV_PROP_MEMORY_CLOCK_MHZ),
                            gv_assessment_claim(gpu, GV_PROP_MEMORY_CLOCK_RATE) / 1e3);
    gv_finding_fix(finding, "nvidia-smi -q -d CLOCK,PERFORMANCE,TEMPERATURE -i %s",
                   gv_assessment_selector(gpu).text);
}

void gv_rule_memory(gv_gpu_assessment *gpu)
{
    judge_data(gpu);
    judge_coverage(gpu);
    judge_bandwidth(gpu);
}
