/* Computes chunks, on the back end that the dispatcher picks, with plans that it keeps. */
#ifndef CLI_SPECTROGRAM_ENGINE_H
#define CLI_SPECTROGRAM_ENGINE_H

#include "cli/spectrogram/chunk.h"
#include "cli/stream/dispatcher.h"

enum { CLI_ENGINE_RATES = 4 };

/* Starts as {options, dispatcher}. */
typedef struct cli_engine {
    const gv_stft_options *options;
    cli_dispatcher *dispatcher;

    /* One plan serves every input, except that mel bands depend on the sample rate. */
    cli_placement placement;
    gv_stft *plans[CLI_ENGINE_RATES];
    int rates[CLI_ENGINE_RATES];
    size_t plans_made;
    bool has_warned; /* of empty mel bands */
} cli_engine;

/* `io_seconds` and `share` are those of cli_work. */
gv_status cli_engine_run(cli_engine *engine, cli_chunk *chunk, double io_seconds, double share);

void cli_engine_free(cli_engine *engine);

#endif
