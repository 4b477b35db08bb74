/* Is the clock held back, and by what? The driver's reasons are judged from the slowest moment
 * under load, or from the one reading that a passive check or a pasted text has. */
#include "verify/rules/rules.h"

#include <math.h>

/* Shares of the reported clock: below the first a known cause is named, below the second an
 * unknown one is a fault, and below the third even the default power limit is no excuse. */
static const double held_back_share = 0.9, slow_clock_share = 0.7, crawling_share = 0.25;

/* Of the default power limit. */
static const double lowered_limit_share = 0.95, regulated_share = 0.9;

/* For a GPU that does not say where it slows down. */
static const double usual_core_limit_c = 90, usual_memory_limit_c = 95;

static const char cooling[] = "# check its fans, dust and the airflow around it";

typedef struct moment {
    gv_device sensors;
    int64_t reasons;
    double mhz, full_mhz;
    bool burning; /* a burn-in is meant to reach the power limit */
    bool loaded;  /* by our own test, so that a low clock means something */
} moment;

static const json_t *slowest_sample(const gv_gpu_assessment *gpu)
{
    const json_t *slowest = gv_assessment_measured(gpu, "fp32"), *sample;
    size_t i;
    json_array_foreach (json_object_get(gv_assessment_measured(gpu, "burn"), "samples"), i,
                        sample) {
        /* A pulse is over before the sensors can say what limited it. */
        if (!json_object_get(sample, "pulse_period_seconds") &&
            gv_json_get_number(sample, "clock_hz") < gv_json_get_number(slowest, "clock_hz"))
            slowest = sample;
    }
    return slowest;
}

static void choose_moment(const gv_gpu_assessment *gpu, moment *at)
{
    const json_t *slowest = slowest_sample(gpu);
    at->loaded = gv_json_get_number(slowest, "clock_hz") > 0;
    at->burning = json_object_get(slowest, "format") != NULL;
    if (at->loaded) {
        gv_device_from_json(json_object_get(slowest, "sensors"), &at->sensors, NULL);
        at->mhz = gv_json_get_number(slowest, "clock_hz") / 1e6;
        at->full_mhz = gv_assessment_claim(gpu, GV_PROP_CLOCK_RATE) / 1e3;
    } else {
        at->sensors = gpu->claims;
        at->mhz = gv_assessment_claim(gpu, GV_PROP_SM_CLOCK_MHZ);
        at->full_mhz = gv_assessment_claim(gpu, GV_PROP_MAX_SM_CLOCK_MHZ);
    }
    at->reasons = gv_device_integer(&at->sensors, GV_PROP_CLOCK_LIMITS, 0);
    /* The flag comes and goes while the power limit regulates, and a reading can fall in between.
     */
    if (at->loaded &&
        gv_device_number(&at->sensors, GV_PROP_POWER_WATTS) >=
            regulated_share * gv_device_number(&at->sensors, GV_PROP_POWER_LIMIT_WATTS))
        at->reasons |= GV_LIMIT_POWER_CAP;
}

static bool is_under(const moment *at, double share)
{
    return at->mhz < share * at->full_mhz;
}

static void add_temperature(gv_finding *finding, double core)
{
    if (!isnan(core))
        gv_finding_evidence(finding, "temperature: %.0f C", core);
    gv_finding_fix(finding, cooling);
}

