/* STANDIN_FAIL="FUNCTION[@N][=WHAT]" spoils calls of FUNCTION ("*" is any): every one, the Nth
 * alone, or with "@N+" all from the Nth on. WHAT is an error code (999), "hang" or "crash".
 * With "?" for FUNCTION, the program's own standin_choose picks the calls.
 * STANDIN_LOG names a file that gets a line for each call. */
#include "standin.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((weak, visibility("default"))) bool standin_choose(const char *function);

static void log_call(const char *function)
{
    const char *path = getenv("STANDIN_LOG");
    int fd = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
    if (fd >= 0) {
        dprintf(fd, "%s\n", function);
        close(fd);
    }
}

static bool is_chosen(const char *rule, const char *function)
{
    static atomic_long matches;
    if (*rule == '?')
        return standin_choose && standin_choose(function);
    size_t length = strcspn(rule, "@=");
    if (*rule != '*' && (length != strlen(function) || strncmp(rule, function, length) != 0))
        return false;
    if (rule[length] != '@')
        return true;
    char *after;
    long chosen = strtol(rule + length + 1, &after, 10), count = ++matches;
    return count == chosen || (*after == '+' && count > chosen);
}

gv_cu_result standin_intercept(const char *function)
{
    const char *rule = getenv("STANDIN_FAIL");
    log_call(function);
    if (!rule || !is_chosen(rule, function))
        return GV_CU_SUCCESS;
    const char *what = strchr(rule, '=');
    if (!what)
        return GV_CU_UNKNOWN;
    if (strcmp(what, "=crash") == 0)
        raise(SIGABRT);
    if (strcmp(what, "=hang") == 0) {
        for (;;)
            pause();
    }
    return (gv_cu_result)strtol(what + 1, NULL, 10);
}
