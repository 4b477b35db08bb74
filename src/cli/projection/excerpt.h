/* A small folder that stands for a large one: links to some of its audio files, and copies of the
 * beginnings of those that are too long. */
#ifndef CLI_PROJECTION_EXCERPT_H
#define CLI_PROJECTION_EXCERPT_H

#include "offload/workload.h"

typedef struct cli_excerpt {
    size_t files, sample_files;
    double bytes, sample_bytes; /* on disk */
    size_t unreadable;          /* of those that were tried */
    char first_error[GV_ERROR_CAPACITY];
} cli_excerpt;

/* Fills `into`, which exists, with about `max_bytes` of samples and spectrogram together. */
gv_status cli_excerpt_make(const char *folder, const gv_workload *stft, size_t max_bytes,
                           const char *into, cli_excerpt *excerpt);

#endif
