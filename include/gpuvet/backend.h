/* Where a workload runs. */
#ifndef GPUVET_BACKEND_H
#define GPUVET_BACKEND_H

#include <gpuvet/status.h>

#include <stddef.h>

/* A plan never falls back: GV_BACKEND_CUDA without a usable GPU fails with GV_ERROR_NO_GPU. */
typedef enum gv_backend { GV_BACKEND_CPU = 0, GV_BACKEND_CUDA } gv_backend;

/* The widest instruction set that a CPU plan may use. Every one gives the same accuracy. */
typedef enum gv_simd {
    GV_SIMD_BEST = 0,
    GV_SIMD_PORTABLE, /* 128-bit vectors: SSE2 or NEON */
    GV_SIMD_AVX2,
    GV_SIMD_AVX512
} gv_simd;

#define GV_MAX_THREADS 4096

#endif
