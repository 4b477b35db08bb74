/* Two reports, an earlier and a later: what changed beyond noise. */
#ifndef GV_REPORT_COMPARE_PAIR_H
#define GV_REPORT_COMPARE_PAIR_H

#include "base/json.h"

/* Adds "changes", "compared" and the findings to `report`. Two reports that have nothing to
 * compare are GV_ERROR_INPUT. */
gv_status gv_pair_compare(const json_t *before, const json_t *after, json_t *report);

#endif
