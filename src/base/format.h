/* snprintf in the "C" locale, for a library whose host program may have called setlocale. */
#ifndef GV_BASE_FORMAT_H
#define GV_BASE_FORMAT_H

#include "base/common.h"

#include <stdarg.h>

int gv_snprintf(char *to, size_t capacity, const char *format, ...) GV_PRINTF(3, 4);
int gv_vsnprintf(char *to, size_t capacity, const char *format, va_list arguments) GV_PRINTF(3, 0);

#endif
