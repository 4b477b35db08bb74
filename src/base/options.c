#include "base/options.h"

#include <string.h>

gv_status gv_options_adopt(void *ours, size_t our_size, const void *theirs, size_t their_size)
{
    memset(ours, 0, our_size);
    if (!theirs)
        return GV_OK;
    for (size_t at = our_size; at < their_size; at++) {
        if (((const unsigned char *)theirs)[at] != 0)
            return gv_fail(GV_ERROR_ARGUMENT, "an option is newer than libgpuvet %s", gv_version());
    }
    memcpy(ours, theirs, GV_MIN(our_size, their_size));
    return GV_OK;
}
