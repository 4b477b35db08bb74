/* An output file that appears whole or not at all: written under a temporary name, then renamed. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/text.h"

typedef struct cli_output {
    int fd;
    const char *name; /* for messages */
    gv_text target;   /* the path with links resolved; empty when written in place */
    gv_text temporary;
} cli_output;

/* "-" is stdout. That, /dev/fd/N and its like, a device and a pipe are written in place. */
bool cli_output_is_in_place(const char *path);

/* `path` must outlive `output`. */
gv_status cli_output_open(const char *path, cli_output *output);
gv_status cli_output_write(cli_output *output, const void *bytes, size_t length);

/* Gives the file its name if `status` is GV_OK and removes it otherwise. Returns the first
 * failure. Call it once after every open, successful or not. */
gv_status cli_output_close(cli_output *output, gv_status status);

/* Makes the folder and those above it, unless they are there. */
gv_status cli_output_make_folder(const char *path);

/* Open, write and close. */
gv_status cli_output_text(const char *path, const gv_text *text);

#endif
