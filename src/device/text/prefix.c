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

size_t gv_prefix_words(gv_span line, const char *start)
{
    size_t words = 0;
    for (const char *at = line.at + 1; at < start; at++)
        words += is_blank(*at) && !is_blank(at[-1]);
    return words;
}

gv_span gv_skip_prefix(gv_span line, size_t words)
{
    for (; words > 0; words--) {
        while (line.at < line.end && is_blank(*line.at))
            line.at++;
        while (line.at < line.end && !is_blank(*line.at))
            line.at++;
    }
    while (line.at < line.end && strchr(" \t>#/*`|", *line.at))
        line.at++;
    return line;
}
