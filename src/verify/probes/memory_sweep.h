/* Writes patterns to GPU memory and checks them there. */
#ifndef GV_VERIFY_MEMORY_SWEEP_H
#define GV_VERIFY_MEMORY_SWEEP_H

#include "base/json.h"
#include "driver/kernel.h"
#include "verify/probes/memory_sweep_kernel.h"

typedef struct gv_sweeper {
    gv_kernel kernel;
    gv_cu_pointer tally;
    unsigned blocks;
} gv_sweeper;

typedef struct gv_region {
    gv_cu_pointer memory;
    size_t bytes;  /* whole tiles, and at most 4 GiB */
    size_t offset; /* what the patterns and the failures call its first byte */
} gv_region;

/* What checks have found so far. Starts as {0}. */
typedef struct gv_damage {
    uint64_t checked_bytes, wrong_words, aliased_bytes;
    uint64_t wrong_bits; /* a mask over the 64-bit word */
    gv_wrong_word examples[GV_SWEEP_EXAMPLES];
    size_t example_count;
} gv_damage;

/* Follow it with gv_sweeper_close, whatever it returns. */
gv_status gv_sweeper_open(const gv_gpu *gpu, gv_sweeper *sweeper);
void gv_sweeper_close(gv_sweeper *sweeper);

/* Waits for the end. Fails if the kernel did not run. */
gv_status gv_sweep(const gv_sweeper *sweeper, gv_region region, gv_sweep_step step,
                   gv_damage *damage);

/* The two steps that test a copy. Data of one seed is wrong everywhere under another. */
gv_status gv_sweep_write_random(const gv_sweeper *sweeper, gv_region region, uint64_t seed);
gv_status gv_sweep_check_random(const gv_sweeper *sweeper, gv_region region, uint64_t seed,
                                gv_damage *damage);

/* Queues a launch that has nothing to do. */
gv_status gv_sweep_nothing(const gv_sweeper *sweeper);

/* Sets "checked_bytes" and "wrong_words" and, if there are any, "wrong_bits" and "failures". */
void gv_damage_write(const gv_damage *damage, json_t *record);

#endif
