/* Ranks the causes in a log, using the versions that the log gives. */
#include "doctor/case.h"
#include "doctor/judge.h"
#include "doctor/template.h"
#include "doctor/xid.h"
#include "driver/cuda_errors.h"

#include <string.h>

static const struct reading {
    bool certain;
    const char *cause;
    const char *sign;
    const char *conditions;
} readings[] = {
#define CERTAIN(cause, sign, conditions) {true, cause, sign, conditions},
#define GUESS(cause, sign, conditions) {false, cause, sign, conditions},
#include "doctor/log_readings.def"
#undef CERTAIN
#undef GUESS
};

enum { OFF_THE_BUS = 79, FIRST_ARCH_STILL_BUILT = 75, FIRST_ARCH_EVER_TOO_NEW = 60 };

static gv_release value_of(const json_t *digest, const char *name)
{
    return gv_fact_release(gv_fact(digest, "values"), name);
}

static gv_release toolkit_in(const json_t *digest)
{
    gv_release told = value_of(digest, "toolkit");
    return gv_release_without_patch(told.parts >= 2 ? told : value_of(digest, "toolkit_folder"));
}

static int arch_in(const json_t *digest)
{
    int cc = gv_cc_parse(gv_fact_text(digest, "values/arch"));
    return cc ? cc : gv_cc_parse(gv_fact_text(digest, "values/cc"));
}

/* nvcc refuses an old architecture and a new one in the same words. A path in the log may belong to
 * a toolkit that was not the one to run, so only nvcc's own word shows that two are mixed. */
static gv_fit judge_arch(const json_t *digest)
{
    int cc = arch_in(digest);
    gv_fit fit = gv_toolkit_fit_capability(toolkit_in(digest), cc);
    if (fit != GV_FIT_UNKNOWN && (fit != GV_FIT_OK || value_of(digest, "toolkit").parts))
        return fit;
    return cc >= FIRST_ARCH_STILL_BUILT         ? GV_FIT_TOO_NEW
           : cc && cc < FIRST_ARCH_EVER_TOO_NEW ? GV_FIT_TOO_OLD
                                                : GV_FIT_UNKNOWN;
}

static void clue_versions(gv_case *c, const json_t *digest)
{
    gv_release toolkit = toolkit_in(digest), limit = value_of(digest, "gcc_limit");
    const gv_toolkit *row = gv_toolkit_find(toolkit);
    gv_release gcc = gv_release_without_patch(value_of(digest, "gcc"));
    c->driver_cuda = value_of(digest, "driver_cuda");
    if (!c->driver_cuda.parts)
        c->driver_cuda = gv_release_from_cuda(value_of(digest, "driver_api").major);
    limit = limit.parts || !row ? limit : row->newest_gcc;

    gv_clue_toolkit(c, toolkit);
    gv_clue_release(c, "driver_cuda", c->driver_cuda.major ? c->driver_cuda : (gv_release){0});
    gv_clue_flag(c, "driver_suffices",
                 c->driver_cuda.major && toolkit.parts && !gv_case_is_beyond_driver(c, toolkit));
    gv_clue_release(c, "gcc_limit", limit);
    gv_clue_number(c, "clang_limit", value_of(digest, "clang_bound").major - 1);
    gv_clue_flag(c, "clang",
                 gv_fact(digest, "signs/clang_refused") && !gv_fact(digest, "signs/gcc_refused"));
    if (limit.parts && gv_release_exceeds(gcc, limit) && !gv_fact(c->clues, "clang"))
        gv_clue_release(c, "compiler_version", gcc);
    gv_clue_release(c, "driver", value_of(digest, "driver"));
    gv_clue_number(c, "driver_branch", value_of(digest, "driver").major);
    gv_clue_release(c, "library_version", value_of(digest, "library_version"));
    gv_clue_release(c, "manager", value_of(digest, "manager"));
    gv_clue_release(c, "torch_cuda", value_of(digest, "torch_cuda"));
    gv_clue_number(c, "branch", value_of(digest, "branch").major);
}

/* Whether the line gives the variable a value that is empty or negative, as opposed to naming it.
 */
static bool shows_hidden_gpus(const json_t *digest)
{
    static const char name[] = "CUDA_VISIBLE_DEVICES";
    const char *at = strstr(gv_fact_text(digest, "signs/visible/text"), name);
    if (!at)
        return false;
    at += strlen(name);
    at += strspn(at, "'\"] ");
    if (*at != '=' && *at != ':')
        return gv_string_starts_with(at, "is set to an empty") ||
               gv_string_starts_with(at, "is set to -1");
    gv_path word =
        gv_path_until(at + 1 + (*at == ':' || at[-1] == ' ' ? strspn(at + 1, " ") : 0), " ,");
    const char *value = word.text + strspn(word.text, "'\"");
    return !*value || *value == '-';
}

