/* Cuts JSON text down to the members that a reader wants, many times faster than parsing it. */
#ifndef GV_BASE_JSON_SKIM_H
#define GV_BASE_JSON_SKIM_H

#include "base/text.h"

/* Appends `json`, a string, without the members at any depth whose key is not among `keys`, which
 * ends in NULL. It validates nothing, so the result is for a real parser. */
void gv_json_skim(const char *json, const char *const *keys, gv_text *out);

#endif
