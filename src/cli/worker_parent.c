/* The parent's side of a worker. */
#include "cli/worker.h"

#include "base/clock.h"

#include <limits.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* Without persistence mode, cuInit on eight GPUs can take tens of seconds. */
static const double default_timeout_seconds = 60;

gv_status cli_worker_timeout(const cli_arguments *arguments, double *seconds)
{
    *seconds = default_timeout_seconds;
    return cli_seconds(arguments, OPTION_TIMEOUT, 0.01, 86400, seconds);
}

gv_status cli_worker_program(char *path, size_t capacity)
{
    ssize_t length = readlink("/proc/self/exe", path, capacity - 1);
    if (length >= 0) {
        path[length] = '\0';
        return GV_OK;
    }
    /* A chroot may have no /proc. */
    gv_string_copy(path, capacity, (const char *)getauxval(AT_EXECFN));
    return access(path, X_OK) == 0 ? GV_OK : gv_fail_errno("cannot find gpuvet's own program");
}

gv_status cli_worker_start(const char *job, const json_t *request, double timeout_seconds,
                           cli_worker *worker)
{
    char program[PATH_MAX];
    gv_text text = {0};
    *worker = (cli_worker){.child.fd = -1, .step = "starting"};
    GV_TRY(cli_worker_program(program, sizeof program));
    if (request)
        gv_json_dump(request, JSON_COMPACT, &text);
    else
        gv_text_add(&text, "{}");

    const char *const arguments[] = {program, CLI_WORKER_COMMAND, job, text.data, NULL};
    gv_child_options options = {
        .arguments = arguments, .timeout_seconds = timeout_seconds, .private_channel = true};
    gv_status status = gv_text_status(&text);
    if (status == GV_OK)
        status = gv_child_start(&options, &worker->child);
    gv_text_free(&text);
    return status;
}

static gv_status read_message(cli_worker *worker, json_t **message)
{
    gv_text *unread = &worker->unread;
    const char *newline;
    while (!(newline = strchr(gv_text_string(unread), '\n'))) {
        bool ended = false;
        gv_status status = gv_child_read(&worker->child, unread, &ended);
        if (status == GV_ERROR_TIMEOUT)
            return gv_fail(status, "%s while %s", gv_last_error(), worker->step);
        GV_TRY(status);
        if (ended && worker->child.signal)
            return gv_fail(GV_ERROR_GPU, "the worker crashed while %s: %s", worker->step,
                           strsignal(worker->child.signal));
        if (ended)
            return gv_fail(GV_ERROR_GPU, "the worker exited with status %d while %s",
                           worker->child.exit_code, worker->step);
    }
    size_t length = (size_t)(newline + 1 - unread->data);
    *message = json_loadb(unread->data, length, 0, NULL);
    unread->length -= length;
    memmove(unread->data, unread->data + length, unread->length + 1);
    worker->child.deadline = gv_clock_seconds() + worker->child.timeout_seconds;
    return *message ? GV_OK
                    : gv_fail(GV_ERROR_GPU, "the worker sent garbage while %s", worker->step);
}

gv_status cli_worker_next(cli_worker *worker, json_t **record)
{
    gv_status status = GV_OK;
    for (*record = NULL; !*record && !worker->done;) {
        json_t *message = NULL;
        GV_TRY(read_message(worker, &message));
        *record = json_incref(json_object_get(message, "record"));
        gv_string_copy(worker->step, sizeof worker->step,
                       gv_json_get_text(message, "step", worker->step));
        worker->done = json_object_get(message, "status") != NULL;
        status = (gv_status)gv_json_get_integer(message, "status", GV_OK);
        if (status != GV_OK)
            gv_error_set("%s", gv_json_get_text(message, "error", "the worker failed"));
        json_decref(message);
    }
    return status;
}

void cli_worker_stop(cli_worker *worker)
{
    gv_child_stop(&worker->child);
    gv_text_free(&worker->unread);
}

gv_status cli_worker_run(const char *job, const json_t *request, double timeout_seconds,
                         json_t *records)
{
    cli_worker worker;
    gv_status status = cli_worker_start(job, request, timeout_seconds, &worker);
    while (status == GV_OK && !worker.done) {
        json_t *record;
        status = cli_worker_next(&worker, &record);
        if (record)
            json_array_append_new(records, record);
    }
    cli_worker_stop(&worker);
    return status;
}
