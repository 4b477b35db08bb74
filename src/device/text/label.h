/* Recognises a label whatever has happened to its spaces, punctuation and case. */
#ifndef GV_DEVICE_TEXT_LABEL_H
#define GV_DEVICE_TEXT_LABEL_H

#include "base/common.h"

typedef struct gv_label_match {
    const char *end; /* where the value starts; NULL if it does not match */
    int score;       /* higher for a longer label, lower for each typo */
} gv_label_match;

/* In `label`, '#' stands for decimal digits and '%' for hex digits. A short label must have its
 * closing colon, or prose would match. A long one may have a few typos. `strict` allows neither a
 * typo nor a missing colon. */
gv_label_match gv_label_match_at(const char *text, const char *label, bool strict);

#endif
