/* Options structs that can grow under programs that are already built. */
#ifndef GV_BASE_OPTIONS_H
#define GV_BASE_OPTIONS_H

#include "base/error.h"

/* Copies a caller's struct into ours. Fields that an older caller lacks become zero; a newer
 * caller is refused if it sets a field that we lack. NULL gives all zeros. */
gv_status gv_options_adopt(void *ours, size_t our_size, const void *theirs, size_t their_size);

#endif
