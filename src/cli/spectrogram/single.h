/* The spectrogram of one input of any length, with reading, computing and writing overlapped. */
#ifndef CLI_SPECTROGRAM_SINGLE_H
#define CLI_SPECTROGRAM_SINGLE_H

#include "cli/spectrogram/conversion.h"
#include "cli/spectrogram/engine.h"

gv_status cli_stft_single(const cli_stft_settings *settings, cli_engine *engine, const char *input,
                          const char *output);

#endif
