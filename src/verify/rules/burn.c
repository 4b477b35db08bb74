/* Did it hold up under the burn-in? Running at the power limit is healthy. Wrong results and the
 * driver's gravest flags have their own rules. */
#include "base/estimate.h"
#include "verify/rules/rules.h"

#include <math.h>

enum { MOST_SAMPLES = 256, LEAST_SAMPLES = 8 };

/* Of the starting rate. At the power limit a hot chip leaks more, and loses some speed by right. */
static const double fading_share = 0.85, fading_share_at_limit = 0.75;
static const double fading_bandwidth_share = 0.85; /* of the cold figure */
static const double lasting_share = 0.1;           /* of the time */
static const double thin_margin_c = 3; /* a sound H100 touches 0 before its fans catch up */
static const double at_limit_share = 0.95, light_load_share = 0.75; /* of the power limit */

/* Over the samples from one share of the time to another. NaN if none has the figure. */
static gv_estimate over(const json_t *samples, const char *path, double from, double to)
{
    const double count = (double)json_array_size(samples);
    double values[MOST_SAMPLES];
    size_t taken = 0;
    for (size_t i = (size_t)(from * count); i < (size_t)ceil(to * count) && taken < MOST_SAMPLES;
         i++) {
        values[taken] = gv_json_get_number(json_array_get(samples, i), path);
        taken += isnan(values[taken]) ? 0 : 1;
    }
    return taken ? gv_estimate_of(values, taken) : (gv_estimate){.median = NAN};
}

static double sustained(const json_t *samples, const char *path)
{
    return over(samples, path, 0.75, 1).median;
}

static gv_finding *flag_cooling(gv_gpu_assessment *gpu, bool is_fault, const char *id,
                                const char *message)
{
    is_fault = is_fault && !gpu->shared && !gv_assessment_is_portable(gpu);
    gv_finding *finding = gv_assessment_flag(gpu, is_fault ? GV_SEVERITY_WARNING : GV_SEVERITY_NOTE,
                                             GV_ACTION_FIX, id, "%s", message);
    if (is_fault)
        gv_finding_fix(finding, "# check its fans, dust and the airflow around it");
    return finding;
}

static void judge_slowdowns(gv_gpu_assessment *gpu, const json_t *burn)
{
    const double seconds = gv_json_get_number(burn, "seconds");
    const double thermal = gv_json_get_number(burn, "thermal_slowdown_seconds");
    const double hardware = gv_json_get_number(burn, "hardware_slowdown_seconds");
    gv_finding *finding = gv_assessment_finding(gpu, "compute-thermal");
    const bool lasts = thermal >= lasting_share * seconds && !gv_assessment_is_geforce(gpu);
    if (thermal > 0 && (!finding || (lasts && finding->severity == GV_SEVERITY_NOTE)))
        finding = flag_cooling(gpu, lasts, "burn-thermal",
                               "it was slowed down by heat during the burn-in");
    if (thermal > 0)
        gv_finding_evidence(finding, "slowed by heat for %s of %s", gv_format_seconds(thermal).text,
                            gv_format_seconds(seconds).text);

    finding = gv_assessment_finding(gpu, "compute-slowdown");
    if (!(hardware > 0))
        return;
    if (!finding) {
        finding = gv_assessment_flag(
            gpu, hardware >= lasting_share * seconds ? GV_SEVERITY_WARNING : GV_SEVERITY_NOTE,
            GV_ACTION_FIX, "burn-slowdown", "its hardware slowed it down during the burn-in");
        gv_finding_fix(finding, "# check the power supplies and their cables");
    }
    gv_finding_evidence(finding, "slowed by its hardware for %s of %s",
                        gv_format_seconds(hardware).text, gv_format_seconds(seconds).text);
}

