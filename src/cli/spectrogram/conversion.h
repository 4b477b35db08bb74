/* One audio file on its way to one spectrogram file. Reading and writing may be on two threads. */
#ifndef CLI_SPECTROGRAM_CONVERSION_H
#define CLI_SPECTROGRAM_CONVERSION_H

#include "cli/spectrogram/format.h"
#include "cli/spectrogram/framer.h"

/* All that decides a result, besides the input. */
typedef struct cli_stft_settings {
    cli_audio_options audio;
    gv_stft_options stft;
    const cli_format *format;
} cli_stft_settings;

typedef struct cli_conversion {
    const cli_format *format;
    cli_audio *audio;
    cli_framer framer;
    cli_writer writer;
} cli_conversion;

/* The arguments must outlive it. Follow it with cli_conversion_close, whatever it returns. */
gv_status cli_conversion_open(cli_conversion *conversion, const cli_stft_settings *settings,
                              const char *input, const char *output);

/* Takes the chunks of conversion->framer, in order, once their values are there. */
gv_status cli_conversion_write(cli_conversion *conversion, const cli_chunk *chunk);

/* The output appears only if `status` is GV_OK; then *warning gets the reader's, if it has one.
 * Returns the first failure. */
gv_status cli_conversion_close(cli_conversion *conversion, gv_status status, gv_text *warning);

#endif
