/* How libgpuvet reports failure, and its version. */
#ifndef GPUVET_STATUS_H
#define GPUVET_STATUS_H

#ifdef __cplusplus
#define GV_API extern "C" __attribute__((visibility("default")))
#else
#define GV_API __attribute__((visibility("default")))
#endif

/* Every call that can fail returns one of these. No call prints, exits or starts a process. */
typedef enum gv_status {
    GV_OK = 0,
    GV_ERROR_ARGUMENT,   /* a value is outside its documented range */
    GV_ERROR_INPUT,      /* a file or text cannot be understood */
    GV_ERROR_IO,         /* reading or writing failed */
    GV_ERROR_MEMORY,     /* the host is out of memory */
    GV_ERROR_NO_GPU,     /* no usable driver or device */
    GV_ERROR_GPU,        /* the driver refused or failed a call */
    GV_ERROR_TIMEOUT,    /* a time limit ran out */
    GV_ERROR_INTERRUPTED /* the user asked to stop */
} gv_status;

/* The cause of this thread's latest failure, valid until its next one. Never NULL. */
GV_API const char *gv_last_error(void);

/* "MAJOR.MINOR.PATCH" of the library in use. */
GV_API const char *gv_version(void);

#endif
