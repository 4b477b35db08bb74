#include "base/format.h"

#include <locale.h>
#include <stdio.h>

int gv_vsnprintf(char *to, size_t capacity, const char *format, va_list arguments)
{
    /* The C library has this locale built in, so nothing is allocated. Only this thread sees it. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), hosts = uselocale(plain);
    int length = vsnprintf(to, capacity, format, arguments);
    uselocale(hosts);
    if (plain)
        freelocale(plain);
    return length;
}

int gv_snprintf(char *to, size_t capacity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = gv_vsnprintf(to, capacity, format, arguments);
    va_end(arguments);
    return length;
}
