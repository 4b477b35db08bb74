/* A full arithmetic load whose every result is checked. One launch also shows which SMs exist and
 * how fast their clock runs. */
#ifndef GV_VERIFY_MULTIPLY_ADD_H
#define GV_VERIFY_MULTIPLY_ADD_H

#include "driver/kernel.h"
#include "verify/probes/multiply_add_kernel.h"

enum { GV_MAX_SM_IDS = 1024 };

typedef enum gv_precision { GV_FP32, GV_FP64 } gv_precision;

typedef struct gv_sm_record {
    bool seen, wrong;
    uint64_t start, end; /* of the last launch, in its own cycles */
} gv_sm_record;

typedef struct gv_multiply_add {
    gv_kernel kernel;
    gv_precision precision;
    unsigned blocks;
    gv_multiply_add_arguments arguments;
    gv_block_span *results; /* the host's copy: the spans, then the checksums */
    unsigned round_checksums[GV_MULTIPLY_ADD_LANES];

    /* Over all launches. */
    uint64_t checked_results, wrong_results;
    gv_sm_record sms[GV_MAX_SM_IDS];
} gv_multiply_add;

typedef struct gv_compute_sample {
    double seconds, flop_per_second, clock_hz;
} gv_compute_sample;

/* Follow it with gv_multiply_add_close, whatever it returns. */
gv_status gv_multiply_add_open(const gv_gpu *gpu, gv_precision precision, gv_multiply_add *load);
void gv_multiply_add_close(gv_multiply_add *load);

/* New inputs, and the host's answer for them. `seed` is in [0, 1). */
void gv_multiply_add_seed(gv_multiply_add *load, float seed);

/* One timed and checked launch. The next is sized to take `next_seconds`. */
gv_status gv_multiply_add_run(gv_multiply_add *load, double next_seconds,
                              gv_compute_sample *sample);

/* An untimed launch in two halves, for a caller that looks at the GPU while it works. */
gv_status gv_multiply_add_queue(gv_multiply_add *load);
gv_status gv_multiply_add_collect(gv_multiply_add *load);

#endif
