/* Takes out of a text what web pages, word processors, terminals and logs have put into it. */
#ifndef GV_DEVICE_TEXT_CLEAN_H
#define GV_DEVICE_TEXT_CLEAN_H

#include "base/text.h"

/* Drops HTML tags and colour codes, resolves entities, makes typographic punctuation plain and
 * collapses spaces. With `unescape`, the \n, \t and \" of a string in a log or notebook count as
 * what they stand for. Line prefixes stay: the readers look past them. */
void gv_clean(const char *text, bool unescape, gv_text *out);

#endif
