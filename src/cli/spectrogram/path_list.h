/* A list of paths as find, ls, an editor or a spreadsheet writes it. */
#ifndef CLI_SPECTROGRAM_PATH_LIST_H
#define CLI_SPECTROGRAM_PATH_LIST_H

#include "base/error.h"

typedef gv_status cli_path_visitor(void *context, const char *path);

/* Paths end at a line end or a zero byte. Blank lines and # comments are skipped. "-" is stdin. */
gv_status cli_path_list_read(const char *list_path, cli_path_visitor *visit, void *context);

#endif
