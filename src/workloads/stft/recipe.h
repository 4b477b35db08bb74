/* A recipe is all that the inner loops know of a plan: a few counts, and tables in one block of
 * memory that serves the CPU as it is and the GPU as a copy. Kernels include this file. */
#ifndef GV_WORKLOADS_STFT_RECIPE_H
#define GV_WORKLOADS_STFT_RECIPE_H

#include <gpuvet/stft.h>

/* A complex number in a table. */
typedef struct __attribute__((aligned(8))) gv_pair {
    float re, im;
} gv_pair;

/* Division by multiplication, exact while dividend x value < 2^40. */
typedef struct gv_divisor {
    unsigned long long reciprocal;
    unsigned value;
} gv_divisor;

enum { GV_DIVISOR_BITS = 40 };

static inline gv_divisor gv_divisor_of(size_t value)
{
    gv_divisor divisor = {(1ULL << GV_DIVISOR_BITS) / value + 1, (unsigned)value};
    return divisor;
}

/* One pass of the FFT: `radix`-point butterflies on points that lie `stride` apart. */
typedef struct gv_fft_pass {
    gv_divisor stride;
    gv_divisor span; /* radix x stride */
    unsigned radix;
    unsigned twiddles; /* gv_pair[radix][stride] */
} gv_fft_pass;

/* The bins under one mel triangle. */
typedef struct __attribute__((aligned(16))) gv_mel_band {
    unsigned first_bin, bins;
    unsigned first_weight;
} gv_mel_band;

typedef struct gv_stft_recipe {
    unsigned long long tables; /* the block's address */
    unsigned size, hop, mels;
    unsigned points;    /* complex ones a frame: even sizes pack two samples into each */
    gv_divisor length;  /* of the FFT that the passes compute */
    gv_divisor columns; /* floats a frame of output */
    unsigned pass_count;
    gv_scale scale;

    /* Offsets into the block; 0 if the table is absent. */
    unsigned window;  /* float[size], halved if `turns` are used */
    unsigned passes;  /* gv_fft_pass[pass_count] */
    unsigned order;   /* unsigned[]: where the passes leave point k */
    unsigned turns;   /* gv_pair[points + 1]: -i exp(-2 pi i k / size), to unpack even sizes */
    unsigned cross;   /* gv_pair[points / strands][strands]: see gv_stft_layout */
    unsigned chirp;   /* gv_pair[length], for Bluestein's algorithm */
    unsigned filter;  /* gv_pair[length]: the chirp's spectrum, in the order of the passes */
    unsigned bands;   /* gv_mel_band[mels] */
    unsigned weights; /* float[] */
} gv_stft_recipe;

#endif
