#include "cli/spectrogram/decimal.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { DECIMALS = 8, LOWEST_POWER = -32 };

/* Exact to a few parts in 1e16, and nine digits need only one in 1e9. */
static double power_of_ten(int exponent)
{
    static const double ones[] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
    static const double eights[] = {1e-32, 1e-24, 1e-16, 1e-8, 1e0, 1e8,
                                    1e16,  1e24,  1e32,  1e40, 1e48};
    unsigned step = (unsigned)(exponent - LOWEST_POWER);
    return eights[step / 8] * ones[step % 8];
}

/* floor(log10(size)), or one less. 1233 / 4096 is log10(2). */
static int estimate_exponent(double size)
{
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    int binary = (int)(bits >> 52) - 1023;
    return (binary + 4096) * 1233 / 4096 - 1233;
}

static uint64_t leading_digits(double size, int exponent)
{
    return (uint64_t)llrint(size * power_of_ten(DECIMALS - exponent));
}

static char *write_four(char *text, uint32_t number)
{
    uint32_t high = number / 100, low = number % 100;
    *text++ = (char)('0' + high / 10);
    *text++ = (char)('0' + high % 10);
    *text++ = (char)('0' + low / 10);
    *text++ = (char)('0' + low % 10);
    return text;
}

char *cli_decimal_write(char *text, float value)
{
    double size = fabsf(value);
    if (signbit(value) && !isnan(value))
        *text++ = '-';
    if (!isfinite(value))
        return mempcpy(text, isnan(value) ? "nan" : "inf", 3);
    if (size == 0)
        return mempcpy(text, "0", 1);

    int exponent = estimate_exponent(size);
    exponent += leading_digits(size, exponent) >= 1000000000;
    uint32_t digits = (uint32_t)leading_digits(size, exponent);
    *text++ = (char)('0' + digits / 100000000);
    *text++ = '.';
    text = write_four(text, digits / 10000 % 10000);
    text = write_four(text, digits % 10000);

    int magnitude = exponent < 0 ? -exponent : exponent;
    *text++ = 'e';
    *text++ = exponent < 0 ? '-' : '+';
    *text++ = (char)('0' + magnitude / 10);
    *text++ = (char)('0' + magnitude % 10);
    return text;
}
