/* The spectrogram at sizes whose frames do not fit shared memory: they stay in the L2 cache. */
#include "workloads/stft/gpu/by_blocks.h"

GV_KERNEL(stft_large, gv_stft_arguments, GV_STFT_MAX_BLOCK_THREADS, 1)
{
    by_blocks(&args, GV_GLOBAL(gv_complex, args.scratch + (size_t)gv_block() * args.block_bytes));
}