static void judge_rates(gv_gpu_assessment *gpu, const json_t *burn, bool is_at_limit)
{
    const json_t *samples = json_object_get(burn, "samples");
    const double start =
        over(samples, "flop_per_second", 0, fmax(0.05, 4.0 / (double)json_array_size(samples)))
            .median /
        1e12;
    const double end = sustained(samples, "flop_per_second") / 1e12;
    const double cold = gv_json_get_number(burn, "bytes_per_second/cold") / 1e9,
                 hot = gv_json_get_number(burn, "bytes_per_second/hot") / 1e9;
    const double share = gv_assessment_figure(gpu, "burn_tflop_per_s", end, start);
    if (json_array_size(samples) >= LEAST_SAMPLES &&
        share < (is_at_limit ? fading_share_at_limit : fading_share))
        gv_finding_evidence(
            flag_cooling(gpu, true, "burn-fading", "it gets slower as the burn-in goes on"),
            "%s TFLOP/s at the start, %s at the end", gv_format_number(start).text,
            gv_format_number(end).text);
    if (gv_assessment_figure(gpu, "burn_bandwidth_gb_per_s", hot, cold) < fading_bandwidth_share)
        gv_finding_evidence(
            flag_cooling(gpu, true, "burn-bandwidth", "its memory gets slower when it is hot"),
            "%s GB/s cold, %s hot", gv_format_number(cold).text, gv_format_number(hot).text);
}

/* Sets the device's "cooling". */
static void judge_cooling(gv_gpu_assessment *gpu, const json_t *samples, double power_share)
{
    const double core = sustained(samples, "sensors/temperature_c"),
                 watts = sustained(samples, "sensors/power_watts");
    const double stated_margin = sustained(samples, "sensors/temperature_margin_c");
    const double margin = isnan(stated_margin)
                              ? gv_assessment_claim(gpu, GV_PROP_SLOWDOWN_TEMPERATURE_C) - core
                              : stated_margin;
    const double added_watts = watts - gv_assessment_claim(gpu, GV_PROP_POWER_WATTS);
    json_t *cooling = gv_json_child_object(gpu->entry, "cooling");
    gv_json_set_number(cooling, "temperature_c", core);
    gv_json_set_number(cooling, "memory_temperature_c",
                       sustained(samples, "sensors/memory_temperature_c"));
    gv_json_set_number(cooling, "margin_c", margin);
    gv_json_set_number(cooling, "degrees_per_watt",
                       added_watts > watts / 4
                           ? (core - gv_assessment_claim(gpu, GV_PROP_TEMPERATURE_C)) / added_watts
                           : NAN);

    const bool is_hot =
        gv_assessment_finding(gpu, "compute-thermal") || gv_assessment_finding(gpu, "burn-thermal");
    if (margin < thin_margin_c && !is_hot)
        gv_finding_evidence(
            gv_assessment_note(gpu, "burn-margin", "it has almost no thermal margin at full power"),
            "%.0f C, which is %.0f C from where it slows down", core, margin);
    else if (power_share < light_load_share && !is_hot)
        gv_finding_evidence(
            gv_assessment_note(
                gpu, "burn-light",
                "the load stayed far under its power limit, so its cooling was not tested"),
            "%.0f W, %.0f%% of the limit", watts, 100 * power_share);
    else if (isnan(power_share) && !is_hot)
        gv_assessment_note(
            gpu, "burn-light",
            "its power or its limit is unknown, so its cooling may not have been tested");
}

void gv_rule_burn(gv_gpu_assessment *gpu)
{
    const json_t *burn = gv_assessment_measured(gpu, "burn"),
                 *samples = json_object_get(burn, "samples");
    json_object_del(gpu->entry, "cooling");
    /* The clock's rule has seen only the slowest sample, and the end is hotter. */
    gv_judge_temperatures(gpu, sustained(samples, "sensors/temperature_c"),
                          sustained(samples, "sensors/temperature_margin_c"),
                          sustained(samples, "sensors/memory_temperature_c"));
    judge_slowdowns(gpu, burn);
    if (json_array_size(samples) == 0 || gv_json_get_bool(burn, "pulse"))
        return;
    const double power_share =
        gv_assessment_figure(gpu, "burn_watts", sustained(samples, "sensors/power_watts"),
                             gv_assessment_claim(gpu, GV_PROP_POWER_LIMIT_WATTS));
    judge_rates(gpu, burn, power_share >= at_limit_share);
    judge_cooling(gpu, samples, power_share);
}
