/* Sends each chunk of a stream to the back end that --backend names. "auto" starts on the CPU,
 * times it, and moves to the GPU only if the rest of the stream pays for that. */
#ifndef CLI_STREAM_DISPATCHER_H
#define CLI_STREAM_DISPATCHER_H

#include "cli/options.h"
#include "cli/stream/gpu_offer.h"
#include "cli/stream/payoff.h"
#include "cli/stream/progress.h"

#include <gpuvet/backend.h>

/* For a command's option list. */
/* clang-format off */
#define CLI_DISPATCHER_OPTION_USES                                                                 \
    {.id = OPTION_BACKEND}, {OPTION_DEVICE, "the GPU to use, counted as CUDA counts (0)"},         \
    {.id = OPTION_THREADS}, {.id = OPTION_VERBOSE}
/* clang-format on */

/* What a plan is made for. It changes seldom. */
typedef struct cli_placement {
    gv_backend backend;
    int device;
    int threads;
} cli_placement;

static inline bool cli_placement_equals(cli_placement one, cli_placement other)
{
    return one.backend == other.backend && one.threads == other.threads;
}

typedef struct cli_dispatcher {
    cli_placement placement;
    int threads; /* the most; never 0 */
    bool threads_are_fixed;
    bool is_auto;
    bool settled; /* auto will not move to the GPU, or not again */
    bool verbose;
    double timeout_seconds;
    cli_gpu_offer offer;
    double bytes_done;
    size_t calls[GV_BACKEND_CUDA + 1];
    cli_tally tallies[GV_BACKEND_CUDA + 1];
    cli_tally recent;       /* since the threads were last reviewed */
    cli_progress *progress; /* cleared before a message; may be NULL */
} cli_dispatcher;

typedef struct cli_work {
    /* After a failure on the GPU, auto repeats the call on the CPU. */
    gv_status (*run)(void *context, cli_placement placement);
    void *context;
    size_t bytes;      /* in and out */
    double io_seconds; /* of reading and writing that run beside it */
    double share;      /* of the stream that is done after it; NaN if unknown */
} cli_work;

/* From --backend, --device, --threads and --verbose. With "cuda" and no GPU it fails
 * here, before any input is consumed. */
gv_status cli_dispatcher_start(const cli_arguments *arguments, cli_dispatcher *dispatcher);

gv_status cli_dispatcher_run(cli_dispatcher *dispatcher, const cli_work *work);

/* Call it after the last run. Under --verbose, says where the work was done. */
void cli_dispatcher_finish(cli_dispatcher *dispatcher);

#endif
