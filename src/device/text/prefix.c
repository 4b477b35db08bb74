/* What a quote or a log puts before each line, for the formats in which columns matter. One line
 * whose true start is known tells how many words that is. */
#include "device/text/readers.h"

#include <string.h>

gv_span gv_line_at(const char *at)
{
    return (gv_span){at, strchrnul(at, '\n')};
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static void skip_marks(gv_span *line)
{
    while (line->at < line->end && strchr(" \t>#/*`|", *line->at))
        line->at++;
}

static void skip_word(gv_span *line)
{
    while (line->at < line->end && !is_blank(*line->at))
        line->at++;
}

size_t gv_prefix_words(gv_span line, const char *start)
{
    size_t words = 0;
    for (line.end = start, skip_marks(&line); line.at < start; skip_marks(&line)) {
        skip_word(&line);
        words += line.at < start;
    }
    return words;
}

gv_span gv_skip_prefix(gv_span line, size_t words)
{
    for (skip_marks(&line); words > 0 && line.at < line.end; words--) {
        skip_word(&line);
        skip_marks(&line);
    }
    return line;
}
