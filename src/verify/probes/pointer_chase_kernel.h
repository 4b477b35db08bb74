/* What pointer_chase.cu and its launcher share. */
#ifndef GV_VERIFY_POINTER_CHASE_KERNEL_H
#define GV_VERIFY_POINTER_CHASE_KERNEL_H

enum {
    GV_CHASE_LINE_BYTES = 128,
    GV_CHASE_WALKERS = 32, /* a warp each, in one block */
    GV_CHASE_THREADS = 32 * GV_CHASE_WALKERS
};

typedef struct gv_chase_result {
    unsigned long long cycles, hops;
} gv_chase_result;

typedef struct gv_chase_arguments {
    unsigned long long memory;
    unsigned long long results; /* one a walker */
    unsigned lines;             /* a multiple of the walkers */
    unsigned laps;              /* that are timed */
} gv_chase_arguments;

#endif
