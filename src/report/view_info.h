/* The second screen of `info`. */
#ifndef GV_REPORT_VIEW_INFO_H
#define GV_REPORT_VIEW_INFO_H

#include "report/page.h"

/* Every property by its key, unknown ones too. */
void gv_view_info_all(gv_page *page, const json_t *report);

#endif
