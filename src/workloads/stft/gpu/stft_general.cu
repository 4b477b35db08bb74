/* The spectrogram at any size whose frames fit shared memory. */
#include "workloads/stft/gpu/by_blocks.h"

GV_KERNEL(stft_general, gv_stft_arguments, GV_STFT_MAX_BLOCK_THREADS, 1)
{
    by_blocks(&args, (gv_complex *)gv_dynamic_shared());
}
