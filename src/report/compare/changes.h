/* The list of differences between two reports. */
#ifndef GV_REPORT_COMPARE_CHANGES_H
#define GV_REPORT_COMPARE_CHANGES_H

#include "base/findings.h"

typedef enum gv_change_kind { GV_CHANGE_OTHER, GV_CHANGE_BETTER, GV_CHANGE_WORSE } gv_change_kind;

typedef struct gv_changes {
    json_t *list;
    int64_t gpu;     /* that the next change is about, or GV_NO_DEVICE */
    size_t compared; /* facts and figures that both reports have */
    size_t worse;
} gv_changes;

json_t *gv_changes_add(gv_changes *changes, gv_change_kind kind, const char *what,
                       const char *before, const char *after);
void gv_change_set_figures(json_t *change, double before, double after);

/* For two reports of `crossover`, or two of `scaling`. */
void gv_changes_of_timings(gv_changes *changes, const json_t *before, const json_t *after);

#endif
