/* Numbers with units, read from and written for people. No locale changes them. */
#ifndef GV_BASE_UNITS_H
#define GV_BASE_UNITS_H

#include "base/common.h"

/* Each reads the whole string, and returns false if it is not of that form or is negative. */
bool gv_parse_count(const char *text, uint64_t *count);   /* 42 */
bool gv_parse_number(const char *text, double *number);   /* 0.5, 3e12 */
bool gv_parse_bytes(const char *text, uint64_t *bytes);   /* K, KiB are 1024; kB is 1000 */
bool gv_parse_seconds(const char *text, double *seconds); /* 2, 20us, 5ms, 2s, 5m, 1m30s, 1h */

/* Returned by value, so that gv_format_bytes(n).text can stand in an argument list. */
typedef struct gv_label {
    char text[40];
} gv_label;

/* Three significant digits; NaN gives "unknown". */
gv_label gv_format_number(double number);
gv_label gv_format_bytes(double bytes);     /* 79.2 GiB */
gv_label gv_format_seconds(double seconds); /* 116 ms */

/* The "s" of a regular noun. */
static inline const char *gv_plural(double count)
{
    return count == 1 ? "" : "s";
}

/* "frames" or "ops/byte" as it goes with `count`. An irregular plural stays as it is. */
gv_label gv_format_noun(const char *plural, double count);

#endif
