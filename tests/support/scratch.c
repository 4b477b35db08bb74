#include "support/scratch.h"

#include "support/test.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct kept_path {
    struct kept_path *next;
    char text[];
} kept_path;

static char folder[PATH_MAX];
static kept_path *kept;

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void make_folder(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/gpuvet-test-XXXXXX", parent ? parent : "/tmp");
    require(mkdtemp(folder), "cannot make %s", folder);
    atexit(remove_folder);
}

const char *scratch_path(const char *name)
{
    if (!*folder)
        make_folder();
    size_t capacity = strlen(folder) + strlen(name) + 2;
    kept_path *path = malloc(sizeof *path + capacity);
    require(path, "out of memory");
    path->next = kept;
    kept = path;
    snprintf(path->text, capacity, "%s/%s", folder, name);
    for (char *slash = path->text + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path->text, 0755);
        *slash = '/';
    }
    return path->text;
}

const char *scratch_write(const char *name, const void *bytes, size_t length)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0,
            "cannot write %s", path);
    return path;
}

const char *scratch_text(const char *name, const char *text)
{
    return scratch_write(name, text, strlen(text));
}
