/* A report is one JSON object: "schema", "command", "findings" and the command's own keys.
 * Every screen is drawn from it, so a saved report shows exactly what the live run showed. */
#ifndef GV_REPORT_REPORT_H
#define GV_REPORT_REPORT_H

#include "base/findings.h"

json_t *gv_report_new(const char *command);

/* Keeps findings of that id on show, as notes marked "waived". */
void gv_report_waive(json_t *report, const char *id);

/* The worst severity among the findings; a note if there are none. */
gv_severity gv_report_severity(const json_t *report);

/* Something that was asked for could not be judged: exit status 3, unless there is an error. */
void gv_report_set_inconclusive(json_t *report);
bool gv_report_is_inconclusive(const json_t *report);

/* A count of a device's measured["burn"], such as "wrong_results", with its units' added. */
double gv_burn_total(const json_t *burn, const char *key);

/* Its memory's errors and its burn-in's wrong results. A wrong copy may be another GPU's doing. */
double gv_burn_errors(const json_t *device);

#endif
