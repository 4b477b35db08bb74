/* A sick driver hangs or crashes its caller, so reporting commands touch it only in a worker:
 * gpuvet itself, started again, which streams JSON records back as it goes. */
#ifndef CLI_WORKER_H
#define CLI_WORKER_H

#include "base/child.h"
#include "base/json.h"
#include "cli/options.h"

#define CLI_WORKER_COMMAND "--worker"

/* In the worker. A job's failure reaches the parent with its status and message. */
#define JOB(name) gv_status cli_job_##name(const json_t *request);
#include "cli/jobs.def"
#undef JOB

/* Sends a record and releases it. Safe from any thread. */
gv_status cli_worker_send(json_t *record);

/* Says what comes next, as in "calling cuInit", for the message if it never ends. */
void cli_worker_step(const char *format, ...) GV_PRINTF(1, 2);

/* Ends the job for the parent as out of memory, and needs none to do so. */
void cli_worker_send_shortage(void);

int cli_worker_main(const char *job, const char *request);

/* In the parent. */
typedef struct cli_worker {
    gv_child child;
    gv_text unread;
    char step[128];
    bool done;
} cli_worker;

/* --timeout: how long a worker may stay silent. Every record and step starts it afresh. */
gv_status cli_worker_timeout(const cli_arguments *arguments, double *seconds);

/* The path of the running gpuvet. */
gv_status cli_worker_program(char *path, size_t capacity);

/* Follow it with cli_worker_stop, whatever it returns. */
gv_status cli_worker_start(const char *job, const json_t *request, double timeout_seconds,
                           cli_worker *worker);

/* The next record, which the caller releases; NULL once the job has ended well. A hang is
 * GV_ERROR_TIMEOUT and a crash GV_ERROR_GPU. */
gv_status cli_worker_next(cli_worker *worker, json_t **record);

void cli_worker_stop(cli_worker *worker);

/* Start, read and stop. On failure `records`, an array, holds what came before it. */
gv_status cli_worker_run(const char *job, const json_t *request, double timeout_seconds,
                         json_t *records);

#endif
