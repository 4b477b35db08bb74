/* The copies of a staged run without its kernel, as a contender for the sampler. */
#ifndef GV_OFFLOAD_LINK_TRIAL_H
#define GV_OFFLOAD_LINK_TRIAL_H

#include "driver/staging.h"

/* Either count may be 0, for one direction alone; otherwise they are equal. Without `out_bytes`,
 * `out` must still hold a byte for each 16 KiB of input. What arrives there means nothing. */
typedef struct gv_link_trial {
    gv_staging *staging;
    const void *in;
    size_t in_bytes;
    void *out;
    size_t out_bytes;
} gv_link_trial;

gv_status gv_link_trial_run(void *context, double *seconds);

#endif
