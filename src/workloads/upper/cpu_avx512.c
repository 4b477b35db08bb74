/* Upper-casing for AVX-512. */
#include "workloads/upper/cpu.h"

#ifdef __x86_64__
#include "workloads/simd/avx512.h"

#include "workloads/upper/cpu_loop.h"

void gv_upper_avx512(const unsigned char *in, size_t bytes, unsigned char *out, bool stream)
{
    upper_loop(in, bytes, out, stream);
}
#endif
