/* cuFFT's link-time callbacks: frame and window on loading, power on storing. */
#include "cufft_peers.h"

#include <cufftXt.h>

/* One for each size, so that the division is by a constant. */
#define DEFINE_LOAD(size)                                                                          \
    __device__ cufftReal load_##size(void *, unsigned long long offset, void *info, void *)        \
    {                                                                                              \
        const cufft_job *job = (const cufft_job *)info;                                            \
        unsigned frame = (unsigned)offset / (size), sample = (unsigned)offset % (size);            \
        return __ldg(&job->samples[frame * job->hop + sample]) * __ldg(&job->window[sample]);      \
    }

DEFINE_LOAD(256)
DEFINE_LOAD(400)
DEFINE_LOAD(512)
DEFINE_LOAD(1024)
DEFINE_LOAD(2048)
DEFINE_LOAD(4096)

__device__ void store_power(void *, unsigned long long offset, cufftComplex bin, void *info, void *)
{
    ((const cufft_job *)info)->out[offset] = bin.x * bin.x + bin.y * bin.y;
}
