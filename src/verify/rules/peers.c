/* Copies between GPUs: wrong, refused or slow. docs/links.md gives the reason for each limit. */
#include "base/units.h"
#include "catalog/nvlink.h"
#include "verify/rules/peer_blame.h"
#include "verify/rules/rules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of what the pair's links can carry. Sound ones reach 80 to 95% alone, and less under others. */
static const double slow_share = 0.65, slow_ring_share = 0.5;

/* Under the same copy between siblings. */
static const double warning_gap = 0.10, error_gap = 0.20, ring_gap = 0.25;

/* Of the slower end's rate to the host. Across sockets a sound machine may reach only a third. */
static const double slow_pcie_share = 0.1;

/* The start of a smaller copy takes too much of its time. */
static const double fewest_judged_bytes = 64 * GV_MIB;

static const char alone[] = "bytes_per_second", both_ways[] = "both_ways_bytes_per_second";

typedef struct machine {
    gv_gpu_assessment *gpus;
    size_t gpu_count;
    gv_peer_copy *copies;
    size_t count;
} machine;

static double number_of(const gv_peer_copy *copy, const char *key)
{
    return gv_json_get_number(copy->record, key);
}

static bool is_over_nvlink(const gv_peer_copy *copy)
{
    return number_of(copy, "nvlinks") > 0;
}

static bool is_of(const gv_peer_copy *copy, const char *probe)
{
    return strcmp(copy->probe, probe) == 0;
}

/* NaN over PCIe. */
static double wire_rate(const gv_peer_copy *copy)
{
    const int cc = (int)gv_device_integer(&copy->from->claims, GV_PROP_CC, 0);
    return is_over_nvlink(copy) ? number_of(copy, "nvlinks") * gv_nvlink_bytes_per_second(cc) : NAN;
}

static double judged_rate(const gv_peer_copy *copy, const char *key)
{
    const bool counts =
        number_of(copy, "bytes") >= fewest_judged_bytes && !copy->from->shared && !copy->to->shared;
    return counts ? number_of(copy, key) : NAN;
}

static double rate_per_link(const gv_peer_copy *copy, const char *key)
{
    return is_over_nvlink(copy) ? judged_rate(copy, key) / number_of(copy, "nvlinks") : NAN;
}

static double best_of_sender(const machine *all, const gv_gpu_assessment *sender, const char *probe,
                             const char *key)
{
    double best = NAN;
    for (const gv_peer_copy *copy = all->copies; copy < all->copies + all->count; copy++) {
        if (copy->from == sender && is_of(copy, probe))
            best = fmax(best, rate_per_link(copy, key));
    }
    return best;
}

/* One slow GPU of three slows four of the six copies, so their median would be slow too. This is
 * the second best of the siblings' best copies, or the better of two. */
static double siblings_rate(const machine *all, const gv_peer_copy *copy, const char *key)
{
    double best = NAN, second = NAN;
    size_t senders = 0;
    for (const gv_gpu_assessment *gpu = all->gpus; gpu < all->gpus + all->gpu_count; gpu++) {
        const double rate = best_of_sender(all, gpu, copy->probe, key);
        if (isnan(rate) || strcmp(gv_assessment_name(gpu), gv_assessment_name(copy->from)) != 0)
            continue;
        second = senders++ > 0 ? fmax(second, fmin(best, rate)) : NAN;
        best = fmax(best, rate);
    }
    return number_of(copy, "nvlinks") * (senders > 2 ? second : best);
}

static double gap_to_siblings(const machine *all, const gv_peer_copy *copy, const char *key)
{
    return 1 - judged_rate(copy, key) / siblings_rate(all, copy, key);
}

static double host_rate(const gv_peer_copy *copy)
{
    return fmin(gv_assessment_number(copy->from, "link", "out_bytes_per_second"),
                gv_assessment_number(copy->to, "link", "in_bytes_per_second"));
}

static gv_severity how_slow(const machine *all, const gv_peer_copy *copy)
{
    const double rate = judged_rate(copy, alone), gap = gap_to_siblings(all, copy, alone);
    bool is_slow = false;
    if (!is_over_nvlink(copy))
        is_slow = is_of(copy, "peers") && rate < slow_pcie_share * host_rate(copy);
    else if (is_of(copy, "ring"))
        is_slow = gap >= ring_gap || rate < slow_ring_share * wire_rate(copy);
    else if (gap >= error_gap && gap_to_siblings(all, copy, both_ways) >= error_gap)
        return GV_SEVERITY_ERROR;
    else
        is_slow = gap >= warning_gap || rate < slow_share * wire_rate(copy);
    return is_slow ? GV_SEVERITY_WARNING : GV_SEVERITY_NOTE;
}

