/* Upper-casing: a-z become A-Z and every other byte stays, so UTF-8 survives. */
#ifndef GPUVET_UPPER_H
#define GPUVET_UPPER_H

#include <gpuvet/backend.h>

/* Zero means the default in every field. */
typedef struct gv_upper_options {
    gv_backend backend;
    int device;  /* the CUDA ordinal */
    int threads; /* default: the physical cores that affinity and the CPU quota allow */
    gv_simd simd;
} gv_upper_options;

/* One thread at a time may use a plan; separate plans are independent. */
typedef struct gv_upper gv_upper;

GV_API gv_status gv_upper_create_sized(const gv_upper_options *options, size_t options_size,
                                       gv_upper **plan);

/* On failure *plan is NULL. */
static inline gv_status gv_upper_create(const gv_upper_options *options, gv_upper **plan)
{
    return gv_upper_create_sized(options, sizeof *options, plan);
}

/* Host memory, at any alignment. `out` is `in` itself or does not overlap it. */
GV_API gv_status gv_upper_run(gv_upper *plan, const void *in, size_t bytes, void *out);

/* Device memory of the primary context. Queues the work on `stream` and returns at once. */
GV_API gv_status gv_upper_run_device(gv_upper *plan, const void *in, size_t bytes, void *out,
                                     void *stream);

/* Accepts NULL. */
GV_API void gv_upper_destroy(gv_upper *plan);

#endif
