/* Seeded pseudo-random numbers (SplitMix64), the same on every machine. */
#ifndef GV_BASE_RANDOM_H
#define GV_BASE_RANDOM_H

#include <stdint.h>

typedef struct gv_random {
    uint64_t state;
} gv_random;

static inline uint64_t gv_random_next(gv_random *random)
{
    uint64_t z = random->state += 0x9E3779B97F4A7C15u;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
    return z ^ (z >> 31);
}

/* From `low` to `high`, both included. */
static inline uint64_t gv_random_between(gv_random *random, uint64_t low, uint64_t high)
{
    return low + gv_random_next(random) % (high - low + 1);
}

/* In [0, 1). */
static inline double gv_random_unit(gv_random *random)
{
    return (double)(gv_random_next(random) >> 11) * 0x1p-53;
}

#endif
