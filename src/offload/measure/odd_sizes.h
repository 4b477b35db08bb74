/* A sweep doubles the size, so it never meets the bugs of a last, partial block. */
#ifndef GV_OFFLOAD_MEASURE_ODD_SIZES_H
#define GV_OFFLOAD_MEASURE_ODD_SIZES_H

#include "offload/measure/workload.h"

/* The smallest size to try after `previous`, which starts at 0; 0 if none is left. */
size_t gv_odd_size_after(const gv_workload *workload, size_t previous, size_t largest);

/* Holds all CPU threads, and the GPU unless that is NULL, against one thread. A difference, or a
 * write past the output's end, is GV_ERROR_INPUT. */
gv_status gv_odd_size_check(const gv_workload *workload, const gv_gpu *gpu, size_t size);

/* For a step that runs none of the plug-in's code: a failure of the driver there is no fault of the
 * plug-in, and becomes GV_ERROR_NO_GPU. */
gv_status gv_odd_size_excuse(gv_status status);

#endif
