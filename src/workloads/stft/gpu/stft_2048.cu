/* The spectrogram at size 2048. */
#define SIZE 2048
#define STRANDS 32
#define LENGTH 32
#define WIDTH 32
#define KEEP_CROSS 0
#define KEEP_TURNS 1
#include "workloads/stft/gpu/by_warps.h"

GV_KERNEL(stft_2048, gv_stft_arguments, GV_STFT_TUNED_THREADS, 3)
{
    by_warps(&args);
}
