/* The spectrogram at size 400. */
#define SIZE 400
#define STRANDS 10
#define LENGTH 20
#define WIDTH 10
#define KEEP_CROSS 1
#define KEEP_TURNS 1
#include "workloads/stft/gpu/by_warps.h"

GV_KERNEL(stft_400, gv_stft_arguments, GV_STFT_TUNED_THREADS, 3)
{
    by_warps(&args);
}
