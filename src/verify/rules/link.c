/* The link to the host. */
#include "base/units.h"
#include "verify/rules/rules.h"

#include <math.h>
#include <string.h>

/* Of the signalling rate. Packet headers alone take a fifth. */
static const double slow_link_share = 0.4;

/* Faster than this, the copies did not go over the PCIe link that NVML describes. */
static const double other_link_share = 1.1;

/* Of its rate alone. Two GPUs behind one switch get half each, which is usual. */
static const double shared_link_share = 0.4;

static const double usual_launch_seconds = 10e-6, slow_launch_seconds = 200e-6;

/* Each direction, after line coding. */
static double pcie_bytes_per_second(double generation, double lanes)
{
    static const double lane_rates[] = {250e6, 500e6, 984.6e6, 1969e6, 3938e6, 7563e6};
    return generation >= 1 && generation <= 6 ? lanes * lane_rates[(int)generation - 1] : NAN;
}

/* Some boards are wired with fewer lanes than their chip reports. */
static double fewest_factory_lanes(const gv_gpu_assessment *gpu)
{
    static const struct {
        const char *chip;
        int lanes;
    } narrow_chips[] = {{"GK208", 8}, {"GM108", 4}, {"GP108", 4}, {"GA107", 4},
                        {"AD106", 8}, {"AD107", 8}, {"GB206", 8}, {"GB207", 8}};
    static const char *const narrow_names[] = {"RTX 3050", "RTX 4060", "Blackwell SFF"};
    if (gv_assessment_is_mining_card(gpu))
        return 1;
    if (gv_assessment_is_laptop(gpu))
        return 4;
    for (size_t i = 0; i < GV_COUNT(narrow_chips) && gpu->model; i++) {
        if (strcmp(gpu->model->chip, narrow_chips[i].chip) == 0)
            return narrow_chips[i].lanes;
    }
    for (size_t i = 0; i < GV_COUNT(narrow_names); i++) {
        if (strstr(gv_assessment_name(gpu), narrow_names[i]))
            return 8;
    }
    return NAN;
}

static void judge_width(gv_gpu_assessment *gpu, double lanes)
{
    /* NVML's maximum is the card's on some systems, and that of card and slot on others. */
    const double nvml_lanes = gv_assessment_claim(gpu, GV_PROP_PCIE_MAX_WIDTH);
    const double card_lanes = fmax(gv_assessment_number(gpu, "link", "card_lanes"), nvml_lanes);
    const double both_lanes = fmin(gv_assessment_number(gpu, "link", "slot_lanes"), nvml_lanes);
    if (!(lanes < card_lanes))
        return;
    if (lanes >= fewest_factory_lanes(gpu)) {
        gv_assessment_note(gpu, "link-factory-width", "its link is x%.0f, as such boards are wired",
                           lanes);
    } else if (lanes == both_lanes) {
        gv_finding *finding =
            gv_assessment_add(gpu, GV_SEVERITY_WARNING, "link-slot-narrow",
                              "it is an x%.0f card in an x%.0f slot", card_lanes, lanes);
        gv_finding_fix(finding, "# move it to a wider slot, if transfers matter to your work");
    } else {
        gv_finding *finding = gv_assessment_degraded(
            gpu, "link-narrow", "its link runs at x%.0f under load, not x%.0f", lanes, card_lanes);
        gv_finding_fix(finding, "# reseat it, take out any riser, and see whether\n# its slot "
                                "shares lanes with another");
    }
}

