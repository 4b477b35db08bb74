/* The status lines of one vetted GPU, which `verify` and `check` both show. */
#include "report/views/parts.h"

#include "base/findings.h"
#include "base/units.h"
#include "verify/rules/judge.h"

#include <math.h>
#include <string.h>

/* Under this, "99% of peak at the measured clock" would hide what the user loses. */
static const double low_clock_share = 0.9;

typedef struct line {
    const json_t *device, *measured, *findings;
    gv_text text;
} line;

static double measurement(const line *self, const char *probe, const char *key)
{
    return gv_json_get_number(json_object_get(self->measured, probe), key);
}

static double figure(const line *self, const char *name, const char *key)
{
    return gv_json_get_number(json_object_get(json_object_get(self->device, "figures"), name), key);
}

static const char *first_of(const line *self, const char *key)
{
    return json_string_value(json_array_get(json_object_get(self->device, key), 0));
}

static void add_chips(line *self)
{
    GV_JSON_EACH_AT (chip, i, json_object_get(self->device, "likely_chips")) {
        if (json_is_string(chip))
            gv_text_printf(&self->text, "%s%s", i ? " or " : ": ", json_string_value(chip));
    }
}

/* Each of these returns false if there is nothing to say. */
static bool describe_identity(line *self)
{
    static const struct {
        const char *identity, *words;
    } verdicts[] = {{"consistent", "consistent with its name"},
                    {"mismatch", "not what its name says"},
                    {"modified", "modified, with added memory"},
                    {"partition", "a slice of a GPU"}};
    const char *identity = gv_json_get_text(self->device, "identity"), *words = NULL;
    const char *chip = first_of(self, "likely_chips"), *model = first_of(self, "likely_models");
    for (size_t i = 0; i < GV_COUNT(verdicts); i++)
        words = strcmp(identity, verdicts[i].identity) == 0 ? verdicts[i].words : words;
    const char *detail = gv_json_get_text(self->device, "identity_detail");
    gv_text_add(&self->text, words ? words : "unknown");
    if (*detail)
        gv_text_printf(&self->text, ": %s", detail);
    else if (model && (!words || strcmp(identity, "mismatch") == 0))
        gv_text_printf(&self->text, ": most like %s%s%s", chip ? chip : "", chip ? ", " : "",
                       model);
    else
        add_chips(self);
    double counted = measurement(self, "fp32", "sms_counted");
    if (counted > 0)
        gv_text_printf(&self->text, ", %.0f SM%s counted", counted, gv_plural(counted));
    return words != NULL;
}

static void add_share(line *self, const char *name, const char *of_what)
{
    if (!isnan(figure(self, name, "share")))
        gv_text_printf(&self->text, ", %.0f%% of %s", 100 * figure(self, name, "share"), of_what);
}

static bool describe_memory(line *self)
{
    double tested = measurement(self, "memory", "tested_bytes");
    double wrong = gv_memory_errors(self->device);
    double rate = figure(self, "bandwidth_gb_per_s", "measured");
    if (tested > 0)
        gv_text_printf(&self->text, "%s checked, %.0f error%s%s", gv_format_bytes(tested).text,
                       wrong, gv_plural(wrong), rate > 0 ? "; " : "");
    if (rate > 0)
        gv_text_printf(&self->text, "%s GB/s", gv_format_number(rate).text);
    add_share(self, "bandwidth_gb_per_s", "peak");
    return gv_json_get_bool(self->measured, "memory/complete");
}

static bool describe_compute(line *self)
{
    double rate = figure(self, "fp32_tflop_per_s", "measured");
    if (!(rate > 0))
        return false;
    gv_text_printf(&self->text, "%s TFLOP/s fp32", gv_format_number(rate).text);
    const double mhz = figure(self, "clock_mhz", "measured"),
                 clock_share = figure(self, "clock_mhz", "share");
    const double share = figure(self, "fp32_tflop_per_s", "share");
    if (clock_share < low_clock_share && share > 0) {
        gv_text_printf(&self->text, ", %.0f%% of its peak: the clock is %.0f of %.0f MHz",
                       100 * share * clock_share, mhz, figure(self, "clock_mhz", "expected"));
    } else {
        add_share(self, "fp32_tflop_per_s", "peak");
        gv_text_printf(&self->text, " at the measured %.0f MHz", mhz);
    }
    return true;
}

static bool describe_tensor(line *self)
{
    const json_t *formats = json_object_get(self->measured, "tensor");
    const char *format = json_object_get(formats, "bf16") ? "bf16" : "fp16";
    const gv_string key = gv_string_of("tensor_%s_tflop_per_s", format);
    const json_t *record = json_object_get(formats, format);
    if (!(figure(self, key.text, "measured") > 0)) {
        if (json_object_get(record, "skipped"))
            gv_text_printf(&self->text, "skipped: %s", gv_json_get_text(record, "skipped"));
        return false;
    }
    gv_text_printf(&self->text, "%s TFLOP/s %s",
                   gv_format_number(figure(self, key.text, "measured")).text, format);
    if (figure(self, key.text, "rated") > 0)
        gv_text_printf(&self->text, " (rated %s)",
                       gv_format_number(figure(self, key.text, "rated")).text);
    add_share(self, key.text, "peak");
    gv_text_printf(&self->text, " at %.0f MHz", gv_json_get_number(record, "clock_hz") / 1e6);
    return true;
}

