/* Did every unit of every SM compute what it should? */
#include "verify/rules/rules.h"

#include <stdlib.h>
#include <string.h>

enum { FAULTS_SHOWN = 3 };

typedef void score_rule(gv_gpu_assessment *gpu, const char *unit, const json_t *score);

static void each_in_group(gv_gpu_assessment *gpu, const json_t *group, const char *kind,
                          const char *when, score_rule *rule)
{
    const char *key;
    const json_t *score;
    json_object_foreach ((json_t *)group, key, score) {
        gv_string unit = gv_string_of("%s %s%s", key, kind, when);
        for (char *at = unit.text; (at = strchr(at, '_'));)
            *at = ' ';
        rule(gpu, unit.text, score);
    }
}

/* The single units come first, since they tell the most. */
static void each_score(gv_gpu_assessment *gpu, score_rule *rule)
{
    const json_t *burn = gv_assessment_measured(gpu, "burn");
    each_in_group(gpu, gv_assessment_measured(gpu, "units"), "unit", "", rule);
    each_in_group(gpu, gv_assessment_measured(gpu, "tensor"), "tensor cores", "", rule);
    rule(gpu, "fp32 load", gv_assessment_measured(gpu, "fp32"));
    rule(gpu, "fp64 load", gv_assessment_measured(gpu, "fp64"));
    each_in_group(gpu, json_object_get(burn, "units"), "unit", " when hot", rule);
    each_in_group(gpu, json_object_get(burn, "tensor"), "tensor cores", " when hot", rule);
    rule(gpu, gv_string_of("%s burn-in load", gv_json_get_text_or(burn, "format", "fp32")).text,
         burn);
}

/* An error in a sum carries upward, so the lowest bit is the one to suspect. */
static gv_string name_bits(const json_t *fault)
{
    const unsigned long bits = strtoul(gv_json_get_text(fault, "wrong_bits"), NULL, 16);
    if (bits == 0)
        return gv_string_of("%s", "");
    return bits & (bits - 1) ? gv_string_of(", bits 0x%08lx", bits)
                             : gv_string_of(", bit %d", __builtin_ctzl(bits));
}

static void judge_wrong(gv_gpu_assessment *gpu, const char *unit, const json_t *score)
{
    const json_t *sms = json_object_get(score, "wrong_sms");
    const size_t count = json_array_size(sms);
    gv_finding *finding = gv_assessment_finding(gpu, "compute-wrong");
    gv_text where = {0};
    if (!(gv_json_get_number(score, "wrong_results") > 0))
        return;
    if (!finding) {
        const gv_string whose =
            count == 1
                ? gv_string_of("SM %lld", (long long)json_integer_value(json_array_get(sms, 0)))
                : gv_string_of("%zu SMs", count);
        finding = gv_assessment_faulty(gpu, "compute-wrong", "it computes wrong results%s%s",
                                       count ? " on " : "", count ? whose.text : "");
        gv_finding_fix(
            finding,
            "# undo any overclock or undervolt and run again;\n# if it stays, return the card");
        if (gpu->judging->seed >= 0)
            gv_finding_fix(finding, "gpuvet verify --seed %lld   # the same inputs",
                           (long long)gpu->judging->seed);
    }
    for (size_t i = 0; i < GV_MIN(count, FAULTS_SHOWN); i++) {
        const json_t *fault = json_array_get(json_object_get(score, "faults"), i);
        gv_text_printf(&where, "%s SM %lld%s%s", i ? ";" : ", on",
                       (long long)json_integer_value(json_array_get(sms, i)), name_bits(fault).text,
                       !fault                               ? ""
                       : gv_json_get_bool(fault, "repeats") ? ", and it repeats"
                                                            : ", only once");
    }
    gv_finding_evidence(finding, "%s: %.0f of %.0f results wrong%s%s", unit,
                        gv_json_get_number(score, "wrong_results"),
                        gv_json_get_number(score, "checked_results"), gv_text_string(&where),
                        count > FAULTS_SHOWN ? "; and others" : "");
    gv_text_free(&where);
}

/* SMs that all agree are more likely to be right than gpuvet's model of a chip that it never met.
 */
static void judge_doubtful(gv_gpu_assessment *gpu, const char *unit, const json_t *score)
{
    const bool is_split = gv_json_get_number(score, "undecided_results") > 0;
    if (!is_split && !(gv_json_get_number(score, "unconfirmed_results") > 0))
        return;
    gv_finding *finding = gv_assessment_finding(gpu, "compute-unconfirmed");
    if (!finding) {
        finding = gv_assessment_note(gpu, "compute-unconfirmed",
                                     "some of its results could not be judged");
        gv_finding_set_action(finding, GV_ACTION_RETEST);
        gv_finding_fix(finding,
                       "# run again; if it stays, send gpuvet's maintainers the output of --json");
    }
    gv_finding_evidence(finding, "%s: %s", unit,
                        is_split ? "the SMs disagree, and no three of them form a majority"
                                 : "the SMs agree with one another but not with the host");
    gv_assessment_leave_open(gpu);
}

static void note_skipped(gv_gpu_assessment *gpu, const char *unit, const json_t *score)
{
    const char *reason = gv_json_get_text_or(score, "skipped", NULL);
    /* The tensor line says so when a chip simply has none. */
    if (!reason || gv_json_get_bool(score, "absent"))
        return;
    gv_finding *finding = gv_assessment_finding(gpu, "test-skipped");
    gv_finding_evidence(
        finding ? finding
                : gv_assessment_note(gpu, "test-skipped", "some of its units were not tested"),
        "%s: %s", unit, reason);
}

void gv_rule_results(gv_gpu_assessment *gpu)
{
    each_score(gpu, judge_wrong);
    if (!gv_assessment_finding(gpu, "compute-wrong"))
        each_score(gpu, judge_doubtful);
    each_score(gpu, note_skipped);
}
