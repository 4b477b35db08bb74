/* Code that returns no status, such as a growing text or a folder's listing, notes here that it
 * went short of memory. A report with a hole in it could pass a bad card, so whatever leaves the
 * process is checked against these notes first. */
#ifndef GV_BASE_SHORTAGE_H
#define GV_BASE_SHORTAGE_H

#include "base/error.h"

void gv_shortage_note(void);

/* After a failed call whose other failures mean only that something is absent. */
void gv_shortage_note_errno(void);

/* Of every thread, since the process began. */
size_t gv_shortage_count(void);

/* GV_ERROR_MEMORY once there has been one. For a program; a library call compares counts. */
gv_status gv_shortage_check(void);

#endif