/* The hardware at least halves the clock. It raises the bare flag also while it changes clocks. */
static gv_finding *blame_hardware(gv_gpu_assessment *gpu, const moment *at)
{
    const int64_t grave = GV_LIMIT_HARDWARE_THERMAL | GV_LIMIT_POWER_BRAKE;
    const int64_t before = gv_device_integer(&gpu->claims, GV_PROP_CLOCK_LIMITS, 0);
    const int64_t reasons = at->reasons & grave ? at->reasons : before;
    const bool lasts = at->reasons & grave;
    const gv_severity severity =
        lasts && !gv_assessment_is_portable(gpu) ? GV_SEVERITY_ERROR : GV_SEVERITY_WARNING;
    const gv_action action = lasts ? GV_ACTION_FIX : GV_ACTION_RETEST;
    const char *when = lasts ? "" : " before the test";
    gv_finding *finding = NULL;
    if (reasons & GV_LIMIT_HARDWARE_THERMAL) {
        finding = gv_assessment_flag(gpu, severity, action, "compute-thermal",
                                     "it overheated%s, and its hardware cut the clock", when);
        add_temperature(
            finding, gv_device_number(lasts ? &at->sensors : &gpu->claims, GV_PROP_TEMPERATURE_C));
        return finding;
    }
    if (reasons & GV_LIMIT_POWER_BRAKE)
        finding = gv_assessment_flag(gpu, severity, action, "compute-slowdown",
                                     "it %s slowed down by the machine's power brake%s",
                                     lasts ? "is" : "was", when);
    else if (at->reasons & GV_LIMIT_HARDWARE_SLOWDOWN &&
             (!at->loaded || is_under(at, held_back_share)))
        finding = gv_assessment_flag(
            gpu, GV_SEVERITY_WARNING, at->loaded ? GV_ACTION_FIX : GV_ACTION_RETEST,
            "compute-slowdown", "its hardware slows it down, which a weak power supply can cause");
    gv_finding_fix(finding, "# check the power supplies, their cables and the machine's event log");
    return finding;
}

/* Without our load, a GeForce's top clock says little: it never reaches it. */
static bool heat_costs_speed(const gv_gpu_assessment *gpu, const moment *at)
{
    if (gv_assessment_is_portable(gpu))
        return at->loaded && is_under(at, crawling_share);
    if (at->loaded)
        return is_under(at, held_back_share);
    return !(at->reasons & GV_LIMIT_IDLE) &&
           (!gv_assessment_is_geforce(gpu) || is_under(at, slow_clock_share));
}

static gv_finding *blame_heat(gv_gpu_assessment *gpu, const moment *at)
{
    gv_finding *finding =
        heat_costs_speed(gpu, at)
            ? gv_assessment_degraded(gpu, "compute-thermal", "it slows down because it is too hot")
            : gv_assessment_note(gpu, "compute-thermal", "it runs at its thermal limit");
    add_temperature(finding, gv_device_number(&at->sensors, GV_PROP_TEMPERATURE_C));
    return finding;
}

static gv_finding *blame_default_power_limit(gv_gpu_assessment *gpu, const moment *at)
{
    gv_finding *finding;
    if (is_under(at, crawling_share)) {
        finding = gv_assessment_degraded(gpu, "compute-clock", "its power limit all but stops it");
        gv_finding_fix(finding, "# check its power cables and the supply");
    } else if (at->burning) {
        return NULL;
    } else {
        finding = gv_assessment_note(gpu, "compute-power-cap",
                                     "its default power limit lowers the clock under full load");
    }
    gv_finding_evidence(finding, "drawing %s W",
                        gv_format_number(gv_device_number(&at->sensors, GV_PROP_POWER_WATTS)).text);
    return finding;
}

static gv_finding *blame_low_clock(gv_gpu_assessment *gpu, const moment *at)
{
    if (gv_assessment_is_portable(gpu))
        return gv_assessment_note(gpu, "compute-power-mode", "its power mode keeps the clock low");
    const char *cause = gv_clock_limit_cause(at->reasons);
    gv_finding *finding = gv_assessment_degraded(gpu, "compute-clock", "its clock is low%s%s",
                                                 cause ? ": " : "", cause ? cause : "");
    gv_finding_fix(finding, "nvidia-smi -q -d CLOCK,PERFORMANCE -i %s",
                   gv_assessment_selector(gpu).text);
    return finding;
}

/* Returns the finding that explains the clock, if there is one. */
static gv_finding *blame(gv_gpu_assessment *gpu, const moment *at, gv_finding *lowered_limit)
{
    const bool held_back = at->loaded && is_under(at, held_back_share);
    if (held_back && gv_device_flag(&gpu->claims, GV_PROP_ON_BATTERY))
        return gv_assessment_note(gpu, "compute-battery", "it is slower on battery; plug it in");
    gv_finding *finding = blame_hardware(gpu, at);
    if (finding)
        return finding;
    if (at->reasons & GV_LIMIT_SOFTWARE_THERMAL)
        return blame_heat(gpu, at);
    if (held_back && at->reasons & GV_LIMIT_POWER_CAP)
        return lowered_limit ? lowered_limit : blame_default_power_limit(gpu, at);
    bool is_slow = at->loaded && is_under(at, slow_clock_share) && !gpu->shared;
    return is_slow ? blame_low_clock(gpu, at) : NULL;
}