/* Such an end spoils every copy through it, and has been named already. */
static bool spoils_data(const gv_gpu_assessment *gpu)
{
    return gv_has_bad_memory(gpu) || gv_assessment_number(gpu, "link", "wrong_words") > 0 ||
           gv_assessment_number(gpu, "host_at_once", "wrong_words") > 0;
}

static gv_severity how_wrong(const machine *all, const gv_peer_copy *copy)
{
    (void)all;
    const bool is_news = !spoils_data(copy->from) && !spoils_data(copy->to);
    return is_news && number_of(copy, "wrong_words") > 0 ? GV_SEVERITY_ERROR : GV_SEVERITY_NOTE;
}

static gv_severity how_refused(const machine *all, const gv_peer_copy *copy)
{
    (void)all;
    const bool ended_the_test = gv_json_get_bool(copy->record, "unfinished") &&
                                gv_assessment_measured(copy->from, "failure");
    return ended_the_test || json_object_get(copy->record, "failure") ? GV_SEVERITY_WARNING
                                                                      : GV_SEVERITY_NOTE;
}

static void show_damage(const machine *all, const gv_peer_copy *copy, gv_finding *finding)
{
    (void)all;
    gv_finding_damage(finding, copy->record);
}

static void show_refusal(const machine *all, const gv_peer_copy *copy, gv_finding *finding)
{
    gv_finding_evidence(
        finding, "%s",
        gv_json_get_text_or(copy->record, "failure", "the driver hung or crashed in it"));
    for (size_t i = 0; i < all->count; i++)
        all->copies[i].from->left_open |= all->copies[i].trouble > GV_SEVERITY_NOTE;
}

static gv_label in_gb(double bytes_per_second)
{
    return gv_format_number(bytes_per_second / 1e9);
}

static void show_rate(const machine *all, const gv_peer_copy *copy, gv_finding *finding)
{
    const gv_label rate = in_gb(number_of(copy, alone));
    const double links = number_of(copy, "nvlinks");
    if (!is_over_nvlink(copy))
        gv_finding_evidence(finding, "%s GB/s, against %s GB/s to the host", rate.text,
                            in_gb(host_rate(copy)).text);
    else if (gap_to_siblings(all, copy, alone) >= warning_gap)
        gv_finding_evidence(finding, "%s GB/s, against %s GB/s for its siblings", rate.text,
                            in_gb(siblings_rate(all, copy, alone)).text);
    else
        gv_finding_evidence(finding, "%s GB/s, where %.0f NVLink%s can carry %s GB/s", rate.text,
                            links, gv_plural(links), in_gb(wire_rate(copy)).text);
}

typedef struct trouble {
    const char *id, *words;
    gv_severity (*weigh)(const machine *all, const gv_peer_copy *copy);
    void (*show)(const machine *all, const gv_peer_copy *copy, gv_finding *finding);
    gv_health if_warning;
    gv_action if_error; /* over NVLink; over PCIe the cause is a setting */
} trouble;

/* clang-format off */
static const trouble troubles[] = {
    {.id = "link-peer-corrupt", "arrive wrong", how_wrong, show_damage, .if_error = GV_ACTION_REPLACE},
    {.id = "link-peer-failed", "fail", how_refused, show_refusal, .if_warning = GV_HEALTH_INCONCLUSIVE},
    {.id = "link-peer-slow", "are slow", how_slow, show_rate, GV_HEALTH_DEGRADED, GV_ACTION_RESET},
};
/* clang-format on */

static gv_finding *accuse(const machine *all, const trouble *kind, const gv_blame *blame)
{
    const gv_severity severity = blame->worst->trouble;
    const char *route = is_over_nvlink(blame->worst) ? "NVLink" : "PCIe";
    const gv_health health = severity == GV_SEVERITY_ERROR ? GV_HEALTH_FAULTY : kind->if_warning;
    if (!blame->gpu) {
        for (size_t i = 0; i < all->count; i++) {
            if (all->copies[i].trouble > GV_SEVERITY_NOTE)
                gv_assessment_set_health(all->copies[i].from, GV_MIN(health, GV_HEALTH_DEGRADED));
        }
        return gv_findings_add(all->gpus->findings, severity, kind->id,
                               "copies over %s %s between %zu pairs of GPUs", route, kind->words,
                               blame->pairs);
    }
    gv_assessment_set_health(blame->gpu, health);
    if (blame->other)
        return gv_assessment_add(blame->gpu, severity, kind->id, "its copies to GPU %d over %s %s",
                                 blame->other->index, route, kind->words);
    return gv_assessment_add(blame->gpu, severity, kind->id,
                             "its copies with %zu other GPUs over %s %s", blame->pairs, route,
                             kind->words);
}

