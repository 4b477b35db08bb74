/* "Did you mean": the known name nearest to a mistyped one. */
#ifndef GV_BASE_NEAREST_H
#define GV_BASE_NEAREST_H

#include "base/common.h"

/* Start with {.typed = word}, offer every known name, then read `best`: NULL if none is near. */
typedef struct gv_nearest {
    const char *typed;
    const char *best;
    size_t distance;
} gv_nearest;

void gv_nearest_offer(gv_nearest *nearest, const char *name);

#endif
