/* Vectors of GV_LANES floats, in the compiler's own notation. Each instruction set's header sets
 * GV_LANES, includes this file and adds what the notation lacks. */
#ifndef GV_WORKLOADS_SIMD_VECTOR_H
#define GV_WORKLOADS_SIMD_VECTOR_H

#include "base/common.h"

#include <string.h>

/* Unrolled for a debugger or a sanitizer, the butterflies would take minutes to compile. */
#if defined(__SANITIZE_ADDRESS__) || !defined(__OPTIMIZE__)
#define GV_INLINE static inline
#define GV_UNROLL
#else
#define GV_INLINE static inline __attribute__((always_inline))
#define GV_UNROLL _Pragma("GCC unroll 64")
#endif

typedef float gv_vector __attribute__((vector_size(4 * GV_LANES), may_alias));
typedef int32_t gv_integers __attribute__((vector_size(4 * GV_LANES)));

enum { GV_CACHE_LINE = 64 };

GV_INLINE gv_vector gv_load(const void *unaligned)
{
    gv_vector vector;
    memcpy(&vector, unaligned, sizeof vector);
    return vector;
}

GV_INLINE void gv_store(void *unaligned, gv_vector vector)
{
    memcpy(unaligned, &vector, sizeof vector);
}

GV_INLINE gv_vector gv_splat(float value)
{
    return value - (gv_vector){0};
}

GV_INLINE gv_vector gv_select(gv_integers mask, gv_vector if_set, gv_vector otherwise)
{
    return (gv_vector)((mask & (gv_integers)if_set) | (~mask & (gv_integers)otherwise));
}

/* Of a positive normal number, to 2 ulp; infinity and NaN pass through. */
GV_INLINE gv_vector gv_log2(gv_vector x)
{
    const int32_t root_half = 0x3F3504F3;
    gv_integers exponent = ((gv_integers)x - root_half) >> 23;
    gv_vector mantissa = (gv_vector)((gv_integers)x - exponent * (1 << 23));

    /* log2(m) = 2 atanh(s) / ln 2, and |s| < 0.172 makes the series short. */
    gv_vector s = (mantissa - 1) / (mantissa + 1), t = s * s;
    gv_vector series = 2.88539008f + t * (0.961796694f + t * (0.577078016f + t * 0.4197f));
    gv_vector logarithm = __builtin_convertvector(exponent, gv_vector) + s * series;
    return gv_select(x < __builtin_inff(), logarithm, x);
}

/* Lanes 0, 2, 4... or 1, 3, 5... of `low` followed by those of `high`. */
GV_INLINE gv_vector gv_evens(gv_vector low, gv_vector high);
GV_INLINE gv_vector gv_odds(gv_vector low, gv_vector high);

GV_INLINE gv_vector gv_reverse(gv_vector x);

/* high[0], then low from its last lane down to lane 1. */
GV_INLINE gv_vector gv_mirror(gv_vector low, gv_vector high);

GV_INLINE void gv_transpose(gv_vector rows[GV_LANES]);
GV_INLINE gv_vector gv_sqrt(gv_vector x);

/* A store past the cache. Other threads see it after gv_stream_end. */
GV_INLINE void gv_stream(void *aligned, gv_vector vector);
GV_INLINE void gv_stream_end(void);

/* Each round moves one bit of the lane's number into the row's. */
GV_INLINE void gv_transpose_by_unzipping(gv_vector rows[GV_LANES])
{
    GV_UNROLL
    for (int round = 0; round < __builtin_ctz(GV_LANES); round++) {
        GV_UNROLL
        for (int row = 0; row < GV_LANES; row++) {
            if (row & 1 << round)
                continue;
            gv_vector low = rows[row], high = rows[row | 1 << round];
            rows[row] = gv_evens(low, high);
            rows[row | 1 << round] = gv_odds(low, high);
        }
    }
}

#endif
