#include "harden/trial.h"

#include "os/file.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/test.h"

#include <unistd.h>

/* The stand-in's own memory is left to the books of faulty/driver.c. */
static const char script[] =
    "export FAULT_FOLDER='%s' IN='%s' STANDIN_FAIL='?' %s%s %s "
    "PATH='%s/tests/harden/faulty':$PATH\n"
    "F=$FAULT_FOLDER; export OUT=$F/out TMPDIR=$F/tmp HOME=$F BUILD='%s'\n"
    "export ASAN_OPTIONS=log_path=$F/wrongs UBSAN_OPTIONS=log_path=$F/wrongs:print_stacktrace=1\n"
    "export LSAN_OPTIONS=suppressions=$PWD/tests/harden/standin.supp:print_suppressions=0\n"
    "rm -rf \"$F\"; mkdir \"$F\" \"$OUT\" \"$TMPDIR\"\n"
    "%s\n"
    "status=$?; cd \"$F\"\n"
    /* The leak checker says this of a worker that is killed, with its parent, while it looks. */
    "{ cat wrongs* | grep -v 'Unable to get registers from thread'\n"
    "  find tmp out -mindepth 1 -path 'tmp/*' -o -name '*.part'; } >all 2>/dev/null\n"
    "find out -type f ! -name '.*' -exec cksum {} + >files\n"
    "exit $status";

static void read_if_there(const char *path, gv_text *text)
{
    if (access(path, F_OK) == 0)
        assert_ok(gv_file_read(path, GV_GIB, text));
}

void trial_run(const scenario *what, const char *site, bool lasts, trial *result)
{
    static const char *folder, *inputs, *wrongs, *files, *sites, *struck;
    if (!folder) {
        folder = scratch_path("trial"), inputs = scratch_path("in");
        wrongs = scratch_path("trial/all"), files = scratch_path("trial/files");
        sites = scratch_path("trial/sites"), struck = scratch_path("trial/struck");
    }
    const program_result *run =
        run_program(script, folder, inputs, site ? "FAULT_SITE=" : "", site ? site : "",
                    lasts ? "FAULT_LASTS=1" : "", program_folder(), program_folder(), what->line);
    *result = (trial){.exit_code = run->exit_code, .struck = access(struck, F_OK) == 0};
    gv_text_append(&result->out, run->out, run->out_length);
    gv_text_add(&result->err, run->err);
    read_if_there(wrongs, &result->wrongs);
    read_if_there(files, &result->files);
    read_if_there(sites, &result->sites);
}

void trial_free(trial *result)
{
    gv_text_free(&result->out);
    gv_text_free(&result->err);
    gv_text_free(&result->files);
    gv_text_free(&result->wrongs);
    gv_text_free(&result->sites);
}

bool site_is_driver_call(const char *site)
{
    return gv_string_starts_with(site, "cu") || gv_string_starts_with(site, "nvml");
}

static bool has(const gv_text *text, const char *part)
{
    return strstr(gv_text_string(text), part) != NULL;
}

static bool says(const trial *run, const char *part)
{
    return has(&run->out, part) || has(&run->err, part);
}

/* Each file that it wrote is one that the clean run wrote too. */
static bool has_only_whole_files(const trial *clean, const trial *faulty)
{
    for (const char *line = gv_text_string(&faulty->files), *end; (end = strchr(line, '\n'));
         line = end + 1) {
        if (!memmem(gv_text_string(&clean->files), clean->files.length, line,
                    (size_t)(end + 1 - line)))
            return false;
    }
    return true;
}

static bool gives_the_same(const trial *clean, const trial *faulty)
{
    return faulty->files.length == clean->files.length && faulty->out.length == clean->out.length &&
           memcmp(gv_text_string(&faulty->out), gv_text_string(&clean->out), clean->out.length) ==
               0;
}

