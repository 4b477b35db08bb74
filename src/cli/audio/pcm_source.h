/* Shows libsndfile the bare samples of a stream as an endless raw file, and decides their end. */
#ifndef CLI_AUDIO_PCM_SOURCE_H
#define CLI_AUDIO_PCM_SOURCE_H

#include "cli/audio/wav_header.h"

#include <sndfile.h>

typedef struct cli_pcm_source {
    cli_byte_stream *stream;
    cli_pcm_layout layout;
    uint64_t limit; /* in bytes, like `position` */
    uint64_t position;
    gv_status status; /* libsndfile takes a failed read for the end */
} cli_pcm_source;

/* Consumes the header. *source must stay where it is while the decoder is open. */
gv_status cli_pcm_source_open(cli_pcm_source *source, cli_byte_stream *stream,
                              const cli_pcm_layout *layout, SF_INFO *format, SNDFILE **decoder);

/* The samples of one channel that are expected; 0 if unknown. */
uint64_t cli_pcm_source_samples(const cli_pcm_source *source);

/* At the end: whether it came before the declared one, or inside a sample. */
bool cli_pcm_source_was_cut(const cli_pcm_source *source);

/* At the end: the bytes of a file past its declared samples that are no chunk or tag. */
gv_status cli_pcm_source_surplus(cli_pcm_source *source, uint64_t *bytes);

#endif
