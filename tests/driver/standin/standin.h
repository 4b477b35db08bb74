/* The stand-in driver: a libcuda.so.1 for tests, found through LD_LIBRARY_PATH. Work runs at once
 * on the host and moves a modelled clock. docs/testing.md lists the variables that steer it. */
#ifndef STANDIN_H
#define STANDIN_H

#include "driver/cuda_types.h"
#include "fibers.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarators */
#define NEEDED(member, symbol, parameters) STANDIN_EXPORT gv_cu_result symbol parameters;
#define OPTIONAL NEEDED
#include "driver/cuda_functions.def"
#undef NEEDED
#undef OPTIONAL
/* NOLINTEND(bugprone-macro-parentheses) */

enum { STANDIN_MAX_DEVICES = 32, STANDIN_MAX_SETTINGS = 320 };

typedef struct standin_setting {
    int attribute; /* the driver's number for it, or 0 */
    char name[64];
    char value[96];
} standin_setting;

/* A context is its device. */
typedef struct CUctx_st {
    int ordinal;
    standin_setting settings[STANDIN_MAX_SETTINGS];
    size_t setting_count;
    size_t allocated_bytes;
    int chips_fd;       /* the real memory of a device that wraps, or 0 */
    double seconds;     /* the modelled clock */
    gv_cu_result fault; /* once a kernel has failed, so does everything after it */
} standin_device;

/* From STANDIN_DEVICES. NULL past the last. */
standin_device *standin_device_at(int ordinal);

const char *standin_text(const standin_device *device, const char *name, const char *otherwise);
double standin_number(const standin_device *device, const char *name, double otherwise);

/* The device of this thread's context, or NULL. */
standin_device *standin_current(void);

void standin_advance(standin_device *device, double seconds);

/* Counts the call, and fails, hangs or crashes here if a test asked for that. */
gv_cu_result standin_intercept(const char *function);

#define STANDIN_ENTER()                                                                            \
    do {                                                                                           \
        gv_cu_result injected = standin_intercept(__func__);                                       \
        if (injected != GV_CU_SUCCESS)                                                             \
            return injected;                                                                       \
    } while (0)

/* For calls that need a context; declares `device`. */
#define STANDIN_ENTER_CONTEXT()                                                                    \
    STANDIN_ENTER();                                                                               \
    standin_device *device = standin_current();                                                    \
    if (!device || device->fault)                                                                  \
    return device ? device->fault : GV_CU_INVALID_CONTEXT

#endif