/* A bare number stands for the sign that its words would have given. */
static const char *sign_of_code(const json_t *digest)
{
    static const struct {
        int code;
        const char *sign;
    } signs[] = {{3, "error_3"},
                 {GV_CODE_STUB, "stub"},
                 {GV_CODE_OLD_DRIVER, "insufficient"},
                 {GV_CODE_UNAVAILABLE, "error_46"},
                 {GV_CODE_NO_DEVICE, "error_100"},
                 {GV_CODE_NO_IMAGE, "no_image"},
                 {GV_CODE_NEW_PTX, "new_ptx"},
                 {GV_CODE_NOT_READY, "error_802"},
                 {GV_CODE_MISMATCH, "error_803"},
                 {GV_CODE_NO_COMPAT, "error_804"},
                 {GV_CODE_UNKNOWN, "error_999"}};
    const gv_cuda_error *error = gv_cuda_error_by_code(value_of(digest, "code").major);
    for (size_t i = 0; error && i < GV_COUNT(signs); i++) {
        if (signs[i].code == error->code)
            return signs[i].sign;
    }
    return NULL;
}

static const json_t *find_xid(const json_t *digest, int number)
{
    const json_t *entry;
    size_t i;
    json_array_foreach (gv_fact(digest, "xids"), i, entry) {
        if (gv_fact_number(entry, "xid") == number)
            return entry;
    }
    return NULL;
}

/* The signs, and a few that stand for others. The caller releases them. */
static json_t *gather_signs(const json_t *digest)
{
    static const char *const start_failures[] = {"error_100", "error_999", "insufficient",
                                                 "smi_failed", "no_libcuda"};
    json_t *signs = json_object();
    const json_t *lost = find_xid(digest, OFF_THE_BUS);
    if (sign_of_code(digest))
        json_object_set(signs, sign_of_code(digest), gv_fact(digest, "signs/code"));
    json_object_update(signs, gv_fact(digest, "signs"));
    for (size_t i = 0; i < GV_COUNT(start_failures); i++) {
        if (gv_fact(signs, start_failures[i]))
            json_object_set(signs, "fails_to_start", gv_fact(signs, start_failures[i]));
    }
    if (lost)
        json_object_set_new(
            signs, "xid_79",
            json_pack("{si ss}", "line", gv_fact_number(lost, "line"), "text", "Xid 79"));
    return signs;
}

static void clue_signs(gv_case *c, const json_t *digest, json_t *signs)
{
    const char *name;
    json_t *sign;
    gv_fit fit = judge_arch(digest);
    json_object_foreach (signs, name, sign)
        gv_clue_flag(c, name, true);
    gv_clue_flag(c, "arch_is_new", fit == GV_FIT_TOO_NEW);
    gv_clue_flag(c, "arch_is_old", fit == GV_FIT_TOO_OLD);
    gv_clue_flag(c, "arch_is_known", fit == GV_FIT_OK);
    gv_clue_flag(c, "hidden", shows_hidden_gpus(digest));
    gv_clue_flag(c, "compat_fails", gv_fact(signs, "compat") && gv_fact(signs, "error_803"));
    gv_clue_flag(c, "lacks_libcuda", gv_fact_equals(digest, "values/link_option", "-lcuda"));
    gv_clue(c, "address", gv_fact_text(find_xid(digest, OFF_THE_BUS), "address"));
}

/* What only one cause's templates may see. */
static void clue_cause(gv_case *c, const json_t *digest, const char *cause)
{
    static const struct {
        const char *cause;
        const char *clue;
        const char *value;
    } fixed[] = {
        {"glibc-floatn", "gcc_limit", "12"},
        {"gcc11-std-function", "gcc_limit", "10"},
        {"open-module-required", "open", "yes"},
        {"open-module-unsupported-gpu", "branch", "580"},
        {"open-module-unsupported-gpu", "legacy", "yes"},
        {"wsl-libcuda-path", "folder", "/usr/lib/wsl/lib"},
        {"wsl-linux-driver", "folder", "/usr/lib/wsl/lib"},
        {"wsl-no-driver", "failing", "yes"},
    };
    static const char *const mended_in[][2] = {
        {"glibc-float128", "9.2"}, {"glibc-arm-vector", "12.5"}, {"glibc-math-noexcept", "13.2"}};
    bool old = strcmp(cause, "arch-too-old") == 0, new = strcmp(cause, "arch-too-new") == 0;
    for (size_t i = 0; i < GV_COUNT(fixed); i++) {
        if (strcmp(cause, fixed[i].cause) == 0)
            gv_clue(c, fixed[i].clue, fixed[i].value);
    }
    gv_clue_wanted(c, value_of(digest, "torch_cuda"));
    for (size_t i = 0; i < GV_COUNT(mended_in); i++) {
        if (strcmp(cause, mended_in[i][0]) == 0)
            gv_clue_wanted(c, gv_release_after(mended_in[i][1], ""));
    }
    gv_clue_arch(c, arch_in(digest), old ? GV_FIT_TOO_OLD : new ? GV_FIT_TOO_NEW : GV_FIT_OK);
    gv_clue_wheel(c, arch_in(digest));
    gv_clue(c, "function", gv_fact(digest, "signs/noexcept_pi") ? "cospi and sinpi" : "rsqrt");
    gv_clue(c, "library",
            strcmp(cause, "cuda-lib-not-found") == 0
                ? gv_path_name(gv_fact_text(digest, "values/library"))
            : strcmp(cause, "cuda-lib-shadowed") != 0 ? ""
            : gv_fact(digest, "signs/old_cudnn")      ? "libcudnn"
                                                      : "libnvJitLink");
    gv_clue_number(c, "kernel_gcc", gv_fact(digest, "signs/old_kernel_gcc") ? 12 : 0);
}

