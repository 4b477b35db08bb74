#include "cli/spectrogram/chunk.h"

#include "workloads/stft/shape.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

size_t cli_chunk_bytes(const gv_stft_options *options, size_t frames)
{
    size_t values = frames * gv_stft_shape_columns(options);
    return (cli_chunk_span(options, frames) + values) * sizeof(float);
}

size_t cli_chunk_frames_within(const gv_stft_options *options, size_t bytes)
{
    size_t first = cli_chunk_bytes(options, 1), further = cli_chunk_bytes(options, 2) - first;
    return bytes <= first ? 1 : 1 + (bytes - first) / further;
}

static float *allocate_floats(size_t count)
{
    return aligned_alloc(CACHE_LINE, gv_round_up(count * sizeof(float), CACHE_LINE));
}

gv_status cli_chunk_allocate(const gv_stft_options *options, size_t capacity, cli_chunk *chunk)
{
    *chunk = (cli_chunk){.samples = allocate_floats(cli_chunk_span(options, capacity)),
                         .values = allocate_floats(capacity * gv_stft_shape_columns(options)),
                         .capacity = capacity};
    return chunk->samples && chunk->values ? GV_OK : gv_fail_memory();
}

void cli_chunk_free(cli_chunk *chunk)
{
    free(chunk->samples);
    free(chunk->values);
    *chunk = (cli_chunk){0};
}
