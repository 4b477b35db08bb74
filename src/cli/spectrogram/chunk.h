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

#define CLI_LARGEST_CHUNK_BYTES (24 * GV_MIB)

/* A capacity of about `bytes`, or more if the threads need more frames to fill their SIMD lanes. */
size_t cli_chunk_capacity(const gv_stft_options *options, size_t bytes, int threads);

/* Follow it with cli_chunk_free, whatever it returns. */
gv_status cli_chunk_allocate(const gv_stft_options *options, size_t capacity, cli_chunk *chunk);
void cli_chunk_free(cli_chunk *chunk);

#endif
