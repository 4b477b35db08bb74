#include "base/json_skim.h"

#include <string.h>

static const char *skip_space(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

/* From an opening quote to just past its closing one, or to the end of the text. */
static const char *skip_string(const char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == '"');
}

/* To the comma or bracket that follows a value. */
static const char *skip_value(const char *at)
{
    for (size_t depth = 0;;) {
        at += strcspn(at, depth > 0 ? "\"{}[]" : "\"{}[],");
        if (*at == '"')
            at = skip_string(at);
        else if (*at == '{' || *at == '[')
            depth++, at++;
        else if (*at && depth > 0)
            depth--, at++;
        else
            return at;
    }
}

/* A key that is spelled with an escape is kept, for the parser to read. */
static bool is_wanted(const char *key, size_t length, const char *const *keys)
{
    for (; *keys; keys++) {
        if (**keys == *key && strncmp(*keys, key, length) == 0 && (*keys)[length] == '\0')
            return true;
    }
    return memchr(key, '\\', length) != NULL;
}

/* One comma goes with the member: the one after it, or else the one before it. */
static const char *drop_member(const char *value, gv_text *out)
{
    const char *end = skip_value(value);
    if (*end == ',')
        return end + 1;
    if (out->length > 0 && out->data[out->length - 1] == ',')
        out->data[--out->length] = '\0';
    return end;
}

void gv_json_skim(const char *json, const char *const *keys, gv_text *out)
{
    for (const char *at = skip_space(json); *at; at = skip_space(at)) {
        bool is_string = *at == '"';
        const char *end = is_string ? skip_string(at) : at + 1 + strcspn(at + 1, "\"");
        const char *next = skip_space(end);
        if (is_string && *next == ':' && !is_wanted(at + 1, (size_t)(end - at) - 2, keys)) {
            at = drop_member(next + 1, out);
            continue;
        }
        size_t length = (size_t)(end - at);
        while (!is_string && strchr(" \n\r\t", at[length - 1]))
            length--;
        gv_text_append(out, at, length);
        at = end;
    }
}
