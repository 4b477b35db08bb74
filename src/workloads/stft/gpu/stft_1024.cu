/* The spectrogram at size 1024. */
#define SIZE 1024
#define STRANDS 16
#define LENGTH 32
#define WIDTH 32
#define KEEP_CROSS 0
#define KEEP_TURNS 1
#include "workloads/stft/gpu/by_warps.h"

GV_KERNEL(stft_1024, gv_stft_arguments, GV_STFT_TUNED_THREADS, 3)
{
    by_warps(&args);
}
