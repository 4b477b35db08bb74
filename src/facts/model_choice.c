/* Finds the model that a person means by a name or by a part of one. */
#include "facts/model.h"

#include "base/nearest.h"

#include <string.h>

enum { MAX_CANDIDATES = 12 };

#define WORD_BREAKS " -/(),_"

/* The key of the next word of *text; false at its end. */
static bool next_word(const char **text, char key[GV_MODEL_NAME_CAPACITY])
{
    char word[GV_MODEL_NAME_CAPACITY] = "";
    *text += strspn(*text, WORD_BREAKS);
    size_t length = strcspn(*text, WORD_BREAKS);
    memcpy(word, *text, GV_MIN(length, sizeof word - 1));
    gv_model_key(word, key);
    *text += length;
    return length > 0;
}

static bool starts_with_words(const char *name, const char *key)
{
    char word[GV_MODEL_NAME_CAPACITY];
    while (*key && next_word(&name, word) && gv_string_starts_with(key, word))
        key += strlen(word);
    return !*key;
}

/* Whole words only: "3060ti" is in "RTX 3060 Ti", but "a10" is not in "A100". */
static bool has_words(const gv_model *model, const char *key)
{
    char skipped[GV_MODEL_NAME_CAPACITY];
    const char *name = model->name;
    if (!strstr(model->key, key))
        return false;
    while (!starts_with_words(name, key)) {
        if (!next_word(&name, skipped))
            return false;
    }
    return true;
}

typedef struct query {
    const char *text;
    char key[GV_MODEL_NAME_CAPACITY];
    bool exact;
} query;

static bool has_every_word(const gv_model *model, const char *text)
{
    char word[GV_MODEL_NAME_CAPACITY];
    while (next_word(&text, word)) {
        bool brand = strcmp(word, "nvidia") == 0 || strcmp(word, "geforce") == 0;
        if (!brand && strcasecmp(word, model->chip) != 0 && !has_words(model, word))
            return false;
    }
    return true;
}

static bool fits(const gv_model *model, const query *wanted)
{
    if (!gv_model_applies(model, 0))
        return false;
    if (!wanted->exact)
        return has_words(model, wanted->key) || has_every_word(model, wanted->text);
    if (!gv_string_starts_with(wanted->key, model->key))
        return false;
    const char *rest = wanted->key + strlen(model->key);
    return !*rest || strcasecmp(rest, model->chip) == 0;
}

/* The distinct pairs of name and capability that fit. */
typedef struct candidates {
    gv_model_choice items[MAX_CANDIDATES];
    size_t count;
    bool more;
} candidates;

static void add_sm_count(gv_int_list *counts, int count)
{
    if (count == 0 || gv_int_list_has(counts, count) || counts->count == GV_COUNT(counts->items))
        return;
    int at = counts->count++;
    for (; at > 0 && counts->items[at - 1] > count; at--)
        counts->items[at] = counts->items[at - 1];
    counts->items[at] = count;
}

static void add_candidate(candidates *found, const gv_model *model)
{
    size_t i = 0;
    while (i < found->count && (found->items[i].model->cc != model->cc ||
                                strcmp(found->items[i].model->key, model->key) != 0))
        i++;
    if (i == MAX_CANDIDATES) {
        found->more = true;
        return;
    }
    if (i == found->count)
        found->items[found->count++].model = model;
    add_sm_count(&found->items[i].sm_counts, model->sm_count);
}

/* Newest first, since a long list is cut short. */
static void collect(const gv_catalog *catalog, const query *wanted, candidates *found)
{
    for (size_t i = catalog->count; i-- > 0;) {
        if (fits(&catalog->rows[i], wanted))
            add_candidate(found, &catalog->rows[i]);
    }
}

static gv_status refuse_with_list(const char *text, const char *trouble, const candidates *found,
                                  bool with_chips)
{
    gv_text list = {0};
    for (size_t i = 0; i < found->count; i++) {
        const gv_model *model = found->items[i].model;
        bool add_chip = with_chips && *model->chip;
        gv_text_printf(&list, "\n  %s%s%s (%s)", model->name, add_chip ? " " : "",
                       add_chip ? model->chip : "", gv_cc_format(model->cc).text);
    }
    gv_status status = gv_text_status(&list);
    if (status == GV_OK)
        status = gv_fail(GV_ERROR_ARGUMENT, "\"%.80s\" %s%s%s", text, trouble,
                         gv_text_string(&list), found->more ? "\n  and more" : "");
    gv_text_free(&list);
    return status;
}

/* "H100 SXM" is no name, but its number leads to the right ones. */
static void collect_by_number(const gv_catalog *catalog, const char *text, candidates *found)
{
    query number = {0};
    while (next_word(&text, number.key) && !strpbrk(number.key, "0123456789"))
        continue;
    number.text = number.key;
    if (*number.key)
        collect(catalog, &number, found);
}

static gv_status refuse_unknown(const gv_catalog *catalog, const query *wanted)
{
    candidates found = {0};
    collect_by_number(catalog, wanted->text, &found);
    if (found.count == 0) {
        gv_nearest nearest = {.typed = wanted->key};
        for (size_t i = catalog->count; i-- > 0;)
            gv_nearest_offer(&nearest, catalog->rows[i].key);
        if (nearest.best)
            add_candidate(&found, gv_catalog_next_named(catalog, nearest.best, NULL));
    }
    return refuse_with_list(wanted->text,
                            found.count ? "is not in the catalogue; nearest to it:"
                                        : "is not in the catalogue",
                            &found, false);
}

gv_status gv_catalog_choose(const gv_catalog *catalog, const char *text, gv_model_choice *choice)
{
    query wanted = {.text = text, .exact = true};
    candidates found = {0};
    gv_model_key(text, wanted.key);
    if (!*wanted.key || strlen(text) >= 2 * sizeof wanted.key)
        return gv_fail(GV_ERROR_ARGUMENT, "\"%.80s\" is not the name of a GPU", text);
    collect(catalog, &wanted, &found);
    if (found.count == 0) {
        wanted.exact = false;
        collect(catalog, &wanted, &found);
    }
    if (found.count == 0)
        return refuse_unknown(catalog, &wanted);
    if (found.count > 1)
        return refuse_with_list(text, "is ambiguous; name one of these:", &found, wanted.exact);
    *choice = found.items[0];
    return GV_OK;
}
