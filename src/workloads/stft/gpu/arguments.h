/* What the spectrogram's kernels and their launcher share. */
#ifndef GV_WORKLOADS_STFT_GPU_ARGUMENTS_H
#define GV_WORKLOADS_STFT_GPU_ARGUMENTS_H

#include "workloads/stft/recipe.h"

typedef struct gv_stft_arguments {
    gv_stft_recipe recipe;
    unsigned long long samples, out;
    long long count, frames;
    long long start; /* of the first frame: negative with padding */
    gv_pad pad;
    unsigned block_frames;

    /* For by_blocks.h. A block's buffer holds its points and, with mels, their levels. */
    gv_divisor bins;
    unsigned block_points, block_bytes;
    unsigned long long scratch; /* the buffers, if they do not fit shared memory */
} gv_stft_arguments;

/* The sizes that have a kernel of their own, and how it lays a frame over a warp. */
#define GV_STFT_TUNED_SIZES(EACH) EACH(256) EACH(400) EACH(512) EACH(1024) EACH(2048) EACH(4096)
#define GV_STFT_STRANDS(size) ((size) == 256 ? 8 : (size) == 400 ? 10 : (size) <= 1024 ? 16 : 32)
#define GV_STFT_WARP_THREADS(size) ((size) == 4096 ? 64 : 128)

/* by_blocks.h shuffles each run of this many points, so its buffers hold whole runs. */
enum { GV_STFT_BANK_POINTS = 16, GV_STFT_MAX_BLOCK_THREADS = 1024 };

#endif
