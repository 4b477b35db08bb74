/* A run of whole frames: their samples, padding included, and room for their spectra. */
#ifndef CLI_SPECTROGRAM_CHUNK_H
#define CLI_SPECTROGRAM_CHUNK_H

#include "base/error.h"

#include <gpuvet/stft.h>

typedef struct cli_chunk {
    float *samples;
    float *values;
    size_t capacity; /* in frames */
    size_t frames;
    int rate;
    uint64_t samples_read; /* of the input, up to the end of this chunk */
    bool last;
} cli_chunk;

/* The samples that so many frames cover. `frames` is at least 1. */
static inline size_t cli_chunk_span(const gv_stft_options *options, size_t frames)
{
    return (frames - 1) * options->hop + options->size;
}

/* The samples and values of so many frames. */
size_t cli_chunk_bytes(const gv_stft_options *options, size_t frames);

/* The frames that fit into `bytes`; at least 1. */
size_t cli_chunk_frames_within(const gv_stft_options *options, size_t bytes);

/* Follow it with cli_chunk_free, whatever it returns. */
gv_status cli_chunk_allocate(const gv_stft_options *options, size_t capacity, cli_chunk *chunk);
void cli_chunk_free(cli_chunk *chunk);

#endif
