/* Findings as blocks. One that several GPUs share stands once, with all of them. */
#include "base/findings.h"
#include "base/gpu_set.h"
#include "report/page/page.h"

#include <string.h>

/* Of a finding that more GPUs share, the rest of the evidence is in the JSON. */
enum { MOST_VERSIONS_SHOWN = 8 };

static int64_t device_of(const json_t *finding)
{
    return gv_json_get_integer(finding, "device", GV_NO_DEVICE);
}

/* An array of findings for each block, under any key, in the order of the report. */
static json_t *group_findings(const json_t *report)
{
    json_t *groups = json_object(), *finding;
    gv_text key = {0};
    size_t i;
    json_array_foreach (json_object_get(report, "findings"), i, finding) {
        gv_text_clear(&key);
        gv_text_printf(&key, "%zu %d %s %s", device_of(finding) == GV_NO_DEVICE ? i + 1 : 0,
                       gv_severity_of(finding), gv_json_get_text(finding, "id"),
                       gv_json_get_text(finding, "message"));
        json_array_append(gv_json_child_array(groups, gv_text_string(&key)), finding);
    }
    gv_text_free(&key);
    return groups;
}

/* A text that all share stands once. Else each GPU's own follows, under its name if `labelled`. */
static void merge(json_t *block, const json_t *group, const char *key, bool labelled)
{
    const char *first = gv_json_get_text(json_array_get(group, 0), key);
    const json_t *finding;
    gv_text merged = {0};
    bool alike = true;
    size_t i;
    json_array_foreach (group, i, finding)
        alike &= strcmp(gv_json_get_text(finding, key), first) == 0;
    for (i = 0; !alike && i < GV_MIN(json_array_size(group), MOST_VERSIONS_SHOWN); i++) {
        finding = json_array_get(group, i);
        if (!*gv_json_get_text(finding, key))
            continue;
        gv_text_add(&merged, merged.length > 0 ? "\n" : "");
        if (labelled)
            gv_text_printf(&merged, "GPU %lld: ", (long long)device_of(finding));
        gv_text_add(&merged, gv_json_get_text(finding, key));
    }
    gv_json_set_text(block, key, alike ? first : gv_text_string(&merged));
    gv_text_free(&merged);
}

static void add_group(gv_page *page, const json_t *group)
{
    static const gv_mark marks[] = {GV_MARK_NOTE, GV_MARK_WARN, GV_MARK_FAIL};
    const json_t *first = json_array_get(group, 0), *finding;
    json_t *block = gv_page_block(page, "finding");
    gv_gpu_set gpus = {0};
    gv_text text = {0};
    size_t i;
    json_array_foreach (group, i, finding)
        gv_gpu_set_add(&gpus, device_of(finding));
    if (gpus.count > 0) {
        gv_text_add_gpu_subject(&text, &gpus);
        gv_text_add(&text, ": ");
    }
    gv_text_printf(&text, "%s [%s%s]", gv_json_get_text(first, "message"),
                   gv_json_get_text_or(first, "id", "?"),
                   gv_json_get_bool(first, "waived") ? ", waived" : "");
    gv_json_set_text(block, "mark", gv_mark_name(marks[gv_severity_of(first)]));
    gv_json_set_text(block, "text", gv_text_string(&text));
    merge(block, group, "evidence", true);
    merge(block, group, "fix", false);
    gv_text_free(&text);
}

void gv_page_findings(gv_page *page, const json_t *report)
{
    json_t *groups = group_findings(report), *group;
    const char *key;
    json_object_foreach (groups, key, group)
        add_group(page, group);
    json_decref(groups);
}
