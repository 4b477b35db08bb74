/* gpuvet's own JSON, also inside a post: in a fence, quoted, or with a log's prefix on each line.
 */
#include "device/text/readers.h"

#include "device/text/clean.h"

#include <string.h>

enum { MOST_TRIES = 8, MOST_FAULTS = 1000 };

/* The first object in the text that has a "schema". `error` is that of the try that got furthest.
 */
static json_t *find_report(const char *text, json_error_t *error)
{
    const char *at = text;
    for (int tries = 0; tries < MOST_TRIES && (at = strchr(at, '{')); tries++) {
        json_error_t latest;
        json_t *value = json_loads(at, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &latest);
        if (json_object_get(value, "schema"))
            return value;
        if (!value && latest.position > error->position)
            *error = latest;
        json_decref(value);
        at += strnlen(at, (size_t)GV_MAX(latest.position, 1));
    }
    return NULL;
}

static void strip_prefixes(const char *text, gv_text *out)
{
    const char *key = strstr(text, "\"schema\""), *start = key;
    while (key && start > text && start[-1] != '\n')
        start--;
    const char *brace = key ? memchr(start, '{', (size_t)(key - start)) : NULL;
    size_t words = key ? gv_prefix_words(gv_line_at(start), brace ? brace : key) : 0;
    for (gv_span line = gv_line_at(text);; line = gv_line_at(line.end + 1)) {
        gv_span rest = gv_skip_prefix(line, words);
        gv_text_append(out, rest.at, (size_t)(rest.end - rest.at));
        gv_text_add(out, "\n");
        if (!*line.end)
            return;
    }
}

static gv_status parse(const char *name, const char *text, json_t **report)
{
    json_error_t error = {.position = -1};
    gv_text cleaned = {0}, stripped = {0};
    if ((*report = find_report(text, &error)))
        return GV_OK;
    gv_clean(text, false, &cleaned);
    strip_prefixes(gv_text_string(&cleaned), &stripped);
    *report = find_report(gv_text_string(&stripped), &error);
    bool failed = cleaned.failed || stripped.failed;
    gv_text_free(&cleaned);
    gv_text_free(&stripped);
    if (failed)
        return gv_fail_memory();
    if (*report || error.position < 0)
        return GV_OK;
    if (json_error_code(&error) == json_error_premature_end_of_input)
        return gv_fail(GV_ERROR_INPUT, "the JSON in %s is cut short after %d lines", name,
                       error.line);
    return gv_fail(GV_ERROR_INPUT, "the JSON in %s is damaged in its line %d: %s", name, error.line,
                   error.text);
}

static json_t *recorded_faults(const json_t *report)
{
    json_t *faults = json_array(), *finding, *device;
    size_t i, k;
    json_array_foreach (json_object_get(report, "findings"), i, finding) {
        const bool counts =
            gv_severity_of(finding) > GV_SEVERITY_NOTE || gv_action_of(finding) == GV_ACTION_RETEST;
        if (!counts || json_array_size(faults) == MOST_FAULTS)
            continue;
        json_array_append(faults, finding);
        json_array_foreach (json_object_get(report, "devices"), k, device) {
            if (gv_json_get_number(device, "index") != gv_json_get_number(finding, "device"))
                continue;
            json_object_set(finding, "health", json_object_get(device, "health"));
            json_object_set(finding, "identity", json_object_get(device, "identity"));
        }
    }
    if (json_array_size(faults) > 0)
        return json_pack("{sO? sO* so}", "created", json_object_get(report, "created"),
                         "inconclusive", json_object_get(report, "inconclusive"), "findings",
                         faults);
    json_decref(faults);
    return NULL;
}

static gv_status read_devices(const char *name, const json_t *report, gv_inventory *inventory)
{
    const json_t *source = json_object_get(report, "source");
    double schema = gv_json_get_number(report, "schema");
    if (!(schema >= 1))
        return gv_fail(GV_ERROR_INPUT,
                       "%s is not gpuvet's JSON: its \"schema\" is no version number", name);
    if (schema > GV_REPORT_SCHEMA)
        return gv_fail(GV_ERROR_INPUT, "%s has schema %g, which takes a newer gpuvet than %s", name,
                       schema, gv_version());
    inventory->format = "json";
    inventory->recorded = recorded_faults(report);
    GV_JSON_EACH_AT (object, i, json_object_get(report, "devices")) {
        gv_device *device;
        if (!json_is_object(object))
            return gv_fail(GV_ERROR_INPUT, "in %s, devices[%zu] is not an object", name, i);
        GV_TRY(gv_inventory_add(inventory, &device));
        gv_device_from_json(object, device, &inventory->findings);
    }
    if (gv_json_get_bool(source, "failed_run")) {
        int64_t code = gv_json_get_integer(source, "error_code", 0);
        gv_record_failure(inventory, code > 0 && code < INT32_MAX ? (int)code : 0);
    } else if (inventory->count == 0) {
        return gv_fail(GV_ERROR_INPUT, "%s is a report without any GPU", name);
    }
    return GV_OK;
}

gv_status gv_read_report(const char *name, const char *text, gv_inventory *inventory, bool *found)
{
    json_t *report = NULL;
    *found = false;
    if (!strstr(text, "schema") || !strchr(text, '{'))
        return GV_OK;
    gv_status status = parse(name, text, &report);
    *found = report != NULL;
    if (status == GV_OK && report)
        status = read_devices(name, report, inventory);
    json_decref(report);
    return status;
}
