/* What the multiply-add kernels and their launcher share. */
#ifndef GV_VERIFY_MULTIPLY_ADD_KERNEL_H
#define GV_VERIFY_MULTIPLY_ADD_KERNEL_H

enum {
    GV_MULTIPLY_ADD_THREADS = 256,
    GV_MULTIPLY_ADD_LANES = 32, /* threads this far apart compute the same */
    GV_MULTIPLY_ADD_CHAINS = 8, /* independent ones in a thread, to hide the latency */
    GV_MULTIPLY_ADD_STEPS = 512 /* of each chain in a round */
};

/* x * x + this stays within [-2, 2] and is chaotic: every mantissa bit toggles, and one wrong bit
 * grows instead of being rounded away. */
#define GV_MULTIPLY_ADD_CONSTANT (-1.99f)

/* Chain c of lane l starts at seed + (l * CHAINS + c) * this. */
#define GV_MULTIPLY_ADD_SPACING 0x1p-8f

/* Where a block ran, and that SM's cycle counter before and after. */
typedef struct gv_block_span {
    unsigned first_sm, last_sm;
    unsigned long long start, end;
} gv_block_span;

typedef struct gv_multiply_add_arguments {
    unsigned long long spans;     /* a gv_block_span a block */
    unsigned long long checksums; /* an unsigned a thread: the bits of every chain's end, summed */
    unsigned rounds;
    float seed;
    float zero; /* which the compiler cannot know, so it must compute every round */
} gv_multiply_add_arguments;

#endif
