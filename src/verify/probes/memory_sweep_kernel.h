/* What memory_sweep.cu and its launcher share. */
#ifndef GV_VERIFY_MEMORY_SWEEP_KERNEL_H
#define GV_VERIFY_MEMORY_SWEEP_KERNEL_H

enum {
    GV_SWEEP_THREADS = 256,
    GV_SWEEP_CELL_BYTES = 16,
    GV_SWEEP_CELLS_PER_THREAD = 4,
    GV_SWEEP_TILE_BYTES = GV_SWEEP_THREADS * GV_SWEEP_CELLS_PER_THREAD * GV_SWEEP_CELL_BYTES,
    GV_SWEEP_EXAMPLES = 8
};

typedef enum gv_pattern_kind {
    GV_PATTERN_NONE,
    GV_PATTERN_ADDRESS, /* each cell holds its own offset, and a hash of it */
    GV_PATTERN_SOLID,
    GV_PATTERN_RANDOM
} gv_pattern_kind;

typedef struct gv_pattern {
    gv_pattern_kind kind;
    unsigned long long seed;
    unsigned long long flip; /* every word is XORed with this */
} gv_pattern;

/* What happens to each cell: it is compared with one pattern, then overwritten with another. */
typedef struct gv_sweep_step {
    gv_pattern check, write;
    unsigned descending;
} gv_sweep_step;

typedef struct gv_wrong_word {
    unsigned long long offset, expected, found;
} gv_wrong_word;

/* Starts as zeros. */
typedef struct gv_sweep_tally {
    unsigned tiles; /* that were visited: the proof of work */
    unsigned wrong_words;
    unsigned aliased_cells; /* that hold, intact, what was written to another address */
    unsigned wrong_bits[2]; /* the low and high half of a mask */
    unsigned example_count; /* may pass GV_SWEEP_EXAMPLES */
    gv_wrong_word examples[GV_SWEEP_EXAMPLES];
} gv_sweep_tally;

typedef struct gv_sweep_arguments {
    unsigned long long memory, tally;
    unsigned long long offset; /* of `memory` within all that is being tested */
    unsigned tiles;
    gv_sweep_step step;
} gv_sweep_arguments;

#endif
