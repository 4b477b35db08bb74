/* A lane of a batch converts one file after another, a chunk a round. */
#ifndef CLI_SPECTROGRAM_LANE_H
#define CLI_SPECTROGRAM_LANE_H

#include "cli/spectrogram/batch.h"
#include "cli/spectrogram/journal.h"

#include <stdatomic.h>

/* What all lanes share. */
typedef struct cli_lane_source {
    const cli_batch *batch;
    cli_journal journal;
    atomic_size_t next_file;
} cli_lane_source;

/* Starts as zeros, with `source` and an allocated chunk. */
typedef struct cli_lane {
    cli_lane_source *source;
    cli_chunk chunk; /* to be computed before the next round, if `is_open` */
    bool is_open;
    cli_conversion conversion;
    gv_text output_path;
    uint64_t fingerprint;

    /* What the latest round has to tell: at most one file ended in it, and one began. */
    cli_batch_totals totals;
    gv_text notes[2];
    size_t note_count;
    gv_status fatal;
    char fatal_message[GV_ERROR_CAPACITY];
} cli_lane;

/* The memory that a lane needs besides its chunk. */
size_t cli_lane_overhead(const cli_stft_settings *settings);

void cli_lane_advance(cli_lane *lane);

/* How much of its open file it has read, from 0 to 1. */
double cli_lane_share(const cli_lane *lane);

/* Drops the result of a file that is still open. */
void cli_lane_free(cli_lane *lane);

#endif