static bool describe_link(line *self)
{
    const json_t *sensors = gv_json_get(self->measured, "link/sensors");
    double in = figure(self, "link_in_gb_per_s", "measured");
    if (!(in > 0))
        return false;
    gv_text_printf(&self->text, "%s GB/s in, %s GB/s out", gv_format_number(in).text,
                   gv_format_number(figure(self, "link_out_gb_per_s", "measured")).text);
    add_share(self, "link_in_gb_per_s", "PCIe");
    if (!isnan(figure(self, "link_in_gb_per_s", "share")))
        gv_text_printf(&self->text, " %.0f x%.0f", gv_json_get_number(sensors, "pcie_generation"),
                       gv_json_get_number(sensors, "pcie_width"));
    return true;
}

/* Findings are sorted, so the first is the most serious. */
static const json_t *worst_finding(const line *self, const char *topic)
{
    GV_JSON_EACH (finding, self->findings) {
        if (gv_string_starts_with(gv_json_get_text(finding, "id"), topic))
            return finding;
    }
    return NULL;
}

static bool any_format_has(const line *self, const char *count)
{
    const char *format;
    const json_t *score;
    json_object_foreach (json_object_get(self->measured, "tensor"), format, score) {
        if (gv_json_get_number(score, count) > 0)
            return true;
    }
    return false;
}

/* Results that are wrong or in doubt are a finding of "compute", whichever unit gave them. */
static const json_t *worst_of_tensor_cores(const line *self)
{
    static const struct {
        const char *count, *id;
    } results[] = {{"wrong_results", "compute-wrong"},
                   {"undecided_results", "compute-unconfirmed"},
                   {"unconfirmed_results", "compute-unconfirmed"}};
    const json_t *own = worst_finding(self, "tensor");
    for (size_t i = 0; i < GV_COUNT(results); i++) {
        const json_t *finding = worst_finding(self, results[i].id);
        if (finding && any_format_has(self, results[i].count) &&
            gv_severity_of(finding) >= gv_severity_of(own))
            return finding;
    }
    return own;
}

static const char *why_untested(const line *self)
{
    if (gv_json_get_bool(self->measured, "too_old"))
        return "not tested: the chip is too old";
    if (gv_json_get_bool(self->measured, "busy"))
        return "not tested: the GPU is busy";
    return self->measured ? "not tested: the run ended early" : "not tested";
}

/* What the driver says, for where nothing was measured. */
static void add_readings(line *self, const char *topic)
{
    static const struct {
        const char *topic, *key, *before, *after;
    } readings[] = {
        {"memory", "ecc_uncorrected", "uncorrected ECC errors: ", ""},
        {"memory", "remapped_rows_uncorrectable", "failed rows: ", ""},
        {"memory", "memory_temperature_c", "", " C"},
        {"compute", "sm_clock_mhz", "", " MHz"},
        {"compute", "temperature_c", "", " C"},
        {"compute", "power_watts", "", " W"},
        {"compute", "power_limit_watts", "limit ", " W"},
        {"link", "pcie_replays", "PCIe replays: ", ""},
        {"link", "nvlink_active", "NVLinks up: ", ""},
    };
    const char *separator = "; ";
    for (size_t i = 0; i < GV_COUNT(readings); i++) {
        const double value = gv_json_get_number(self->device, readings[i].key);
        if (strcmp(readings[i].topic, topic) != 0 || isnan(value))
            continue;
        gv_text_printf(&self->text, "%s%s%.0f%s", separator, readings[i].before, value,
                       readings[i].after);
        separator = ", ";
    }
}

void gv_page_vetting_lines(gv_page *page, const json_t *report, const json_t *findings_by_device,
                           size_t index)
{
    static const struct {
        const char *name;
        bool (*describe)(line *self);
    } topics[] = {{"identity", describe_identity},
                  {"memory", describe_memory},
                  {"compute", describe_compute},
                  {"tensor", describe_tensor},
                  {"link", describe_link}};
    static const gv_mark marks[] = {GV_MARK_NOTE, GV_MARK_WARN, GV_MARK_FAIL};
    const json_t *device = json_array_get(json_object_get(report, "devices"), index);
    line self = {.device = device,
                 .measured = json_object_get(device, "measured"),
                 .findings = gv_findings_about(
                     findings_by_device, gv_json_get_integer(device, "index", (int64_t)index))};
    for (size_t i = 0; i < GV_COUNT(topics); i++) {
        const bool is_tensor = topics[i].describe == describe_tensor;
        const json_t *finding =
            is_tensor ? worst_of_tensor_cores(&self) : worst_finding(&self, topics[i].name);
        /* The other lines say why nothing was measured, and older reports have no such record. */
        if (is_tensor && !json_object_get(self.measured, "tensor"))
            continue;
        gv_text_clear(&self.text);
        gv_mark mark = topics[i].describe(&self) ? GV_MARK_OK : GV_MARK_SKIP;
        if (finding && (mark == GV_MARK_OK || gv_severity_of(finding) > GV_SEVERITY_NOTE))
            mark = marks[gv_severity_of(finding)];
        if (self.text.length == 0) {
            gv_text_add(&self.text, gv_json_get_text_or(finding, "message", why_untested(&self)));
            if (!self.measured && !finding)
                add_readings(&self, topics[i].name);
        }
        gv_page_status(page, mark, topics[i].name, "%s", gv_text_string(&self.text));
    }
    gv_text_free(&self.text);
}
