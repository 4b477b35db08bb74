/* The spectrogram at size 512. */
#define SIZE 512
#define STRANDS 16
#define LENGTH 16
#define WIDTH 16
#define KEEP_CROSS 1
#define KEEP_TURNS 1
#include "workloads/stft/gpu/by_warps.h"

GV_KERNEL(stft_512, gv_stft_arguments, GV_STFT_TUNED_THREADS, 4)
{
    by_warps(&args);
}
