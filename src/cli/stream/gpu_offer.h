/* Finds out whether `auto` may use a GPU, while the CPU goes on with the stream. Workers do the
 * asking, so a slow or sick driver costs the stream nothing. */
#ifndef CLI_STREAM_GPU_OFFER_H
#define CLI_STREAM_GPU_OFFER_H

#include "base/error.h"

#include <pthread.h>

/* Starts as {0}, and stays where it is once asked. */
typedef struct cli_gpu_offer {
    bool pending;
    pthread_t thread;
    int device;
    double timeout_seconds;

    /* The answer. */
    double seconds;                  /* that it took */
    char refusal[GV_ERROR_CAPACITY]; /* empty if the GPU is there and idle */
} cli_gpu_offer;

/* Asks on the first call and never waits. True once, when the answer is in. */
bool cli_gpu_offer_poll(cli_gpu_offer *offer, int device, double timeout_seconds);

/* Withdraws a question that is still pending. */
void cli_gpu_offer_cancel(cli_gpu_offer *offer);

#endif
