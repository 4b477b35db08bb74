/* --expect: is this what was paid for? Names compare by whole words, so A10 is not A100. */
#include "verify/rules/rules.h"
#include "verify/rules/traits.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EXPECTATION_BYTES = 120 };

/* A name as lower-case letters and digits, and where its words begin. */
typedef struct words {
    char letters[GV_DEVICE_TEXT_CAPACITY];
    size_t starts[GV_DEVICE_TEXT_CAPACITY]; /* one more than there are words */
    size_t count;
} words;

static words split(const char *text)
{
    words split = {0};
    size_t length = 0;
    for (bool inside = false; *text && length + 1 < sizeof split.letters; text++) {
        bool is_letter = isascii(*text) && isalnum((unsigned char)*text);
        if (is_letter && !inside)
            split.starts[split.count++] = length;
        if (is_letter)
            split.letters[length++] = (char)tolower((unsigned char)*text);
        inside = is_letter;
    }
    split.starts[split.count] = length;
    return split;
}

/* Whether one word, or several in a row, spell `run`: "rtx4090" is in "RTX 4090". */
static bool has_run(const words *name, const char *run)
{
    const size_t length = strlen(run);
    for (size_t first = 0; first < name->count; first++) {
        for (size_t end = first + 1; end <= name->count; end++) {
            if (name->starts[end] - name->starts[first] == length &&
                memcmp(name->letters + name->starts[first], run, length) == 0)
                return true;
        }
    }
    return false;
}

static bool has_any(const words *name, const char *const *runs)
{
    while (*runs && !has_run(name, *runs))
        runs++;
    return *runs != NULL;
}

/* Since Hopper the driver's name of an SXM board no longer says so. */
static bool is_socket(const gv_case *gpu, const words *name, const char *run)
{
    static const char *const sockets[] = {"sxm", "sxm2", "sxm3", "sxm4", "sxm5", "sxm6", NULL};
    static const char *const cards[] = {"pcie", "nvl", "cnx", "gh200", "gb200", "gb300", NULL};
    const double cc = gpu->model ? gpu->model->cc : 0;
    if (has_any(name, sockets))
        return strcmp(run, "sxm") == 0;
    return cc >= 90 && cc < 110 && !has_any(name, cards) &&
           (strcmp(run, "sxm") == 0 || strcmp(run, cc == 90 ? "sxm5" : "sxm6") == 0);
}

static bool is_memory_size(const gv_case *gpu, const char *run)
{
    char *unit;
    double nominal = (double)strtoul(run, &unit, 10) * GV_GIB;
    return (!strcmp(unit, "gb") || !strcmp(unit, "gib") || !strcmp(unit, "g")) &&
           gv_memory_is_nominally(gv_case_claim(gpu, GV_PROP_MEMORY_BYTES), nominal);
}

static bool describes(const gv_case *gpu, const words *name, const char *run)
{
    static const char *const filler[] = {"nvidia", "geforce", "tesla", "gpu"};
    const char *partition = gv_json_get_text(json_object_get(gpu->entry, "partition"), "kind", "");
    for (size_t i = 0; i < GV_COUNT(filler); i++) {
        if (strcmp(run, filler[i]) == 0)
            return true;
    }
    return has_run(name, run) || is_socket(gpu, name, run) || is_memory_size(gpu, run) ||
           strcmp(run, partition) == 0 ||
           (gpu->model &&
            (!strcasecmp(run, gpu->model->chip) || !strcasecmp(run, gpu->model->memory_type)));
}

/* Copies the first word that nothing describes, alone or joined to its neighbours ("80 GB"). */
static bool find_unmet_word(const gv_case *gpu, const words *wanted, const words *name, char *run)
{
    for (size_t first = 0, end; first < wanted->count; first = end) {
        for (end = wanted->count; end > first; end--) {
            gv_string_copy(run, wanted->starts[end] - wanted->starts[first] + 1,
                           wanted->letters + wanted->starts[first]);
            if (describes(gpu, name, run))
                break;
        }
        if (end == first)
            return true;
    }
    return false;
}

/* An RTX 4090 Laptop GPU has every word of "rtx 4090" and is another chip. */
static const char *unasked_variant(const words *wanted, const words *name)
{
    static const char *const variants[] = {"laptop", "mobile", "embedded", "ti",
                                           "super",  "d",      "se"};
    bool names_a_model = strpbrk(wanted->letters, "0123456789") != NULL;
    for (size_t i = 0; i < GV_COUNT(variants) && names_a_model; i++) {
        /* It may be glued to the number, as in "3080ti". */
        const char *asked = strstr(strpbrk(wanted->letters, "0123456789"), variants[i]);
        if (has_run(name, variants[i]) && !asked)
            return variants[i];
    }
    return NULL;
}

