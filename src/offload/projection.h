/* The time of a whole job, from that of a sample and that of an empty run. */
#ifndef GV_OFFLOAD_PROJECTION_H
#define GV_OFFLOAD_PROJECTION_H

#include "base/sampler.h"

/* `scale` is the job over the sample. The fixed time is paid once and the rest grows. */
gv_timing gv_project(gv_timing fixed, gv_timing sample, double scale);

#endif
