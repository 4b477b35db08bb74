/* Single-precision multiply-adds at the peak rate, with a checksum of their results. */
#include "driver/dialect.h"

typedef float real;

GV_DEVICE real fused(real a, real b, real c)
{
    return __builtin_fmaf(a, b, c);
}

GV_DEVICE unsigned bits_of(real x)
{
    unsigned bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

#include "verify/probes/multiply_add_body.h"

GV_KERNEL(multiply_add_fp32, gv_multiply_add_arguments, GV_MULTIPLY_ADD_THREADS, 4)
{
    multiply_add(args);
}
