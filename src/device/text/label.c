#include "device/text/label.h"

#include <ctype.h>
#include <string.h>

enum { LETTERS_FOR_A_TYPO = 8, MOST_TYPOS = 3, SHORT_LABEL = 12, LONGEST_GAP = 12 };

static bool is_pattern(char c)
{
    return c == '#' || c == '%';
}

static const char *next_in_label(const char *label)
{
    while (*label && !isalnum((unsigned char)*label) && !is_pattern(*label))
        label++;
    return label;
}

/* A colon ends a label: "ECC support: Enabled" is not "ECC support enabled". */
static const char *next_in_text(const char *text)
{
    const char *start = text;
    while (text - start < LONGEST_GAP && *text && *text != ':' && !isalnum((unsigned char)*text))
        text++;
    return text;
}

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

typedef struct attempt {
    const char *text;
    const char *label;
    int typos;
} attempt;

/* Goes on while the two agree, and returns the letters that it passed. */
static int advance(attempt *at)
{
    for (int letters = 0;; letters++) {
        const char *label = next_in_label(at->label), *text = next_in_text(at->text);
        size_t length = *label && same(*label, *text);
        if (is_pattern(*label))
            length = strspn(text, *label == '#' ? "0123456789" : "0123456789abcdefABCDEF");
        if (length == 0)
            return letters;
        at->label = label + 1;
        at->text = text + length;
    }
}

/* Digits tell labels apart, as in "Texture 1D", so only letters can be typos. Two right letters
 * must follow each, which also ends most wrong tries at once. */
static bool complete(attempt *at, int most_typos)
{
    const char *label = next_in_label(at->label), *text = next_in_text(at->text);
    if (!*label)
        return true;
    if (at->typos == most_typos || !isalpha((unsigned char)*label))
        return false;
    bool letter = isalpha((unsigned char)*text);
    bool swapped = letter && label[1] && same(label[0], text[1]) && same(label[1], text[0]);
    const struct {
        bool possible;
        const char *text, *label;
    } repairs[] = {
        {swapped, text + (swapped ? 2 : 0), label + (swapped ? 2 : 0)},
        {letter, text + letter, label + 1}, /* a wrong letter */
        {true, at->text, label + 1},        /* a missing one */
        {letter, text + letter, label},     /* an extra one */
    };
    for (size_t i = 0; i < GV_COUNT(repairs); i++) {
        attempt repaired = {repairs[i].text, repairs[i].label, at->typos + 1};
        if (repairs[i].possible && (advance(&repaired) >= 2 || !*next_in_label(repaired.label)) &&
            complete(&repaired, most_typos)) {
            *at = repaired;
            return true;
        }
    }
    return false;
}

static int letters_in(const char *label)
{
    int letters = 0;
    for (; *(label = next_in_label(label)); label++)
        letters++;
    return letters;
}

/* Takes the punctuation that ends the label. False if a colon that is needed is not there. */
static bool take_tail(attempt *at, bool needs_colon)
{
    for (; *at->label; at->label++) {
        const char *text = at->text + strspn(at->text, *at->label == ':' ? " \t*_`." : " \\");
        if (*text == *at->label && *text != ' ')
            at->text = text + 1;
        else if (*at->label == ':' && needs_colon)
            return false;
    }
    return true;
}

gv_label_match gv_label_match_at(const char *text, const char *label, bool strict)
{
    const gv_label_match none = {NULL, 0};
    attempt at = {text, label, 0};
    /* The C that ends "A100-40C" is not the first letter of a misspelt "CUDA" on the next line. */
    if (isalpha((unsigned char)label[1]) && !isalnum((unsigned char)text[1]))
        return none;
    advance(&at);
    if (!complete(&at, strict ? 0 : MOST_TYPOS))
        return none;
    if (!strict && islower((unsigned char)*at.text) && !islower((unsigned char)at.text[1]) &&
        isalpha((unsigned char)at.text[-1])) {
        at.text++; /* a plural */
        at.typos++;
    }
    int letters = letters_in(label);
    if (at.typos > letters / LETTERS_FOR_A_TYPO || islower((unsigned char)*at.text) ||
        !take_tail(&at, strict || letters < SHORT_LABEL))
        return none;
    return (gv_label_match){at.text, letters - 3 * at.typos};
}
