/* The spectrograms of many files, decoded and written in parallel and computed by one engine. */
#ifndef CLI_SPECTROGRAM_BATCH_H
#define CLI_SPECTROGRAM_BATCH_H

#include "cli/spectrogram/conversion.h"
#include "cli/spectrogram/corpus.h"
#include "cli/spectrogram/engine.h"

typedef struct cli_batch_totals {
    size_t written;
    size_t skipped;
    size_t failed;
} cli_batch_totals;

/* Starts with `totals` zero. */
typedef struct cli_batch {
    const cli_stft_settings *settings;
    const cli_corpus *corpus;
    const char *folder;
    bool redo; /* also what is done already */
    cli_batch_totals totals;
} cli_batch;

/* Names each bad file on stderr and goes on. Fails on what would spoil all the rest too: a full
 * disk, the GPU, memory or Ctrl-C. */
gv_status cli_batch_run(cli_batch *batch, cli_engine *engine);

#endif
