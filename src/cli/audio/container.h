/* Every format but uncompressed WAV: libsndfile reads these from a file that it can seek in. */
#ifndef CLI_AUDIO_CONTAINER_H
#define CLI_AUDIO_CONTAINER_H

#include "cli/audio/byte_stream.h"

#include <sndfile.h>

/* Spools a pipe, unless its first bytes already show that it is not audio. */
gv_status cli_container_prepare(cli_byte_stream *stream);

/* sf_open for a prepared stream. */
SNDFILE *cli_container_decode(cli_byte_stream *stream, const char *path, SF_INFO *format);

/* The failure of the latest sf_open. */
gv_status cli_container_refuse(const cli_byte_stream *stream);

/* 0 if unknown. */
uint64_t cli_container_samples(const SF_INFO *format);

/* At the end: whether the file holds less than it should. */
bool cli_container_was_cut(SNDFILE *decoder, const SF_INFO *format, uint64_t samples_read);

#endif
