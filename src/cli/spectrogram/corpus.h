/* The inputs of a batch, and the name that each one's result gets under the output folder. */
#ifndef CLI_SPECTROGRAM_CORPUS_H
#define CLI_SPECTROGRAM_CORPUS_H

#include "base/text.h"
#include "cli/audio/listing.h"

typedef struct cli_corpus_file {
    const char *path; /* as the user gave it */
    char *absolute;
    bool keeps_extension; /* without it, its result would have the name of another's */
} cli_corpus_file;

/* Starts as {0}; list.raw may be set. */
typedef struct cli_corpus {
    cli_audio_list list;
    gv_text working_folder;
    gv_text root; /* the deepest folder that holds every input, ending in a slash */
    cli_corpus_file *files;
    size_t count;
} cli_corpus;

/* A file or a folder. */
gv_status cli_corpus_add(cli_corpus *corpus, const char *path);

/* Every path in a list, one a line. */
gv_status cli_corpus_add_list(cli_corpus *corpus, const char *list_path);

/* Fills `files`, in the order of their names and with each file once. */
gv_status cli_corpus_settle(cli_corpus *corpus);

/* Appends the file's path below the root, less its extension unless it keeps that. */
void cli_corpus_add_name(const cli_corpus *corpus, const cli_corpus_file *file, gv_text *name);

void cli_corpus_free(cli_corpus *corpus);

#endif
