/* vector.h for AVX2 with FMA. */
#ifndef GV_WORKLOADS_SIMD_AVX2_H
#define GV_WORKLOADS_SIMD_AVX2_H

#define GV_LANES 8
#include "workloads/simd/vector.h"

#include <immintrin.h>

/* Most shuffles work on each half alone, which leaves the middle quarters swapped. */
GV_INLINE gv_vector swap_middle_quarters(gv_vector x)
{
    return (gv_vector)_mm256_permute4x64_pd((__m256d)x, _MM_SHUFFLE(3, 1, 2, 0));
}

GV_INLINE gv_vector gv_evens(gv_vector low, gv_vector high)
{
    return swap_middle_quarters(_mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0)));
}

GV_INLINE gv_vector gv_odds(gv_vector low, gv_vector high)
{
    return swap_middle_quarters(_mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1)));
}

GV_INLINE gv_vector gv_reverse(gv_vector x)
{
    return _mm256_permutevar8x32_ps(x, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
}

GV_INLINE gv_vector gv_mirror(gv_vector low, gv_vector high)
{
    return _mm256_permutevar8x32_ps(_mm256_blend_ps(low, high, 1),
                                    _mm256_setr_epi32(0, 7, 6, 5, 4, 3, 2, 1));
}

/* Two rounds of unzipping transpose each 4 x 4 quarter; then two quarters change places. */
GV_INLINE void gv_transpose(gv_vector rows[GV_LANES])
{
    GV_UNROLL
    for (int bit = 1; bit <= 4; bit += bit) {
        GV_UNROLL
        for (int row = 0; row < GV_LANES; row++) {
            if (row & bit)
                continue;
            gv_vector low = rows[row], high = rows[row | bit];
            rows[row] = bit == 4 ? _mm256_permute2f128_ps(low, high, 0x20)
                                 : _mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
            rows[row | bit] = bit == 4 ? _mm256_permute2f128_ps(low, high, 0x31)
                                       : _mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
        }
    }
}

GV_INLINE gv_vector gv_sqrt(gv_vector x)
{
    return _mm256_sqrt_ps(x);
}

GV_INLINE void gv_stream(void *aligned, gv_vector vector)
{
    _mm256_stream_ps(aligned, vector);
}

GV_INLINE void gv_stream_end(void)
{
    _mm_sfence();
}

#endif
