#include "run/burn_progress.h"

#include "report/report.h"

#include <math.h>

static const double message_seconds = 30;

/* Behind the furthest GPU. They start some seconds apart, as each gets its memory. */
static const double stopped_seconds = 30;

static const struct {
    const char *path, *before, *after;
    double scale;
    double (*worst)(double, double);
} figures[] = {
    {"flop_per_second", "", " TFLOP/s", 1e-12, fmin},
    {"sensors/power_watts", "", " W", 1, fmin},
    {"clock_hz", "", " MHz", 1e-6, fmin},
    {"sensors/temperature_c", "", " C", 1, fmax},
    {"sensors/memory_temperature_c", "memory ", " C", 1, fmax},
};

static void describe(const json_t *devices, double done, gv_text *text)
{
    double errors = 0;
    /* First, since a narrow terminal cuts the line short. */
    GV_JSON_EACH (device, devices) {
        if (gv_json_get(device, "measured/failure") ||
            gv_json_get_number(device, "measured/burn/seconds") < done - stopped_seconds)
            gv_text_printf(text, "GPU %d stopped, ", gv_json_get_count(device, "index"));
    }
    for (size_t i = 0; i < GV_COUNT(figures); i++) {
        double worst = NAN;
        GV_JSON_EACH (device, devices)
            worst = figures[i].worst(
                worst,
                gv_json_get_number(gv_json_get(device, "measured/burn/latest"), figures[i].path));
        if (!isnan(worst))
            gv_text_printf(text, "%s%s%s, ", figures[i].before,
                           gv_format_number(figures[i].scale * worst).text, figures[i].after);
    }
    GV_JSON_EACH (device, devices)
        errors += gv_burn_errors(device) +
                  (double)gv_json_get_integer(device, "measured/traffic/wrong_words", 0);
    gv_text_printf(text, "%.0f error%s", errors, gv_plural(errors));
}

void gv_burn_progress_show(gv_burn_progress *progress, const gv_listener *listener,
                           const json_t *devices)
{
    double done = 0;
    gv_text text = {0};
    GV_JSON_EACH (device, devices)
        done = fmax(done, gv_json_get_number(device, "measured/burn/seconds"));
    if (!progress->has_begun) {
        /* The time left is reckoned from here. */
        gv_tell_done(listener);
        progress->has_begun = true;
        if (listener->progress && json_array_size(devices) > 1)
            gv_tell(listener, "burning in; each figure is that of the worst GPU");
    }
    describe(devices, done, &text);
    gv_tell_progress(listener, fmin(done / progress->seconds, 1), "%s", gv_text_string(&text));
    if (!listener->progress && done >= progress->told_at + message_seconds &&
        done < progress->seconds - 1) {
        progress->told_at += message_seconds;
        gv_tell(listener, "burning in, %s left: %s; Ctrl-C ends it with a report",
                gv_format_seconds(progress->seconds - progress->told_at).text,
                gv_text_string(&text));
    }
    gv_text_free(&text);
}