static void report_blame(const machine *all, const trouble *kind, const gv_blame *blame)
{
    const gv_peer_copy *worst = blame->worst;
    gv_finding *finding = accuse(all, kind, blame);
    gv_finding_evidence(finding, "%sGPU %d %s GPU %d%s", blame->pairs > 1 ? "such as " : "",
                        worst->from->index, is_of(worst, "traffic") ? "to and from" : "to",
                        worst->to->index,
                        is_of(worst, "ring")      ? ", with all GPUs copying"
                        : is_of(worst, "traffic") ? ", during the burn-in"
                                                  : "");
    kind->show(all, worst, finding);
    if (blame->other)
        gv_finding_evidence(finding,
                            "only this pair, so either end or their link may be the cause");
    if (is_over_nvlink(worst)) {
        gv_finding_set_action(finding, worst->trouble == GV_SEVERITY_ERROR ? kind->if_error
                                                                           : GV_ACTION_RETEST);
        gv_finding_fix(finding, "nvidia-smi nvlink -e -i %s   # the errors of each link",
                       gv_assessment_selector(blame->gpu ? blame->gpu : worst->from).text);
    } else {
        gv_finding_set_action(finding, GV_ACTION_FIX);
        gv_finding_fix(finding, "# the usual cause is the IOMMU or ACS, not a card; until that is "
                                "mended:\nexport NCCL_P2P_DISABLE=1");
    }
}

/* NVLink and PCIe fail for different reasons, so each is blamed by itself. */
static void judge_copies(const machine *all)
{
    gv_blame blames[GV_MOST_BLAMED];
    for (const trouble *kind = troubles; kind < troubles + GV_COUNT(troubles); kind++) {
        for (size_t i = 0; i < all->count; i++)
            all->copies[i].trouble = kind->weigh(all, &all->copies[i]);
        const size_t blamed = gv_blame_copies(all->copies, all->count, blames);
        for (size_t i = 0; i < blamed; i++)
            report_blame(all, kind, &blames[i]);
    }
}

static void add_copy(machine *all, gv_peer_copy copy, bool over_nvlink)
{
    for (size_t i = 0; i < all->gpu_count; i++) {
        if (all->gpus[i].index == number_of(&copy, "to") && &all->gpus[i] != copy.from)
            copy.to = &all->gpus[i];
    }
    if (copy.to && is_over_nvlink(&copy) == over_nvlink)
        all->copies[all->count++] = copy;
}

static void gather(machine *all, bool over_nvlink)
{
    static const char *const probes_of_one_copy[] = {"ring", "traffic"};
    all->count = 0;
    for (gv_gpu_assessment *gpu = all->gpus; gpu < all->gpus + all->gpu_count; gpu++) {
        GV_JSON_EACH (record, gv_assessment_measured(gpu, "peers"))
            add_copy(all, (gv_peer_copy){gpu, .probe = "peers", record}, over_nvlink);
        for (size_t i = 0; i < GV_COUNT(probes_of_one_copy); i++) {
            const char *probe = probes_of_one_copy[i];
            const json_t *record = gv_assessment_measured(gpu, probe);
            add_copy(all, (gv_peer_copy){gpu, .probe = probe, record}, over_nvlink);
        }
    }
}

/* A GPU's fastest copy, which one bad peer does not pull down. */
static void set_figure(const machine *all, gv_gpu_assessment *gpu)
{
    const gv_peer_copy *fastest = NULL;
    for (const gv_peer_copy *copy = all->copies; copy < all->copies + all->count; copy++) {
        if (copy->from == gpu && is_of(copy, "peers") &&
            number_of(copy, alone) > (fastest ? number_of(fastest, alone) : 0))
            fastest = copy;
    }
    if (fastest)
        gv_assessment_figure(gpu, "peer_gb_per_s", number_of(fastest, alone) / 1e9,
                             wire_rate(fastest) / 1e9);
}

void gv_rule_peers(gv_gpu_assessment *gpus, size_t count)
{
    machine all = {.gpus = gpus, .gpu_count = count};
    size_t capacity = 0;
    if (count < 2)
        return;
    for (size_t i = 0; i < count; i++)
        capacity += json_array_size(gv_assessment_measured(&gpus[i], "peers")) + 2;
    all.copies = calloc(capacity, sizeof *all.copies);
    gpus->findings->failed |= !all.copies;
    for (int over_nvlink = 0; over_nvlink <= 1 && all.copies; over_nvlink++) {
        gather(&all, over_nvlink);
        judge_copies(&all);
        for (size_t i = 0; i < count; i++)
            set_figure(&all, &gpus[i]);
    }
    free(all.copies);
}
