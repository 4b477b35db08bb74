/* One frame across all lanes, which keeps large sizes within the first cache. The points are dealt
 * into strands of GV_LANES. Each lane transforms a strand; after one transposition the passes run
 * across the strands, and leave neighbouring bins in neighbouring lanes. */
#ifndef GV_WORKLOADS_STFT_CPU_BY_STRANDS_H
#define GV_WORKLOADS_STFT_CPU_BY_STRANDS_H

#include "workloads/stft/cpu/kernel.h"
#include "workloads/stft/cpu/vectors.h"

/* GV_LANES strands side by side. A strand's points lie `pitch` elements apart in each table. */
GV_INLINE void transform_strands(const float *samples, const gv_complex *window,
                                 const gv_complex *cross, size_t pitch, gv_complex *strands)
{
    gv_complex x[GV_LANES];
    gv_vector re[GV_LANES], im[GV_LANES];
    GV_UNROLL
    for (size_t j = 0; j < GV_LANES; j++) {
        const float *pairs = samples + j * pitch * 2 * GV_LANES;
        gv_vector low = gv_load(pairs) * window[j * pitch].re;
        gv_vector high = gv_load(pairs + GV_LANES) * window[j * pitch].im;
        x[j] = complex_of(gv_evens(low, high), gv_odds(low, high));
    }
    GV_DFT(GV_LANES)(x);
    GV_UNROLL
    for (size_t k = 0; k < GV_LANES; k++) {
        gv_complex point = k > 0 ? multiply(x[k], cross[k * pitch]) : x[k];
        re[k] = point.re;
        im[k] = point.im;
    }
    gv_transpose(re);
    GV_UNROLL
    for (size_t strand = 0; strand < GV_LANES; strand++)
        strands[strand].re = re[strand];
    gv_transpose(im);
    GV_UNROLL
    for (size_t strand = 0; strand < GV_LANES; strand++)
        strands[strand].im = im[strand];
}

GV_INLINE void gather_strands(conveyor *belt, const gv_stft_recipe *recipe, const float *samples,
                              size_t pitch, gv_complex *strands)
{
    const gv_complex *window = GV_TABLE(gv_complex, recipe, recipe->window);
    const gv_complex *cross = GV_TABLE(gv_complex, recipe, recipe->cross);
    for (size_t i = 0; i < pitch; i++) {
        transform_strands(samples + i * 2 * GV_LANES, window + i, cross + i, pitch,
                          strands + i * GV_LANES);
        if ((i + 1) % (GV_STFT_STRANDS_AT_ONCE / GV_LANES) == 0)
            conveyor_advance(belt, (size_t)2 * GV_STFT_STRANDS_AT_ONCE);
    }
}

GV_INLINE void unpack_row(const gv_stft_recipe *recipe, const gv_complex *points, gv_scale scale,
                          float *row)
{
    const unsigned *order = GV_TABLE(unsigned, recipe, recipe->order);
    const gv_complex *turns = GV_TABLE(gv_complex, recipe, recipe->turns);
    const size_t length = recipe->length.value;

    /* Only the first lane of this store stays. */
    gv_store(row + length / 2 * GV_LANES,
             finished(level_of(unpack_middle(points[order[length / 2]]), scale), scale));
    gv_complex above = points[0];
    for (size_t low = 0, high = length - 1; low < high; low++, high--) {
        gv_complex low_bins = points[order[low]], below = points[order[high]];
        gv_complex high_bins =
            complex_of(gv_mirror(below.re, above.re), gv_mirror(below.im, above.im));
        above = below;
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
        gather_strands(&belt, recipe, samples, recipe->length.value / GV_LANES, scratch.points);
        transform(&belt, recipe, scratch.points, recipe->length.value);
        float *row = conveyor_clear(&belt);
        if (recipe->scale == GV_SCALE_POWER)
            unpack_row(recipe, scratch.points, GV_SCALE_POWER, row);
        else
            unpack_row(recipe, scratch.points, recipe->scale, row);
        conveyor_load(&belt, recipe->columns.value * sizeof(float), work);
    }
    conveyor_finish(&belt);
}

#endif
