#include "base/nearest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 80 };

/* Insertions, deletions, substitutions and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            bool same = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);
            size_t gap = GV_MIN(above[j], row[j - 1]) + 1;
            row[j] = GV_MIN(gap, above[j - 1] + !same);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = GV_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void gv_nearest_offer(gv_nearest *nearest, const char *name)
{
    size_t typed_length = strlen(nearest->typed), name_length = strlen(name);
    if (typed_length > LONGEST_NAME || name_length > LONGEST_NAME)
        return;
    size_t distance = edit_distance(nearest->typed, typed_length, name, name_length);
    /* "hanning" is hann, though it is fewer edits from hamming. */
    if (name_length >= 4 && strncasecmp(nearest->typed, name, name_length) == 0 &&
        !strchr(nearest->typed + name_length, '-'))
        distance = GV_MIN(distance, 1);
    bool is_part = typed_length >= 3 && strcasestr(name, nearest->typed);
    if (distance > 1 + typed_length / 4 && !is_part)
        return;
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = name;
        nearest->distance = distance;
    }
}
