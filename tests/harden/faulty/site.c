#include "site.h"

#include <execinfo.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Four callers reach past the helpers of base/ and driver/ to the code that must cope. */
enum { CALLERS = 4, OWN_FRAMES = 2, MOST_FRAMES = 10, MOST_SITES = 1 << 14 };

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's name */
extern const char __executable_start[], etext[];

static int open_record(const char *name, int flags)
{
    char path[PATH_MAX];
    const char *folder = getenv("FAULT_FOLDER");
    if (!folder)
        return -1;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return open(path, flags | O_CLOEXEC, 0600);
}

static bool add_line(const char *name, int flags, const char *line)
{
    int fd = open_record(name, O_WRONLY | O_CREAT | O_APPEND | flags);
    return fd >= 0 && dprintf(fd, "%s\n", line) > 0 && close(fd) == 0;
}

void site_wrong(const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    add_line("wrongs", 0, line);
}

bool site_has_struck(void)
{
    int fd = open_record("struck", O_RDONLY);
    return fd >= 0 && close(fd) == 0;
}

static bool is_new(uint64_t hash)
{
    static _Atomic uint64_t seen[MOST_SITES];
    for (uint64_t at = hash;; at++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&seen[at % MOST_SITES], &found, hash))
            return true;
        if (found == hash)
            return false;
    }
}

static bool matches(const char *id)
{
    const char *chosen = getenv("FAULT_SITE");
    if (chosen)
        return strcmp(chosen, id) == 0;
    uint64_t hash = 0xCBF29CE484222325; /* FNV-1a */
    for (const char *at = id; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001B3;
    if (is_new(hash))
        add_line("sites", 0, id);
    return false;
}

/* An id is "NAME:DETAIL:CALLER:CALLER...", with the offsets that addr2line takes. */
bool site_strikes(const char *name, uint64_t detail)
{
    static atomic_bool spent;
    const char *chosen = getenv("FAULT_SITE");
    if (spent || (chosen && strncmp(chosen, name, strlen(name)) != 0))
        return false;

    char id[192];
    void *frames[MOST_FRAMES];
    int depth = backtrace(frames, MOST_FRAMES), found = 0;
    int length = snprintf(id, sizeof id, "%s:%" PRIu64, name, detail);
    for (int i = 0; i < depth && found < OWN_FRAMES + CALLERS; i++) {
        const char *frame = frames[i];
        if (frame >= __executable_start && frame < etext && found++ >= OWN_FRAMES)
            length += snprintf(id + length, sizeof id - (size_t)length, ":%tx",
                               frame - 1 - __executable_start);
    }
    if (!matches(id))
        return false;
    spent = true;
    return add_line("struck", O_EXCL, id);
}

bool site_is_chosen(const char *name, const char *detail)
{
    char id[192];
    snprintf(id, sizeof id, "%s:%s", name, detail);
    return matches(id) && add_line("struck", 0, id);
}
