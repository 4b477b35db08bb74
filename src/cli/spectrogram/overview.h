/* A spectrogram of any length, averaged down to a grid of bounded size as it streams by. */
#ifndef CLI_SPECTROGRAM_OVERVIEW_H
#define CLI_SPECTROGRAM_OVERVIEW_H

#include "base/common.h"

enum { CLI_OVERVIEW_COLUMNS = 2400, CLI_OVERVIEW_ROWS = 513 };

typedef struct cli_overview {
    size_t bins;
    size_t rows;
    bool is_magnitude;
    uint64_t frames;
    uint64_t frames_per_column; /* doubles whenever the grid is full */
    size_t first_bin[CLI_OVERVIEW_ROWS + 1];
    float power[CLI_OVERVIEW_COLUMNS][CLI_OVERVIEW_ROWS]; /* summed over each cell */
} cli_overview;

/* *overview starts as zeros. Magnitudes are squared before they are averaged. */
void cli_overview_start(cli_overview *overview, size_t bins, bool is_magnitude);
void cli_overview_add(cli_overview *overview, const float *values, size_t frames);

/* The mean power of a row within slice `x` of `width` equal slices of time. */
double cli_overview_power(const cli_overview *overview, size_t x, size_t width, size_t row);

#endif
