/* A stream of samples with --center's padding at both ends, without knowing its length. */
#ifndef CLI_SPECTROGRAM_PADDING_H
#define CLI_SPECTROGRAM_PADDING_H

#include "cli/audio/reader.h"

#include <gpuvet/stft.h>

typedef struct cli_padding {
    cli_audio *audio;
    gv_pad pad;
    int64_t width;    /* of the padding at one end */
    int64_t position; /* of the next sample to give; 0 is the first real one */
    int64_t count;    /* real samples read */
    bool ended;
    float *recent; /* the latest width + 1 of them, each at its position modulo that */
} cli_padding;

/* Follow it with cli_padding_free, whatever it returns. */
gv_status cli_padding_start(cli_padding *padding, cli_audio *audio, const gv_stft_options *options);

/* *got is less than `capacity` only at the end. No samples at all get no padding. */
gv_status cli_padding_read(cli_padding *padding, float *samples, size_t capacity, size_t *got);

void cli_padding_free(cli_padding *padding);

#endif
