/* A folder of the test's own, removed when it ends. */
#ifndef TEST_SUPPORT_SCRATCH_H
#define TEST_SUPPORT_SCRATCH_H

#include <stddef.h>

/* The path of `name` in it, with the folders on the way made. Valid until the program ends. */
const char *scratch_path(const char *name);

/* Both return the path. */
const char *scratch_write(const char *name, const void *bytes, size_t length);
const char *scratch_text(const char *name, const char *text);

#endif
