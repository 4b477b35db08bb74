/* What the CPU side of every workload decides before it starts. */
#ifndef GV_WORKLOADS_SIMD_CHOOSE_H
#define GV_WORKLOADS_SIMD_CHOOSE_H

#include "base/common.h"

#include <gpuvet/backend.h>

/* NAME_avx512, NAME_avx2 or NAME_portable, for a set that gv_host_resolve_simd has accepted. */
#ifdef __x86_64__
#define GV_SIMD_CHOOSE(simd, name)                                                                 \
    ((simd) == GV_SIMD_AVX512 ? &name##_avx512                                                     \
     : (simd) == GV_SIMD_AVX2 ? &name##_avx2                                                       \
                              : &name##_portable)
#else
#define GV_SIMD_CHOOSE(simd, name) (&name##_portable)
#endif

/* An output this large will have left the cache before anyone reads it, so it goes past the cache,
 * which saves reading each line before it is overwritten. */
static inline bool gv_simd_should_stream(size_t output_bytes)
{
    return output_bytes > 16 * GV_MIB;
}

#endif
