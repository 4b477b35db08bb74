/* libnvidia-ml, loaded at run time. Nothing in gpuvet needs it: without it, less is known. */
#ifndef GV_DRIVER_NVML_H
#define GV_DRIVER_NVML_H

#include "base/error.h"
#include "driver/nvml_types.h"

typedef struct gv_nvml {
    const char *(*error_string)(gv_nvml_result result);
/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarators */
#define NEEDED(member, symbol, parameters) gv_nvml_result(*member) parameters;
#define OPTIONAL NEEDED
#include "driver/nvml_functions.def"
#undef NEEDED
#undef OPTIONAL
    /* NOLINTEND(bugprone-macro-parentheses) */
} gv_nvml;

/* Loads and initialises it, once for the life of the process. Fails with GV_ERROR_NO_GPU. */
gv_status gv_nvml_start(const gv_nvml **nvml);

/* GV_ERROR_GPU, with "`what` failed: " and NVML's own words, unless `result` is success. */
gv_status gv_nvml_check(gv_nvml_result result, const char *what);

/* Calls a member that may be NULL. */
#define GV_NVML_CALL(nvml, member, ...)                                                            \
    ((nvml)->member ? (nvml)->member(__VA_ARGS__) : (gv_nvml_result)GV_NVML_NOT_SUPPORTED)

#endif