/* The first guess from a sign is an error, since something did fail, and the rest are notes. */
static bool apply_readings(gv_case *c, const json_t *digest, const json_t *signs, const char *name,
                           bool certain)
{
    json_t *common = c->clues;
    bool any = false;
    for (size_t i = 0; i < GV_COUNT(readings); i++) {
        const struct reading *reading = &readings[i];
        const json_t *sign = gv_fact(signs, reading->sign);
        if (reading->certain != certain || !sign || gv_findings_find(c->findings, reading->cause) ||
            !gv_template_holds(reading->conditions, common))
            continue;
        c->clues = json_copy(common);
        clue_cause(c, digest, reading->cause);
        gv_blame(c, certain || !any ? GV_SEVERITY_ERROR : GV_SEVERITY_NOTE, reading->cause,
                 "line %d of %s: %s", gv_fact_number(sign, "line"), name,
                 gv_fact_text(sign, "text"));
        if (!certain)
            gv_blame_more(
                c, reading->cause, "%s",
                any ? "this is a less likely cause of it"
                    : "this is the likeliest cause of it; gpuvet doctor, run there, can tell");
        json_decref(c->clues);
        any = true;
    }
    c->clues = common;
    return any;
}

bool gv_blame_log(gv_case *c, const json_t *digest, const char *name, bool may_guess)
{
    gv_case local = *c;
    json_t *signs = gather_signs(digest);
    clue_versions(&local, digest);
    clue_signs(&local, digest, signs);
    bool any = apply_readings(&local, digest, signs, name, true) ||
               (may_guess && apply_readings(&local, digest, signs, name, false));
    json_decref(signs);
    return any;
}

/* The log's own machine if it names one, else the one that is reading it. */
static void clue_platform(gv_case *c, const json_t *digest, const json_t *system)
{
    static const char *const distributions[][2] = {{"ubuntu", "ubuntu"}, {"debian", "debian"},
                                                   {"fedora", "fedora"}, {"redhat", "rhel"},
                                                   {"suse", "suse"},     {"arch", "arch"}};
    json_t *os = json_object();
    for (size_t i = 0; i < GV_COUNT(distributions) && !gv_fact(os, "id"); i++) {
        if (gv_fact(gv_fact(digest, "signs"), gv_path_of("on_%s", distributions[i][0]).text))
            gv_fact_set_text(os, "id", distributions[i][1]);
    }
    if (!gv_fact(os, "id") || gv_fact_equals(system, "os/id", gv_fact_text(os, "id")))
        json_object_update(os, gv_fact(system, "os"));
    json_object_del(os, "container");
    gv_clue_platform(c, os);
    json_decref(os);
}

static void blame_xids(gv_case *c, const json_t *digest)
{
    static const gv_int_list survivable = {4, {63, 92, 94, 121}};
    const json_t *entry;
    size_t i;
    json_array_foreach (gv_fact(digest, "xids"), i, entry) {
        const gv_xid *xid = gv_xid_describe(gv_fact_number(entry, "xid"));
        bool grave =
            strcmp(xid->blames, "hardware") == 0 && !gv_int_list_has(&survivable, xid->number);
        if (xid->number != OFF_THE_BUS)
            gv_blame_xid(c,
                         grave                                 ? GV_SEVERITY_ERROR
                         : strcmp(xid->blames, "program") == 0 ? GV_SEVERITY_NOTE
                                                               : GV_SEVERITY_WARNING,
                         entry);
    }
}

gv_status gv_judge_log(const json_t *digest, const json_t *system, gv_findings *findings)
{
    gv_case c = {.system = system, .clues = json_object(), .findings = findings};
    clue_platform(&c, digest, system);
    gv_blame_log(&c, digest, "the log", true);
    blame_xids(&c, digest);
    json_decref(c.clues);
    return findings->failed ? gv_fail_memory() : GV_OK;
}