static void judge_pcie(gv_gpu_assessment *gpu, double slower_rate)
{
    const json_t *sensors = json_object_get(gv_assessment_measured(gpu, "link"), "sensors");
    const double lanes = gv_json_get_number(sensors, "pcie_width");
    const double generation = gv_json_get_number(sensors, "pcie_generation");
    const double best_generation = gv_assessment_claim(gpu, GV_PROP_PCIE_MAX_GENERATION);
    double peak = pcie_bytes_per_second(generation, lanes);
    bool is_pcie =
        !gv_device_flag(&gpu->claims, GV_PROP_INTEGRATED) &&
        !(slower_rate >
          other_link_share * pcie_bytes_per_second(fmax(generation, best_generation), lanes));
    /* A link that was read between two copies may have been resting. */
    bool was_resting = slower_rate > peak;
    peak = !is_pcie ? NAN : was_resting ? pcie_bytes_per_second(best_generation, lanes) : peak;
    gv_assessment_figure(gpu, "link_in_gb_per_s",
                         gv_assessment_number(gpu, "link", "in_bytes_per_second") / 1e9,
                         peak / 1e9);
    gv_assessment_figure(gpu, "link_out_gb_per_s",
                         gv_assessment_number(gpu, "link", "out_bytes_per_second") / 1e9,
                         peak / 1e9);
    if (!is_pcie || gpu->shared)
        return;

    judge_width(gpu, lanes);
    bool on_battery = gv_device_flag(&gpu->claims, GV_PROP_ON_BATTERY);
    if (generation < best_generation && !was_resting && !on_battery &&
        !gv_assessment_is_mining_card(gpu))
        gv_finding_fix(
            gv_assessment_degraded(gpu, "link-generation",
                                   "its link runs at PCIe %.0f under load, though card and "
                                   "slot support %.0f",
                                   generation, best_generation),
            "# take out any riser; check the slot's speed in the BIOS");
    if (slower_rate < slow_link_share * peak && !on_battery)
        gv_finding_evidence(
            gv_assessment_degraded(gpu, "link-slow", "copies to or from the host are slow"),
            "%s GB/s is %.0f%% of PCIe %.0f x%.0f; other users of the host, a narrower link "
            "further up or encryption can do this",
            gv_format_number(slower_rate / 1e9).text, 100 * slower_rate / peak, generation, lanes);
}

/* Boards may put two or four GPUs behind one link to the host, so this is no fault. */
static void judge_sharing(gv_gpu_assessment *gpu)
{
    const double alone = gv_assessment_number(gpu, "link", "in_bytes_per_second");
    const double together = gv_assessment_number(gpu, "host_at_once", "in_bytes_per_second");
    if (together < shared_link_share * alone)
        gv_finding_evidence(
            gv_assessment_note(gpu, "link-shared", "it shares its way to the host with other GPUs"),
            "%s GB/s alone, and %s GB/s when all copy at once", gv_format_number(alone / 1e9).text,
            gv_format_number(together / 1e9).text);
}

static void judge_round_trip(gv_gpu_assessment *gpu, const json_t *trip, const char *when)
{
    const double wrong = gv_json_get_number(trip, "wrong_words");
    const char *failure = gv_json_get_text_or(trip, "failure", NULL);
    if (wrong > 0) {
        gv_finding_fix(gv_assessment_faulty(gpu, "link-corrupt",
                                            "data sent to it and back%s came home with %.0f wrong "
                                            "word%s",
                                            when, wrong, gv_plural(wrong)),
                       "# reseat it, take out any riser, and test the host's memory");
    } else if (failure) {
        gv_finding *finding = gv_assessment_add(gpu, GV_SEVERITY_WARNING, "test-failed",
                                                "a copy to the host and back failed%s", when);
        gv_finding_set_action(finding, GV_ACTION_RETEST);
        gv_finding_evidence(finding, "%s", failure);
        gv_assessment_set_health(gpu, GV_HEALTH_INCONCLUSIVE);
        gpu->left_open = true;
    }
}

/* Only the first that went wrong is named. Bad memory spoils every copy through it, and has been
 * named already. */
static void judge_round_trips(gv_gpu_assessment *gpu)
{
    static const struct {
        const char *probe, *when;
    } trips[] = {{"link", ""},
                 {"host_at_once", " while all GPUs copied"},
                 {"traffic", " during the burn-in"}};
    if (gv_has_bad_memory(gpu))
        return;
    for (size_t i = 0; i < GV_COUNT(trips); i++) {
        const json_t *trip = gv_assessment_measured(gpu, trips[i].probe);
        const bool went_wrong =
            gv_json_get_number(trip, "wrong_words") > 0 || json_object_get(trip, "failure");
        if (went_wrong && !json_object_get(trip, "to")) {
            judge_round_trip(gpu, trip, trips[i].when);
            return;
        }
    }
}

static void judge_launches(gv_gpu_assessment *gpu)
{
    double seconds = gv_assessment_number(gpu, "launch", "seconds");
    gv_assessment_figure(gpu, "launch_us", 1e6 * seconds, 1e6 * usual_launch_seconds);
    if (seconds > slow_launch_seconds)
        gv_assessment_note(gpu, "link-latency",
                           "a launch takes %s, so the GPU may be shared or remote",
                           gv_format_seconds(seconds).text);
}

void gv_rule_link(gv_gpu_assessment *gpu)
{
    judge_round_trips(gpu);
    judge_pcie(gpu, fmin(gv_assessment_number(gpu, "link", "in_bytes_per_second"),
                         gv_assessment_number(gpu, "link", "out_bytes_per_second")));
    judge_sharing(gpu);
    judge_launches(gpu);
}