static const char *object_to_shortage(const scenario *what, const char *site, const trial *clean,
                                      const trial *faulty)
{
    bool names_cause =
        says(faulty, "out of memory") || says(faulty, "Cannot allocate memory") ||
        (gv_string_starts_with(site, "pthread_create") && says(faulty, "threads could be started"));
    if (faulty->exit_code == 2)
        return names_cause ? NULL : "the message does not name the cause";
    /* A test that could not finish is inconclusive, and what was found before it stands. */
    if (names_cause && !(what->traits & SAME_EACH_TIME) &&
        (faulty->exit_code == 3 || (faulty->exit_code == 1 && clean->exit_code == 1)))
        return NULL;
    if (faulty->exit_code != clean->exit_code)
        return "the exit status is wrong";
    if (what->traits & SAME_EACH_TIME)
        return gives_the_same(clean, faulty) ? NULL : "the result changed, and nothing says so";
    /* Work can do without a thread of its own, and the cores can be counted without hwloc. */
    static const char *const dispensable[] = {"pthread_create", "hwloc"};
    for (size_t i = 0; i < GV_COUNT(dispensable); i++) {
        if (gv_string_starts_with(site, dispensable[i]))
            return NULL;
    }
    return "the failure went unnoticed";
}

/* Questions whose answer may be unknown, and the giving back of things. */
static bool can_do_without(const char *site)
{
    static const char *const parts[] = {"nvml",
                                        "symbol:",
                                        "cuDeviceGet",
                                        "cuDriverGetVersion",
                                        "cuDeviceTotalMem",
                                        "CanAccess",
                                        "Occupancy",
                                        "GetFlags",
                                        "Free",
                                        "Destroy",
                                        "Unload",
                                        "Release",
                                        "Pop",
                                        "Disable",
                                        "Push"};
    for (size_t i = 0; i < GV_COUNT(parts); i++) {
        if (strstr(site, parts[i]))
            return true;
    }
    return false;
}

static const char *object_to_refusal(const scenario *what, const char *site, const trial *clean,
                                     const trial *faulty)
{
    static const char *const accusations[] = {"\"faulty\"", "\"degraded\"", "\"mismatch\"",
                                              "\"modified\""};
    for (size_t i = 0; i < GV_COUNT(accusations); i++) {
        if (says(faulty, accusations[i]) && !says(clean, accusations[i]))
            return "a sound card is accused";
    }
    if (faulty->exit_code == clean->exit_code) {
        /* A kernel that runs past its buffer shows as a wait that fails, and gets a warning. */
        const bool warns =
            gv_string_starts_with(site, "cuCtxSynchronize") && says(faulty, "odd-size-failed");
        if (!(what->traits & NEEDS_NO_GPU) && clean->exit_code == 0 && !can_do_without(site) &&
            !warns)
            return "a false pass";
        bool must_match = (what->traits & SAME_EACH_TIME) && !(what->traits & JUDGES_DRIVER);
        return must_match && !gives_the_same(clean, faulty) ? "the result changed" : NULL;
    }
    bool is_finding = (what->traits & JUDGES_DRIVER) || says(faulty, "gpu-missing");
    if (faulty->exit_code != 3 && !(faulty->exit_code == 1 && is_finding))
        return "the exit status is wrong";
    /* The stand-in has no device node, so without its library the doctor may see no GPU at all. */
    static const char *const causes[] = {"stand-in refused",  "CUDA_ERROR_UNKNOWN",
                                         "cuda-init-failed",  "too old",
                                         "gpu-sensor-errors", "nvml-silent"};
    bool named = gv_string_starts_with(site, "symbol:") && says(faulty, "no usable GPU");
    for (size_t i = 0; i < GV_COUNT(causes); i++)
        named = named || says(faulty, causes[i]);
    return named ? NULL : "the message does not name the cause";
}

const char *trial_objection(const scenario *what, const char *site, const trial *clean,
                            const trial *faulty)
{
    if (faulty->wrongs.length > 0)
        return "something leaked, broke or was left behind";
    if ((what->traits & SAME_EACH_TIME) && !has_only_whole_files(clean, faulty))
        return "a file is not whole";
    if (!faulty->struck) /* which sites a timed run reaches depends on the clock */
        return NULL;
    return site_is_driver_call(site) || gv_string_starts_with(site, "symbol:")
               ? object_to_refusal(what, site, clean, faulty)
               : object_to_shortage(what, site, clean, faulty);
}
