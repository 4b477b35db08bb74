/* Picks the build of an inner loop for an instruction set. */
#ifndef GV_WORKLOADS_SIMD_CHOOSE_H
#define GV_WORKLOADS_SIMD_CHOOSE_H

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

#endif
