/* Any size: a block takes as many frames as fit its buffer and works on them together. */
#ifndef GV_WORKLOADS_STFT_GPU_BY_BLOCKS_H
#define GV_WORKLOADS_STFT_GPU_BY_BLOCKS_H

#include "workloads/stft/gpu/scalars.h"

#include "workloads/stft/fft/transform.h"

GV_INLINE void load_frames(const gv_stft_arguments *args, long long start, unsigned frames,
                           gv_complex *points)
{
    const gv_stft_recipe *recipe = &args->recipe;
    const float *window = GV_TABLE(float, recipe, recipe->window);
    const unsigned packed = recipe->turns ? 2 : 1;
    for (unsigned i = gv_thread(); i < frames * recipe->length.value; i += gv_threads()) {
        unsigned frame = quotient(i, recipe->length);
        unsigned sample = packed * (i - frame * recipe->length.value);
        long long at = start + (long long)frame * recipe->hop + sample;
        gv_complex point = complex_of(0, 0);
        if (sample < recipe->size) {
            point.re = window[sample] * padded_sample(args, at);
            if (packed == 2)
                point.im = window[sample + 1] * padded_sample(args, at + 1);
        }
        points[slot(i)] = point;
    }
    gv_sync_block();
}

/* With mels the levels go to `levels` first. */
GV_INLINE void store_frames(const gv_stft_recipe *recipe, const gv_complex *points, unsigned frames,
                            gv_divisor bins, float *levels, float *out)
{
    for (unsigned i = gv_thread(); i < frames * bins.value; i += gv_threads()) {
        unsigned frame = quotient(i, bins);
        gv_complex bin =
            transformed_bin(recipe, points, frame * recipe->length.value, i - frame * bins.value);
        if (recipe->scale == GV_SCALE_COMPLEX) {
            out[2 * i] = bin.re;
            out[2 * i + 1] = bin.im;
        } else if (recipe->mels) {
            levels[i] = level_of(bin, recipe->scale);
        } else {
            out[i] = finished(level_of(bin, recipe->scale), recipe->scale);
        }
    }
    gv_sync_block();
    if (recipe->mels)
        store_levels(recipe, levels, frames, gv_thread(), gv_threads(), out);
}

GV_INLINE void by_blocks(const gv_stft_arguments *args, gv_complex *points)
{
    const gv_stft_recipe *recipe = &args->recipe;
    const long long stride = (long long)gv_blocks() * args->block_frames;
    float *levels = (float *)(points + args->block_points);
    for (long long first = (long long)gv_block() * args->block_frames; first < args->frames;
         first += stride) {
        long long left = args->frames - first;
        unsigned frames = left < args->block_frames ? (unsigned)left : args->block_frames;
        load_frames(args, args->start + first * recipe->hop, frames, points);
        transform(NULL, recipe, points, frames * recipe->length.value);
        store_frames(recipe, points, frames, args->bins, levels,
                     GV_GLOBAL(float, args->out) + first * recipe->columns.value);
    }
}

#endif
