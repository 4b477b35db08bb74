/* Tells one place that can fail from another, across runs and processes, and picks the victim.
 *   FAULT_FOLDER  gets the files "sites", "struck" and "wrongs"
 *   FAULT_SITE    the id of the site that fails; without it every site is listed in "sites" */
#ifndef TEST_HARDEN_SITE_H
#define TEST_HARDEN_SITE_H

#include "base/common.h"

/* True for the first call from the chosen site, in whichever process makes it. A site is a name,
 * a `detail` and the nearest callers. */
bool site_strikes(const char *name, uint64_t detail);

/* For a site that is its name and `detail` alone. True every time, in every process. */
bool site_is_chosen(const char *name, const char *detail);

bool site_has_struck(void);

/* Records what no run may do, even where nobody reads the standard streams. */
void site_wrong(const char *format, ...) GV_PRINTF(1, 2);

#endif
