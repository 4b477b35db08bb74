/* A file format for spectrograms, written a run of frames at a time. */
#ifndef CLI_SPECTROGRAM_FORMAT_H
#define CLI_SPECTROGRAM_FORMAT_H

#include "cli/output.h"

#include <gpuvet/stft.h>

typedef struct cli_writer {
    cli_output output;
    const gv_stft_options *options;
    int rate;
    size_t columns;
    uint64_t frames; /* added so far */
    void *state;     /* the format's */
} cli_writer;

typedef struct cli_format {
    const char *extension;                  /* with its dot */
    size_t state_bytes;                     /* the most that a writer holds; they start as zeros */
    gv_status (*start)(cli_writer *writer); /* may be NULL, like `release` */
    gv_status (*add)(cli_writer *writer, const float *values, size_t frames);
    gv_status (*finish)(cli_writer *writer);
    void (*release)(cli_writer *writer);
} cli_format;

extern const cli_format cli_format_npy;
extern const cli_format cli_format_csv;

/* Takes power or magnitude, and draws it in dB. */
extern const cli_format cli_format_png;

#endif
