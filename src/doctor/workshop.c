#include "doctor/workshop.h"

#include "base/child.h"

#include <errno.h>
#include <ftw.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static gv_workshop *first_open; /* of those that have a folder */
static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;

/* Under the lock, so that no folder exists that gv_workshop_abandon_all would miss. */
static bool make_folder(gv_workshop *workshop, const char *parent)
{
    gv_path made = gv_path_of("%s/gpuvet-XXXXXX", parent);
    pthread_mutex_lock(&open_lock);
    bool exists = mkdtemp(made.text) != NULL;
    if (exists) {
        if (!realpath(made.text, workshop->folder.text))
            workshop->folder = made;
        workshop->next_open = first_open;
        first_open = workshop;
    }
    pthread_mutex_unlock(&open_lock);
    return exists;
}

void gv_workshop_open(gv_workshop *workshop, double timeout_seconds)
{
    const char *chosen = getenv("TMPDIR"), *parent = chosen && *chosen ? chosen : "/tmp";
    struct statvfs volume;
    *workshop = (gv_workshop){.timeout_seconds = timeout_seconds, .stalled = json_array()};
    if (!make_folder(workshop, parent))
        snprintf(workshop->trouble, sizeof workshop->trouble, "no folder can be made in %.150s: %s",
                 parent, strerror(errno));
    else if (statvfs(workshop->folder.text, &volume) == 0 && (volume.f_flag & ST_NOEXEC))
        snprintf(workshop->trouble, sizeof workshop->trouble, "%.150s is mounted noexec", parent);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    remove(path);
    return 0;
}

/* Of one workshop, or with NULL of all. The caller holds the lock. */
static void remove_folders(const gv_workshop *chosen)
{
    enum { OPEN_FOLDERS = 8 };
    for (gv_workshop **link = &first_open, *each; (each = *link);) {
        if (chosen && each != chosen) {
            link = &each->next_open;
            continue;
        }
        nftw(each->folder.text, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
        *link = each->next_open;
    }
}

void gv_workshop_abandon_all(void)
{
    /* The lock stays taken: another thread must not make a folder before the process ends. */
    pthread_mutex_lock(&open_lock);
    remove_folders(NULL);
}

void gv_workshop_close(gv_workshop *workshop)
{
    pthread_mutex_lock(&open_lock);
    remove_folders(workshop);
    pthread_mutex_unlock(&open_lock);
    gv_text_free(&workshop->output);
    json_decref(workshop->stalled);
    *workshop = (gv_workshop){0};
}

/* Ours, with `temporary` for TMPDIR, and with messages in the English that the log reader knows. */
static const char **make_environment(const char *temporary)
{
    size_t count = 0, kept = 0;
    while (environ && environ[count])
        count++;
    const char **variables = calloc(count + 3, sizeof *variables);
    if (!variables)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (!gv_string_starts_with(environ[i], "TMPDIR=") &&
            !gv_string_starts_with(environ[i], "LC_ALL="))
            variables[kept++] = environ[i];
    }
    variables[kept++] = "LC_ALL=C";
    variables[kept] = temporary;
    return variables;
}

int gv_workshop_run(gv_workshop *workshop, const char *const *arguments)
{
    gv_text_clear(&workshop->output);
    if (workshop->status != GV_OK)
        return GV_RUN_FAILED;
    if (gv_json_list_has(workshop->stalled, arguments[0]))
        return GV_RUN_STALLED;

    const char *folder = *workshop->folder.text ? workshop->folder.text : "/";
    gv_path temporary = gv_path_of("TMPDIR=%s", folder);
    const char **environment = make_environment(*workshop->folder.text ? temporary.text : NULL);
    gv_child_options options = {.arguments = arguments,
                                .environment = environment,
                                .folder = folder,
                                .timeout_seconds = workshop->timeout_seconds};
    gv_child child = {.exit_code = GV_RUN_FAILED};
    gv_status status =
        environment ? gv_child_run(&options, &child, &workshop->output) : gv_fail_memory();
    free(environment);

    if (status == GV_ERROR_TIMEOUT) {
        gv_list_add(workshop->stalled, arguments[0]);
        return GV_RUN_STALLED;
    }
    if (status == GV_ERROR_IO)
        gv_text_printf(&workshop->output, "%s\n", gv_last_error());
    else
        workshop->status = status;
    if (child.signal)
        gv_text_printf(&workshop->output, "%s crashed: %s\n", gv_path_name(arguments[0]),
                       strsignal(child.signal));
    return child.exit_code;
}
