/* What a burn-in found, and how the GPU fared over its time. */
#include "report/page/chart.h"
#include "report/report.h"
#include "report/views/parts.h"

#include <math.h>

enum { TABLE_ROWS = 8 };

/* A curve without a title joins the chart before it. */
static const struct {
    const char *title, *unit, *heading, *path;
    double scale;
} curves[] = {
    {"Throughput under load", "TFLOP/s", "TFLOP/s", "flop_per_second", 1e-12},
    {"Clock under load", "MHz", "MHz", "clock_hz", 1e-6},
    {"Temperature under load", "C", "core C", "sensors/temperature_c", 1},
    {NULL, "C", "memory C", "sensors/memory_temperature_c", 1},
    {"Power under load", "W", "W", "sensors/power_watts", 1},
};

static double value_of(const json_t *sample, size_t curve)
{
    return curves[curve].scale * gv_json_get_number(sample, curves[curve].path);
}

static gv_label cell(double value)
{
    return isnan(value) ? (gv_label){"-"} : gv_format_number(value);
}

static void add_table(gv_page *page, const json_t *samples)
{
    const size_t count = json_array_size(samples), rows = GV_MIN(count, TABLE_ROWS);
    json_t *table = gv_page_table(page, "rrrrrr");
    gv_page_cell(table, "after");
    for (size_t i = 0; i < GV_COUNT(curves); i++)
        gv_page_cell(table, "%s", curves[i].heading);
    for (size_t row = 0; row < rows; row++) {
        const json_t *sample = json_array_get(samples, row * (count - 1) / GV_MAX(rows - 1, 1));
        gv_page_cell(table, "%s", gv_json_format_seconds(sample, "seconds").text);
        for (size_t i = 0; i < GV_COUNT(curves); i++)
            gv_page_cell(table, "%s", cell(value_of(sample, i)).text);
    }
}

static void add_charts(gv_page *page, const json_t *samples)
{
    json_t *chart = NULL;
    for (size_t i = 0; i < GV_COUNT(curves); i++) {
        if (curves[i].title) {
            chart =
                gv_chart_lines(page, curves[i].title, (gv_axis){"time", .unit = GV_UNIT_SECONDS},
                               (gv_axis){.title = curves[i].unit});
            gv_chart_html_only(chart);
        } else if (isnan(value_of(json_array_get(samples, 0), i))) {
            continue;
        }
        json_t *series = gv_chart_series(chart, curves[i].heading, GV_SERIES_MEASURED);
        GV_JSON_EACH (sample, samples)
            gv_chart_point(series, gv_json_get_number(sample, "seconds"), value_of(sample, i));
    }
}

static void add_cooling(gv_page *page, const json_t *device)
{
    const json_t *cooling = json_object_get(device, "cooling");
    const double margin = gv_json_get_number(cooling, "margin_c");
    gv_text text = {0};
    if (isnan(gv_json_get_number(cooling, "temperature_c")))
        return;
    gv_text_printf(&text, "%s C", gv_json_format_number(cooling, "temperature_c").text);
    if (!isnan(gv_json_get_number(cooling, "memory_temperature_c")))
        gv_text_printf(&text, " (memory %.0f C)",
                       gv_json_get_number(cooling, "memory_temperature_c"));
    if (!isnan(gv_json_get_number(device, "figures/burn_watts/share")))
        gv_text_printf(&text, " at %s of %s W",
                       gv_json_format_number(device, "figures/burn_watts/measured").text,
                       gv_json_format_number(device, "figures/burn_watts/expected").text);
    if (!isnan(margin))
        gv_text_printf(&text, ", %.0f C %s", fabs(margin),
                       margin < 0 ? "past where it slows down" : "from slowing down");
    if (!isnan(gv_json_get_number(cooling, "degrees_per_watt")))
        gv_text_printf(&text, "; %.3f C a watt above idle",
                       gv_json_get_number(cooling, "degrees_per_watt"));
    gv_page_field(page, "cooling", "%s", gv_text_string(&text));
    gv_text_free(&text);
}

/* Pulses leave the memory alone, and a short burn-in may end while it still fills it. */
static gv_string describe_memory(const json_t *burn)
{
    const double errors = gv_json_get_number(burn, "wrong_words");
    const gv_string count = gv_string_of("%.0f error%s", errors, gv_plural(errors));
    if (gv_json_get_number(burn, "checked_bytes") > 0)
        return gv_string_of("%s in %s read back", count.text,
                            gv_json_format_bytes(burn, "checked_bytes").text);
    return gv_string_of("%s in memory", errors > 0 ? count.text : "nothing checked");
}

void gv_page_burn(gv_page *page, const json_t *device)
{
    const json_t *burn = gv_json_get(device, "measured/burn"),
                 *samples = json_object_get(burn, "samples");
    if (!burn)
        return;
    gv_page_field(page, "burn-in", "%s of %s%s%s: %.0f wrong of %.0f results, %s",
                  gv_json_format_seconds(burn, "seconds").text,
                  gv_json_get_text_or(burn, "format", "fp32"),
                  gv_json_get_bool(burn, "pulse") ? " in pulses" : "",
                  gv_json_get_bool(burn, "complete") ? "" : ", cut short",
                  gv_burn_total(burn, "wrong_results"), gv_burn_total(burn, "checked_results"),
                  describe_memory(burn).text);
    add_cooling(page, device);
    if (json_array_size(samples) > 0) {
        add_table(page, samples);
        add_charts(page, samples);
    }
}

void gv_page_burn_summary(gv_page *page, const json_t *report)
{
    static const struct {
        const char *heading, *path;
    } columns[] = {{"TFLOP/s\nat first", "figures/burn_tflop_per_s/expected"},
                   {"TFLOP/s\nat last", "figures/burn_tflop_per_s/measured"},
                   {"W", "figures/burn_watts/measured"},
                   {"core\nC", "cooling/temperature_c"},
                   {"memory\nC", "cooling/memory_temperature_c"},
                   {"C a\nwatt", "cooling/degrees_per_watt"}};
    json_t *table = NULL;
    size_t shown = 0;
    GV_JSON_EACH (device, json_object_get(report, "devices")) {
        const json_t *burn = gv_json_get(device, "measured/burn");
        if (!burn)
            continue;
        if (!table) {
            /* Pulses have no steady figures. */
            const bool pulsed = gv_json_get_bool(burn, "pulse");
            shown = pulsed ? 0 : GV_COUNT(columns);
            gv_page_heading(page, "Burn-in%s", pulsed ? ", in pulses" : "");
            table = gv_page_table(page, pulsed ? "lrr" : "lrrrrrrrr");
            gv_page_cells(table, "GPU", "for", NULL);
            for (size_t i = 0; i < shown; i++)
                gv_page_cell(table, "%s", columns[i].heading);
            gv_page_cell(table, "errors");
        }
        gv_page_cell(table, "%s", gv_json_format_number(device, "index").text);
        gv_page_cell(table, "%s", gv_json_format_seconds(burn, "seconds").text);
        for (size_t i = 0; i < shown; i++)
            gv_page_cell(table, "%s", cell(gv_json_get_number(device, columns[i].path)).text);
        gv_page_cell(table, "%.0f", gv_burn_errors(device));
    }
}
