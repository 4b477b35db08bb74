/* The one error convention: record a message for this thread and return a status. */
#ifndef GV_BASE_ERROR_H
#define GV_BASE_ERROR_H

#include "base/common.h"

#include <gpuvet/status.h>

#define GV_ERROR_CAPACITY 1024

/* The message is lower case, names the cause and has no full stop. It may quote
 * gv_last_error(). */
void gv_error_set(const char *format, ...) GV_PRINTF(1, 2);

/* Appends ": " and the text of errno. */
void gv_error_set_errno(const char *format, ...) GV_PRINTF(1, 2);

/* Macros, so that the analyser sees which status comes back. */
#define gv_fail(status, ...) (gv_error_set(__VA_ARGS__), (gv_status)(status))
#define gv_fail_errno(...) (gv_error_set_errno(__VA_ARGS__), (gv_status)GV_ERROR_IO)
#define gv_fail_memory() gv_fail(GV_ERROR_MEMORY, "out of memory")

/* Returns a failure to the caller; for functions that hold nothing to release. */
#define GV_TRY(call)                                                                               \
    do {                                                                                           \
        gv_status tried_ = (call);                                                                 \
        if (tried_ != GV_OK)                                                                       \
            return tried_;                                                                         \
    } while (0)

/* Stores a failure in `status` and jumps to the function's `cleanup:` label. */
#define GV_TRY_CLEANUP(call)                                                                       \
    do {                                                                                           \
        status = (call);                                                                           \
        if (status != GV_OK)                                                                       \
            goto cleanup;                                                                          \
    } while (0)

#endif
