/* What a batch has finished, kept in its output folder. A result counts as done only while it,
 * its input and the settings are all as they were when it was made. */
#ifndef CLI_SPECTROGRAM_JOURNAL_H
#define CLI_SPECTROGRAM_JOURNAL_H

#include "cli/spectrogram/conversion.h"

typedef struct cli_journal {
    int fd;
    gv_text path;
    uint64_t settings; /* hashed */
    uint64_t *entries; /* of earlier runs, sorted */
    size_t count;
} cli_journal;

/* Follow it with cli_journal_close, whatever it returns. */
gv_status cli_journal_open(cli_journal *journal, const char *folder,
                           const cli_stft_settings *settings);

/* Stands for the settings and the input as it is now. Take it before reading the input. */
uint64_t cli_journal_source(const cli_journal *journal, const char *input, const char *absolute);

/* Both are safe from any thread. */
bool cli_journal_has(const cli_journal *journal, uint64_t source, const char *output);
gv_status cli_journal_add(const cli_journal *journal, uint64_t source, const char *output);

void cli_journal_close(cli_journal *journal);

#endif
