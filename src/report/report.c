#include "report/report.h"

#include "verify/rules/judge.h"

#include <math.h>
#include <string.h>
#include <time.h>

json_t *gv_report_new(const char *command)
{
    char created[32];
    struct tm utc;
    time_t now = time(NULL);
    strftime(created, sizeof created, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    return json_pack("{si ss ss ss s[]}", "schema", GV_REPORT_SCHEMA, "command", command,
                     "gpuvet_version", gv_version(), "created", created, "findings");
}

void gv_report_waive(json_t *report, const char *id)
{
    json_t *findings = json_incref(json_object_get(report, "findings"));
    json_object_set_new(report, "findings", json_array());
    GV_JSON_EACH (finding, findings) {
        if (gv_json_text_is(finding, "id", id)) {
            gv_json_set_text(finding, "severity", gv_severity_name(GV_SEVERITY_NOTE));
            gv_json_set_text(finding, "action", gv_action_name(GV_ACTION_NONE));
            gv_json_set_bool(finding, "waived", true);
        }
        gv_findings_insert(report, finding);
    }
    json_decref(findings);
}

gv_severity gv_report_severity(const json_t *report)
{
    gv_severity worst = GV_SEVERITY_NOTE;
    GV_JSON_EACH (finding, json_object_get(report, "findings"))
        worst = GV_MAX(worst, gv_severity_of(finding));
    return worst;
}

void gv_report_set_inconclusive(json_t *report)
{
    gv_json_set_bool(report, "inconclusive", true);
}

bool gv_report_is_inconclusive(const json_t *report)
{
    return gv_json_get_bool(report, "inconclusive");
}

double gv_burn_total(const json_t *burn, const char *key)
{
    static const char *const groups[] = {"units", "tensor"};
    double total = gv_json_get_number(burn, key);
    for (size_t i = 0; i < GV_COUNT(groups); i++) {
        const char *name;
        const json_t *score;
        json_object_foreach (json_object_get(burn, groups[i]), name, score)
            total += (double)gv_json_get_integer(score, key, 0);
    }
    return total;
}

double gv_burn_errors(const json_t *device)
{
    return gv_memory_errors(device) +
           fmax(gv_burn_total(gv_json_get(device, "measured/burn"), "wrong_results"), 0);
}
