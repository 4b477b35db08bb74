/* What every test includes: cmocka, and the assertions that it lacks. */
#ifndef TEST_SUPPORT_TEST_H
#define TEST_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Declares a test. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* abort() tells the analyser what cmocka does not: a failure does not return. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_ok(call) require((call) == GV_OK, "%s: %s", #call, gv_last_error())

#define assert_contains(text, part)                                                                \
    require(strstr(text, part), "no \"%s\" in:\n%s", (const char *)(part), (const char *)(text))

#define assert_lacks(text, part)                                                                   \
    require(!strstr(text, part), "\"%s\" is in:\n%s", (const char *)(part), (const char *)(text))

#define assert_fails(call, status, part_of_message)                                                \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        assert_contains(gv_last_error(), part_of_message);                                         \
    } while (0)

/* NaN fails. */
#define assert_near(value, expected, tolerance)                                                    \
    require(fabs((double)(value) - (double)(expected)) <= (tolerance), "%s is %g, not %g", #value, \
            (double)(value), (double)(expected))

#define skip_because(reason)                                                                       \
    do {                                                                                           \
        print_message("skipped: %s\n", reason);                                                    \
        skip();                                                                                    \
        abort();                                                                                   \
    } while (0)

/* For test_gpu_*: sizes that take a GPU a moment take the stand-in minutes. */
static inline bool test_on_standin(void)
{
    return getenv("GPUVET_TEST_STANDIN") != NULL;
}

/* The same holds under compute-sanitizer. */
static inline bool test_must_be_small(void)
{
    return test_on_standin() || getenv("GPUVET_TEST_SMALL");
}

#endif
