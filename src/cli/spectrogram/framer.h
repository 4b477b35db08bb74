/* Cuts audio into chunks whose frames, taken together, are exactly those of the whole. */
#ifndef CLI_SPECTROGRAM_FRAMER_H
#define CLI_SPECTROGRAM_FRAMER_H

#include "cli/spectrogram/chunk.h"
#include "cli/spectrogram/padding.h"

typedef struct cli_framer {
    const gv_stft_options *options;
    cli_padding padding;
    float *overlap; /* the size - hop samples that the next chunk shares with the latest */
    bool started;
} cli_framer;

/* `options` must outlive the framer. Follow it with cli_framer_free, whatever it returns. */
gv_status cli_framer_start(cli_framer *framer, cli_audio *audio, const gv_stft_options *options);

/* Fills all but the values. The last chunk may hold no frame; audio with none at all fails. */
gv_status cli_framer_next(cli_framer *framer, cli_chunk *chunk);

/* Accepts a zeroed struct. */
void cli_framer_free(cli_framer *framer);

#endif
