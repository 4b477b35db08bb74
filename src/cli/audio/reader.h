/* Audio from a file or a pipe, as one channel of floats, a piece at a time. */
#ifndef CLI_AUDIO_READER_H
#define CLI_AUDIO_READER_H

#include "cli/options.h"

typedef enum cli_raw_type { CLI_RAW_NONE, CLI_RAW_F32, CLI_RAW_S16 } cli_raw_type;

/* {0} reads a file with a header and averages its channels. */
typedef struct cli_audio_options {
    cli_raw_type raw;
    int raw_rate;
    bool pick_channel;
    int channel; /* from 0 */
} cli_audio_options;

typedef struct cli_audio_info {
    const char *name; /* for messages */
    int rate;
    int channels;
    uint64_t samples; /* of one channel, as far as the header and the size tell; 0 if unknown */
} cli_audio_info;

typedef struct cli_audio cli_audio;

/* From --raw, --rate and --channel. */
gv_status cli_audio_options_read(const cli_arguments *arguments, cli_audio_options *options);

/* "-" is stdin. `path` must outlive the reader. `options` may be NULL. On failure *audio is NULL.
 * Separate readers work from separate threads. */
gv_status cli_audio_open(const char *path, const cli_audio_options *options, cli_audio **audio);

const cli_audio_info *cli_audio_describe(const cli_audio *audio);

/* Full scale is 1. *got is less than `capacity` only at the end. */
gv_status cli_audio_read(cli_audio *audio, float *samples, size_t capacity, size_t *got);

/* Once the end has been read: a sentence that names the file if it was cut short, or NULL. */
const char *cli_audio_warning(const cli_audio *audio);

/* Accepts NULL. */
void cli_audio_close(cli_audio *audio);

#endif
