/* stft_general for transforms of odd length, whose strides spread over the banks by themselves. */
#define ODD_LENGTH
#include "workloads/stft/gpu/by_blocks.h"

GV_KERNEL(stft_odd, gv_stft_arguments, GV_STFT_MAX_BLOCK_THREADS, 1)
{
    by_blocks(&args, (gv_complex *)gv_dynamic_shared());
}
