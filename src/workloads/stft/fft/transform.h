/* The FFT of any length, in place, by a team: a block of GPU threads, or one CPU thread whose
 * lanes do the same to different data. `count` points may hold several frames, end to end. */
#ifndef GV_WORKLOADS_STFT_FFT_TRANSFORM_H
#define GV_WORKLOADS_STFT_FFT_TRANSFORM_H

#include "workloads/stft/fft/butterflies.h"
#include "workloads/stft/fft/radices.h"

/* The results from the `first_weighed`th on are multiplied by their factors. */
#define DEFINE_BUTTERFLY(radix)                                                                    \
    GV_INLINE void butterfly_##radix(gv_complex *points, unsigned first, unsigned stride,          \
                                     const gv_pair *factors, unsigned first_weighed)               \
    {                                                                                              \
        gv_complex x[radix];                                                                       \
        GV_UNROLL                                                                                  \
        for (unsigned k = 0; k < (radix); k++)                                                     \
            x[k] = *point_at(points, first, k, stride);                                            \
        dft_##radix(x);                                                                            \
        GV_UNROLL                                                                                  \
        for (unsigned k = 0; k < (radix); k++) {                                                   \
            if (k >= first_weighed)                                                                \
                x[k] = multiply(x[k], widen(factors[(size_t)k * stride]));                         \
            *point_at(points, first, k, stride) = x[k];                                            \
        }                                                                                          \
    }

GV_FFT_RADICES(DEFINE_BUTTERFLY)

#define DEFINE_PASSES(radix)                                                                       \
    GV_INLINE void last_pass_##radix(gv_team *team, gv_complex *points, unsigned count)            \
    {                                                                                              \
        for (unsigned first = team_member() * (radix); first < count;                              \
             first += team_size() * (radix)) {                                                     \
            butterfly_##radix(points, first, 1, NULL, radix);                                      \
            team_progress(team, first / (radix), radix);                                           \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    GV_INLINE void pass_##radix(gv_team *team, gv_complex *points, unsigned count,                 \
                                gv_fft_pass pass, const gv_pair *factors)                          \
    {                                                                                              \
        const unsigned stride = pass.stride.value;                                                 \
        for (unsigned i = team_member(); i * (radix) < count; i += team_size()) {                  \
            unsigned first = i + quotient(i, pass.stride) * stride * ((radix)-1);                  \
            butterfly_##radix(points, first, stride, factors + remainder_of(first, pass.period),   \
                              !pass.weighs_first);                                                 \
            team_progress(team, i, radix);                                                         \
        }                                                                                          \
    }

GV_FFT_RADICES(DEFINE_PASSES)

#define RUN_PASS(radix)                                                                            \
    case radix:                                                                                    \
        if ((radix) <= GV_MAX_RADIX && pass.factors)                                               \
            pass_##radix(team, points, count, pass, GV_TABLE(gv_pair, recipe, pass.factors));      \
        else if ((radix) <= GV_MAX_RADIX)                                                          \
            last_pass_##radix(team, points, count);                                                \
        break;

/* Leaves point k of each frame at order[k]. */
GV_ROUTINE void transform(gv_team *team, const gv_stft_recipe *recipe, gv_complex *points,
                          unsigned count)
{
    if (recipe->chirp) {
        const gv_pair *chirp = GV_TABLE(gv_pair, recipe, recipe->chirp);
        for (unsigned i = team_member(); i < count; i += team_size())
            points[slot(i)] =
                multiply(points[slot(i)], widen(chirp[remainder_of(i, recipe->length)]));
        team_wait();
    }
    for (unsigned i = 0; i < recipe->pass_count; i++) {
        const gv_fft_pass pass = GV_TABLE(gv_fft_pass, recipe, recipe->passes)[i];
        switch (pass.radix) {
            GV_FFT_RADICES(RUN_PASS)
        }
        team_wait();
    }
}

#endif
