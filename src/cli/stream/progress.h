/* A progress bar on stderr, shown only on a terminal and only for work that takes a while. */
#ifndef CLI_STREAM_PROGRESS_H
#define CLI_STREAM_PROGRESS_H

#include "base/common.h"

typedef struct cli_progress {
    bool enabled;
    bool visible;
    double start;
    double next_draw;
} cli_progress;

/* There is no bar if `output_fd`, which may be -1, is a terminal too. */
cli_progress cli_progress_start(int output_fd);

/* `share` is from 0 to 1, or NaN if the length is unknown. The text says what has been done. */
void cli_progress_show(cli_progress *progress, double share, const char *format, ...)
    GV_PRINTF(3, 4);

/* Erases the bar, for a message or for good. */
void cli_progress_clear(cli_progress *progress);

#endif
