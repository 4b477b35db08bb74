/* Double-precision multiply-adds at the peak rate, with a checksum of their results. */
#include "driver/dialect.h"

typedef double real;

GV_DEVICE real fused(real a, real b, real c)
{
    return __builtin_fma(a, b, c);
}

GV_DEVICE unsigned bits_of(real x)
{
    unsigned long long bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return (unsigned)(bits ^ bits >> 32);
}

#include "verify/probes/multiply_add_body.h"

GV_KERNEL(multiply_add_fp64, gv_multiply_add_arguments, GV_MULTIPLY_ADD_THREADS, 2)
{
    multiply_add(args);
}