static bool asks_for_slice(const words *wanted, const words *name)
{
    static const char *const kinds[] = {"mig", "vgpu", "grid", NULL};
    bool names_profile = name->count > 1 &&
                         strchr("abcq", name->letters[name->starts[name->count] - 1]) &&
                         has_run(wanted, name->letters + name->starts[name->count - 1]);
    bool names_mig_profile = name->count > 2 && has_run(name, "mig") &&
                             has_run(wanted, name->letters + name->starts[name->count - 2]);
    return has_any(wanted, kinds) || names_profile || names_mig_profile;
}

/* A name that the catalogue lacks must not pass for a model that it has: if the expected text holds
 * one of its names, some such model must have this capability. */
static bool borrows_a_name(const gv_case *gpu, const words *wanted)
{
    const gv_catalog *catalog = gpu->judging->catalog;
    bool listed = false;
    for (const gv_model *row = catalog->rows; row < catalog->rows + catalog->count; row++) {
        if (!has_run(wanted, row->key))
            continue;
        if (row->cc == gv_case_claim(gpu, GV_PROP_CC))
            return false;
        listed = true;
    }
    return listed && gv_device_has(&gpu->claims, GV_PROP_CC);
}

static void explain(const gv_case *gpu, gv_text *reason)
{
    const words wanted = split(gpu->judging->expected_name), name = split(gv_case_name(gpu));
    const char *variant = unasked_variant(&wanted, &name);
    char word[GV_DEVICE_TEXT_CAPACITY];
    if (name.count == 0)
        gv_text_add(reason, "the report does not name it");
    else if (find_unmet_word(gpu, &wanted, &name, word))
        gv_text_printf(reason, "\"%s\" does not describe it", word);
    else if (variant)
        gv_text_printf(reason, "the \"%s\" variant is another product", variant);
    else if (gpu->identity == GV_IDENTITY_MISMATCH)
        gv_text_add(reason, "it has that name, but is not what its name says");
    else if (gpu->identity == GV_IDENTITY_UNKNOWN && borrows_a_name(gpu, &wanted))
        gv_text_add(reason, "that model has another capability");
    else if (gpu->identity == GV_IDENTITY_PARTITION && !asks_for_slice(&wanted, &name))
        gv_text_add(reason, "it is only a slice; add \"MIG\" or \"vGPU\" if that is what was sold");
    else if (gpu->identity != GV_IDENTITY_PARTITION && gpu->shared && gpu->model &&
             gv_case_claim(gpu, GV_PROP_SM_COUNT) < gpu->model->sm_count)
        gv_text_add(reason, "MPS gives this process only some of its SMs");
    else if (gpu->short_of_memory)
        gv_text_add(reason, "it has that name, but not the memory");
}

void gv_rule_expectation(gv_case *gpu)
{
    const char *expected = gpu->judging->expected_name;
    gv_text reason = {0};
    if (!expected)
        return;
    explain(gpu, &reason);
    bool met = reason.length == 0 && !reason.failed;
    gv_finding *finding =
        met ? gv_case_note(gpu, "expect-met", "it is the \"%s\" that was expected%s", expected,
                           gpu->identity == GV_IDENTITY_UNKNOWN ? ", by its name alone" : "")
            : gv_case_add(gpu, GV_SEVERITY_ERROR, "expect-name",
                          "it is not the \"%s\" that was expected: %s", expected,
                          gv_text_string(&reason));
    gv_finding_evidence(finding, "found: %s, memory %s",
                        gv_device_text(&gpu->claims, GV_PROP_NAME, "no name"),
                        gv_format_bytes(gv_case_claim(gpu, GV_PROP_MEMORY_BYTES)).text);
    gv_json_set_bool(gpu->entry, "as_expected", met);
    gv_text_free(&reason);
}

gv_status gv_expectation_check(const char *expected_name)
{
    if (strlen(expected_name) > MAX_EXPECTATION_BYTES)
        return gv_fail(GV_ERROR_ARGUMENT, "--expect takes at most %d bytes", MAX_EXPECTATION_BYTES);
    if (split(expected_name).count == 0)
        return gv_fail(GV_ERROR_ARGUMENT, "--expect needs a model's name, as in \"rtx 4090\"");
    return GV_OK;
}
