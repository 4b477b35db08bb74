/* The FFT of any length, in place, by a team: a block of GPU threads, or one CPU thread whose
 * lanes do the same to different data. `count` points may hold several frames, end to end. */
#ifndef GV_WORKLOADS_STFT_FFT_TRANSFORM_H
#define GV_WORKLOADS_STFT_FFT_TRANSFORM_H

#include "workloads/stft/fft/butterflies.h"
#include "workloads/stft/fft/radices.h"

/* Decimation in frequency: the twiddles, if there are any, follow the butterfly. */
#define DEFINE_PASS(radix)                                                                         \
    GV_INLINE void pass_##radix(gv_team *team, gv_complex *points, unsigned count,                 \
                                gv_divisor stride, const gv_pair *twiddles, int twiddled)          \
    {                                                                                              \
        for (unsigned i = team_member(); i < count / (radix); i += team_size()) {                  \
            unsigned span = quotient(i, stride), column = i - span * stride.value;                 \
            unsigned first = span * stride.value * (radix) + column;                               \
            const gv_pair *twiddle = twiddles + column;                                            \
            gv_complex x[radix];                                                                   \
            GV_UNROLL                                                                              \
            for (unsigned k = 0; k < (radix); k++)                                                 \
                x[k] = *point_at(points, first, k, stride.value);                                  \
            dft_##radix(x);                                                                        \
            GV_UNROLL                                                                              \
            for (unsigned k = 0; k < (radix); k++, twiddle += stride.value)                        \
                *point_at(points, first, k, stride.value) =                                        \
                    twiddled && k > 0 ? multiply(x[k], widen(*twiddle)) : x[k];                    \
            team_progress(team, i, radix);                                                         \
        }                                                                                          \
    }

GV_FFT_RADICES(DEFINE_PASS)

#define RUN_PASS(radix)                                                                            \
    case radix:                                                                                    \
        if ((radix) > GV_MAX_RADIX)                                                                \
            break;                                                                                 \
        if (twiddled)                                                                              \
            pass_##radix(team, points, count, pass->stride, twiddles, 1);                          \
        else                                                                                       \
            pass_##radix(team, points, count, pass->stride, twiddles, 0);                          \
        break;

GV_INLINE void run_pass(gv_team *team, gv_complex *points, unsigned count, const gv_fft_pass *pass,
                        const gv_pair *twiddles, int twiddled)
{
    switch (pass->radix) {
        GV_FFT_RADICES(RUN_PASS)
    }
    team_wait();
}

/* Multiplies the points by a table that repeats. */
GV_ROUTINE void weigh(gv_complex *points, unsigned count, const gv_pair *table, gv_divisor period)
{
    for (unsigned i = team_member(); i < count; i += team_size()) {
        gv_pair weight = table[i - quotient(i, period) * period.value];
        points[slot(i)] = multiply(points[slot(i)], widen(weight));
    }
    team_wait();
}

/* Leaves point k of each frame at order[k]. Bluestein's algorithm convolves with a chirp: the
 * passes scramble the order, and the same passes backwards, twiddles first, restore it. */
GV_ROUTINE void transform(gv_team *team, const gv_stft_recipe *recipe, gv_complex *points,
                          unsigned count)
{
    const gv_fft_pass *passes = GV_TABLE(gv_fft_pass, recipe, recipe->passes);
    const gv_pair *chirp = GV_TABLE(gv_pair, recipe, recipe->chirp);
    unsigned turning_point = recipe->pass_count;
    unsigned steps = recipe->chirp ? 2 * turning_point : turning_point;
    if (recipe->chirp)
        weigh(points, count, chirp, recipe->length);
    for (unsigned step = 0; step < steps; step++) {
        int backwards = step >= turning_point;
        const gv_fft_pass *pass = &passes[backwards ? steps - 1 - step : step];
        const gv_pair *twiddles = GV_TABLE(gv_pair, recipe, pass->twiddles);
        if (step == turning_point)
            weigh(points, count, GV_TABLE(gv_pair, recipe, recipe->filter), recipe->length);
        else if (backwards)
            weigh(points, count, twiddles, pass->span);
        run_pass(team, points, count, pass, twiddles, !backwards && pass->stride.value > 1);
    }
    if (recipe->chirp)
        weigh(points, count, chirp, recipe->length);
}

#endif
