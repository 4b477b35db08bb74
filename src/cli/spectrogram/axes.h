/* Where the labelled ticks of a spectrogram's axes go. */
#ifndef CLI_SPECTROGRAM_AXES_H
#define CLI_SPECTROGRAM_AXES_H

#include "base/units.h"

#include <gpuvet/stft.h>

enum { CLI_AXIS_MAX_TICKS = 16 };

typedef struct cli_tick {
    double place; /* from 0 at the axis's start to 1 at its end */
    gv_label label;
} cli_tick;

typedef struct cli_axis {
    const char *title;
    cli_tick ticks[CLI_AXIS_MAX_TICKS];
    size_t count;
} cli_axis;

/* A frame stands at the time of its centre, and a bin or band at its centre frequency. */
cli_axis cli_axis_time(const gv_stft_options *options, int rate, uint64_t frames);
cli_axis cli_axis_frequency(const gv_stft_options *options, int rate);
cli_axis cli_axis_level(double low_db, double high_db);

#endif