static gv_finding *judge_power_limit(gv_gpu_assessment *gpu)
{
    const double limit = gv_assessment_claim(gpu, GV_PROP_POWER_LIMIT_WATTS);
    const double usual = gv_assessment_claim(gpu, GV_PROP_DEFAULT_POWER_LIMIT_WATTS);
    if (!(limit < lowered_limit_share * usual) || gv_assessment_is_portable(gpu))
        return NULL;
    gv_finding *finding = gv_assessment_degraded(
        gpu, "compute-power-limit",
        "its power limit was lowered from %.0f W to %.0f W, which may be deliberate", usual, limit);
    gv_finding_fix(finding, "sudo nvidia-smi -i %s -pl %.0f", gv_assessment_selector(gpu).text,
                   usual);
    return finding;
}

void gv_judge_temperatures(gv_gpu_assessment *gpu, double core, double margin, double memory)
{
    const double core_limit = gv_assessment_claim(gpu, GV_PROP_SLOWDOWN_TEMPERATURE_C);
    const double memory_limit = gv_assessment_claim(gpu, GV_PROP_MAX_MEMORY_TEMPERATURE_C);
    const gv_severity severity =
        gv_assessment_is_portable(gpu) ? GV_SEVERITY_NOTE : GV_SEVERITY_WARNING;
    bool too_hot =
        !isnan(margin) ? margin < 0 : core >= (isnan(core_limit) ? usual_core_limit_c : core_limit);
    if (too_hot && !gv_assessment_finding(gpu, "compute-thermal"))
        add_temperature(gv_assessment_flag(gpu, severity, GV_ACTION_FIX, "compute-thermal",
                                           "it is hot enough to slow down"),
                        core);
    if (memory >= (isnan(memory_limit) ? usual_memory_limit_c : memory_limit) &&
        !gv_assessment_finding(gpu, "memory-hot"))
        gv_finding_fix(gv_assessment_flag(gpu, severity, GV_ACTION_FIX, "memory-hot",
                                          "its memory is too hot, at %.0f C", memory),
                       cooling);
}

const char *gv_clock_limit_cause(int64_t reasons)
{
    static const struct {
        int64_t reasons;
        const char *cause;
    } causes[] = {
        {GV_LIMIT_POWER_BRAKE, "its power brake is on"},
        {GV_LIMIT_HARDWARE_THERMAL | GV_LIMIT_SOFTWARE_THERMAL, "it is too hot"},
        {GV_LIMIT_HARDWARE_SLOWDOWN, "its hardware slows it down"},
        {GV_LIMIT_APPLICATION_CLOCKS, "someone has set its clock lower"},
        {GV_LIMIT_POWER_CAP, "its power limit holds it back"},
        {GV_LIMIT_BOARD, "a limit of the board holds it back"},
        {GV_LIMIT_RELIABILITY, "the driver holds it back for reliability"},
        {GV_LIMIT_SYNC_BOOST, "its clock is tied to another GPU's"},
    };
    for (size_t i = 0; i < GV_COUNT(causes); i++) {
        if (reasons & causes[i].reasons)
            return causes[i].cause;
    }
    return NULL;
}

void gv_rule_clock(gv_gpu_assessment *gpu)
{
    moment at;
    choose_moment(gpu, &at);
    gv_assessment_figure(gpu, "clock_mhz", gv_assessment_number(gpu, "fp32", "clock_hz") / 1e6,
                         gv_assessment_claim(gpu, GV_PROP_CLOCK_RATE) / 1e3);
    gv_finding *finding = blame(gpu, &at, judge_power_limit(gpu));
    if (at.mhz > 0 && at.full_mhz > 0)
        gv_finding_evidence(finding, "%.0f MHz%s, %.0f%% of its %.0f MHz", at.mhz,
                            at.loaded ? " under load" : "", 100 * at.mhz / at.full_mhz,
                            at.full_mhz);
    gv_judge_temperatures(gpu, gv_device_number(&at.sensors, GV_PROP_TEMPERATURE_C),
                          gv_device_number(&at.sensors, GV_PROP_TEMPERATURE_MARGIN_C),
                          gv_device_number(&at.sensors, GV_PROP_MEMORY_TEMPERATURE_C));
}
