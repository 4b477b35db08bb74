/* Upper-casing on one CPU thread, built once for each instruction set. */
#ifndef GV_WORKLOADS_UPPER_CPU_H
#define GV_WORKLOADS_UPPER_CPU_H

#include "base/common.h"

/* With `stream` the output goes past the cache. */
typedef void gv_upper_loop(const unsigned char *in, size_t bytes, unsigned char *out, bool stream);

gv_upper_loop gv_upper_portable, gv_upper_avx2, gv_upper_avx512;

#endif
