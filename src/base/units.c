#include "base/units.h"

#include "base/format.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

typedef struct unit {
    const char *name;
    double factor;
} unit;

static const unit byte_units[] = {
    {"", 1},       {"B", 1},        {"K", 0x1p10},   {"KiB", 0x1p10}, {"kB", 1e3},
    {"M", 0x1p20}, {"MiB", 0x1p20}, {"MB", 1e6},     {"G", 0x1p30},   {"GiB", 0x1p30},
    {"GB", 1e9},   {"T", 0x1p40},   {"TiB", 0x1p40}, {"TB", 1e12},
};

static const unit time_units[] = {
    {"", 1},     {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3},      {"s", 1},          {"m", 60},
    {"min", 60}, {"h", 3600},  {"sec", 1},   {"\u00B5s", 1e-6}, {"\u03BCs", 1e-6},
};

bool gv_parse_count(const char *text, uint64_t *count)
{
    uint64_t value = 0;
    if (!*text)
        return false;
    for (; *text; text++) {
        if (!gv_is_digit(*text) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *text - '0', &value))
            return false;
    }
    *count = value;
    return true;
}

/* Reads an optional "e-12" and returns what follows it. */
static const char *scan_exponent(const char *at, int *exponent)
{
    *exponent = 0;
    if (*at != 'e' && *at != 'E')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!gv_is_digit(*digit))
        return at;
    for (; gv_is_digit(*digit); digit++)
        *exponent = GV_MIN(*exponent * 10 + (*digit - '0'), 9999);
    if (at[1] == '-')
        *exponent = -*exponent;
    return digit;
}

/* Not strtod, which follows the locale and accepts "nan" and hexadecimal. NULL if no number. */
static const char *scan_number(const char *at, double *number)
{
    double digits = 0;
    int decimals = 0, exponent;
    if (!gv_is_digit(at[*at == '.']))
        return NULL;
    for (; gv_is_digit(*at); at++)
        digits = digits * 10 + (*at - '0');
    if (*at == '.') {
        for (at++; gv_is_digit(*at); at++, decimals++)
            digits = digits * 10 + (*at - '0');
    }
    at = scan_exponent(at, &exponent);
    exponent -= decimals;
    *number = exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent);
    return isfinite(*number) ? at : NULL;
}

static bool parse_with_unit(const char *text, const unit *units, size_t count, double *value)
{
    double number;
    const char *rest = scan_number(text, &number);
    if (!rest)
        return false;
    rest += strspn(rest, " ");
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(rest, units[i].name) == 0) {
            *value = number * units[i].factor;
            return isfinite(*value);
        }
    }
    return false;
}

bool gv_parse_number(const char *text, double *number)
{
    return parse_with_unit(text, &(unit){"", 1}, 1, number);
}

bool gv_parse_bytes(const char *text, uint64_t *bytes)
{
    double value;
    if (!parse_with_unit(text, byte_units, GV_COUNT(byte_units), &value) || value >= 0x1p63)
        return false;
    *bytes = (uint64_t)(value + 0.5);
    return true;
}

bool gv_parse_seconds(const char *text, double *seconds)
{
    double minutes;
    if (parse_with_unit(text, time_units, GV_COUNT(time_units), seconds))
        return true;
    /* As the shell's `time` prints it. */
    const char *rest = scan_number(text, &minutes);
    if (!rest || *rest != 'm' || !parse_with_unit(rest + 1, &(unit){"s", 1}, 1, seconds))
        return false;
    *seconds += 60 * minutes;
    return isfinite(*seconds);
}

static gv_label format(double number, const char *unit_name)
{
    gv_label label = {"unknown"};
    double size = fabs(number);
    bool whole = fabs(number - rint(number)) <= 1e-12 * size; /* 1e-5 / 1e-6 is not quite 10 */
    int decimals = size >= 99.95 || whole ? 0 : size >= 9.995 ? 1 : 2;
    const char *space = *unit_name ? " " : "";
    if (!isfinite(number))
        return label;
    if (size >= 1e12 || (size < 0.1 && size > 0))
        gv_snprintf(label.text, sizeof label.text, "%.3g%s%s", number, space, unit_name);
    else if (decimals == 0) /* many times faster than %.0f */
        gv_snprintf(label.text, sizeof label.text, "%lld%s%s", llrint(number), space, unit_name);
    else
        gv_snprintf(label.text, sizeof label.text, "%.*f%s%s", decimals, number, space, unit_name);
    return label;
}

/* What rounding adds at most to an amount of `smaller` that is just short of one `larger`. */
static double half_last_digit(unit larger, unit smaller)
{
    return smaller.factor * (larger.factor > 100 * smaller.factor ? 0.5 : 0.05);
}

/* In the largest of the ascending `units` that leaves a number that rounds to at least 1. */
static gv_label format_scaled(double number, const unit *units, size_t count)
{
    size_t i = count - 1;
    while (i > 0 && fabs(number) < units[i].factor - half_last_digit(units[i], units[i - 1]))
        i--;
    return format(number / units[i].factor, units[i].name);
}

gv_label gv_format_number(double number)
{
    return format(number, "");
}

gv_label gv_format_bytes(double bytes)
{
    static const unit units[] = {
        {"B", 1}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}};
    return format_scaled(bytes, units, GV_COUNT(units));
}

gv_label gv_format_seconds(double seconds)
{
    static const unit units[] = {{"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3},
                                 {"s", 1},     {"min", 60},  {"h", 3600}};
    return seconds == 0 ? format(0, "s") : format_scaled(seconds, units, GV_COUNT(units));
}

gv_label gv_format_noun(const char *plural, double count)
{
    static const char *const irregular[] = {"ss", "ies", "ices", "xes", "ches", "shes", "sses"};
    gv_label noun, first;
    gv_string_copy(noun.text, sizeof noun.text, plural);
    size_t length = strcspn(noun.text, " /");
    first = noun;
    first.text[length] = '\0';
    bool drops_s = count == 1 && length > 2 && first.text[length - 1] == 's';
    for (size_t i = 0; i < GV_COUNT(irregular); i++)
        drops_s = drops_s && !gv_string_ends_with(first.text, irregular[i]);
    if (drops_s)
        memmove(noun.text + length - 1, noun.text + length, strlen(noun.text + length) + 1);
    return noun;
}
