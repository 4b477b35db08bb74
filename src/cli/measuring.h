/* Runs the probes in a worker, and files what it sends under each device's "measured". */
#ifndef CLI_MEASURING_H
#define CLI_MEASURING_H

#include "verify/suite.h"

typedef struct cli_measuring {
    gv_suite suite; /* its functions are not used */
    bool force;
    double timeout_seconds;
} cli_measuring;

/* A worker that hangs or crashes is a "failure" of the GPUs that it had not finished. After Ctrl-C
 * it returns GV_ERROR_INTERRUPTED, and the devices hold what had come. */
gv_status cli_measure(const cli_measuring *measuring, json_t *devices);

#endif
