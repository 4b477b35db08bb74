/* A nameless temporary file, for a stream that must be sought in. Closing it removes it. */
#ifndef CLI_SPOOL_H
#define CLI_SPOOL_H

#include "base/error.h"

/* What messages call it. */
#define CLI_SPOOL_NAME "a temporary file (TMPDIR sets its folder)"

gv_status cli_spool_open(int *fd);

/* Copies from the position of `from` to its end. The names are for messages. */
gv_status cli_spool_copy(int from, const char *from_name, int to, const char *to_name);

#endif
