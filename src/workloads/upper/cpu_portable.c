/* Upper-casing for any processor. */
#include "workloads/upper/cpu.h"

#include "workloads/simd/portable.h"

#include "workloads/upper/cpu_loop.h"

void gv_upper_portable(const unsigned char *in, size_t bytes, unsigned char *out, bool stream)
{
    upper_loop(in, bytes, out, stream);
}
