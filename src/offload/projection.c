#include "offload/projection.h"

#include <math.h>

static double grow(double fixed, double sample, double scale)
{
    return sample + (scale - 1) * fmax(sample - fixed, 0);
}

gv_timing gv_project(gv_timing fixed, gv_timing sample, double scale)
{
    return (gv_timing){.seconds = grow(fixed.seconds, sample.seconds, scale),
                       .low = grow(fixed.high, sample.low, scale),
                       .high = grow(fixed.low, sample.high, scale),
                       .samples = sample.samples,
                       .noisy = sample.noisy};
}
