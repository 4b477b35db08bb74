/* Opens a libsndfile decoder from any thread, and puts a refusal into the user's terms. */
#ifndef CLI_AUDIO_DECODER_H
#define CLI_AUDIO_DECODER_H

#include "base/error.h"

#include <sndfile.h>

/* The bytes come from `calls` and `context`, or from the file at `path` if `calls` is NULL. */
typedef struct cli_decoder_input {
    SF_VIRTUAL_IO *calls;
    void *context;
    const char *path;
} cli_decoder_input;

/* Returns libsndfile's error number. */
int cli_decoder_open(cli_decoder_input input, SF_INFO *format, SNDFILE **decoder);

/* GV_OK for SF_ERR_NO_ERROR. */
gv_status cli_decoder_status(int error, const char *name);

#endif
