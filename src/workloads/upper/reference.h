/* Upper-casing, plainly: what the fast paths are held against. */
#ifndef GV_WORKLOADS_UPPER_REFERENCE_H
#define GV_WORKLOADS_UPPER_REFERENCE_H

#include <stddef.h>

static inline void gv_upper_reference(const unsigned char *in, size_t bytes, unsigned char *out)
{
    for (size_t i = 0; i < bytes; i++)
        out[i] = in[i] >= 'a' && in[i] <= 'z' ? (unsigned char)(in[i] - 'a' + 'A') : in[i];
}

#endif
