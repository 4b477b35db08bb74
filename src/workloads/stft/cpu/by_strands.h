/* One frame across all lanes, for sizes whose tile of frames would not fit the first cache. Lane l
 * holds the strand of points l, l + GV_LANES...; the strands are transformed side by side, and one
 * transposed butterfly joins them. */
#ifndef GV_WORKLOADS_STFT_CPU_BY_STRANDS_H
#define GV_WORKLOADS_STFT_CPU_BY_STRANDS_H

#include "workloads/stft/cpu/kernel.h"
#include "workloads/stft/cpu/vectors.h"

enum { BATCH = GV_STFT_STRAND_UNIT };

GV_INLINE void deal_strands(conveyor *belt, const gv_stft_recipe *recipe, const float *samples,
                            gv_complex *strands)
{
    const gv_vector *window = GV_TABLE(gv_vector, recipe, recipe->window);
    const gv_complex *end = strands + recipe->length.value;
    for (; strands < end; conveyor_advance(belt, BATCH)) {
        GV_UNROLL
        for (size_t i = 0; i < BATCH; i++, samples += 2 * GV_LANES, window += 2) {
            gv_vector low = gv_load(samples) * window[0];
            gv_vector high = gv_load(samples + GV_LANES) * window[1];
            *strands++ = complex_of(gv_evens(low, high), gv_odds(low, high));
        }
    }
}

/* Leaves the frame's transform in natural order, GV_LANES points to each element. */
GV_INLINE void join_strands(conveyor *belt, const gv_stft_recipe *recipe, const gv_complex *strands,
                            gv_complex *joined)
{
    const unsigned *order = GV_TABLE(unsigned, recipe, recipe->order);
    const gv_complex *cross = GV_TABLE(gv_complex, recipe, recipe->cross);
    const size_t blocks = recipe->length.value / GV_LANES;
    for (size_t block = 0; block < blocks; block++, order += GV_LANES, cross += GV_LANES) {
        gv_vector re[GV_LANES], im[GV_LANES];
        gv_complex x[GV_LANES];
        GV_UNROLL
        for (size_t i = 0; i < GV_LANES; i++) {
            gv_complex point = multiply(strands[order[i]], cross[i]);
            re[i] = point.re;
            im[i] = point.im;
        }
        gv_transpose(re);
        gv_transpose(im);
        GV_UNROLL
        for (size_t strand = 0; strand < GV_LANES; strand++)
            x[strand] = complex_of(re[strand], im[strand]);
        GV_DFT(GV_LANES)(x);
        GV_UNROLL
        for (size_t k = 0; k < GV_LANES; k++)
            joined[block + k * blocks] = x[k];
        if ((block + 1) % (BATCH / GV_LANES) == 0)
            conveyor_advance(belt, BATCH);
    }
    joined[recipe->length.value] = joined[0];
}

GV_INLINE void unpack_row(const gv_stft_recipe *recipe, const gv_complex *joined, gv_scale scale,
                          float *row)
{
    const gv_complex *turns = GV_TABLE(gv_complex, recipe, recipe->turns);
    const size_t length = recipe->length.value;

    /* Only the first lane of this store stays. */
    gv_store(row + length / 2 * GV_LANES,
             finished(level_of(unpack_middle(joined[length / 2]), scale), scale));
    for (size_t low = 0, high = length - 1; low < high; low++, high--) {
        gv_complex low_bins = joined[low];
        gv_complex high_bins = complex_of(gv_mirror(joined[high].re, joined[high + 1].re),
                                          gv_mirror(joined[high].im, joined[high + 1].im));
        unpack(&low_bins, &high_bins, turns[low]);
        gv_store(row + low * GV_LANES, finished(level_of(low_bins, scale), scale));
        gv_store(row + high * GV_LANES + 1,
                 gv_reverse(finished(level_of(high_bins, scale), scale)));
    }
}

static void by_strands(const gv_stft_recipe *recipe, gv_stft_scratch scratch, gv_stft_piece piece)
{
    /* Far enough ahead to hide the latency of memory. */
    const size_t lead_bytes = 2048, hop_bytes = recipe->hop * sizeof(float);
    const gv_divisor work = gv_divisor_of((size_t)recipe->length.value * (recipe->pass_count + 2));
    conveyor belt = conveyor_start(scratch.stage, piece.out, piece.stream);
    for (size_t frame = 0; frame < piece.frames; frame++) {
        const float *samples = piece.samples + frame * recipe->hop;
        if (recipe->hop <= recipe->size)
            conveyor_expect(&belt, (uintptr_t)(samples + recipe->size) + lead_bytes, hop_bytes,
                            work);
        deal_strands(&belt, recipe, samples, scratch.points);
        transform(&belt, recipe, scratch.points, recipe->length.value);
        join_strands(&belt, recipe, scratch.points, scratch.spare);
        float *row = conveyor_clear(&belt);
        if (recipe->scale == GV_SCALE_POWER)
            unpack_row(recipe, scratch.spare, GV_SCALE_POWER, row);
        else
            unpack_row(recipe, scratch.spare, recipe->scale, row);
        conveyor_load(&belt, recipe->columns.value * sizeof(float), work);
    }
    conveyor_finish(&belt);
}

#endif
