/* The body of gv_upper_loop. An instruction set's header from simd/ comes first. */
#ifndef GV_WORKLOADS_UPPER_CPU_LOOP_H
#define GV_WORKLOADS_UPPER_CPU_LOOP_H

#include "workloads/simd/vector.h"
#include "workloads/upper/reference.h"

typedef unsigned char byte_vector __attribute__((vector_size(sizeof(gv_vector))));

/* The hardware's own prefetcher stops at the end of each page, and follows several pages at once
 * better than one. */
enum { PAGE = 4096, PAGES_AT_ONCE = 4 };

GV_INLINE void upper_line(const unsigned char *in, unsigned char *out, bool stream)
{
    GV_UNROLL
    for (size_t i = 0; i < GV_CACHE_LINE; i += sizeof(gv_vector)) {
        byte_vector text = (byte_vector)gv_load(in + i);
        text ^= (byte_vector)(text - 'a' <= 'z' - 'a') & ('a' ^ 'A');
        if (stream)
            gv_stream(out + i, (gv_vector)text);
        else
            gv_store(out + i, (gv_vector)text);
    }
}

GV_INLINE void upper_loop(const unsigned char *in, size_t bytes, unsigned char *out, bool stream)
{
    const size_t stretch = (size_t)PAGES_AT_ONCE * PAGE;
    size_t done = GV_MIN((0 - (uintptr_t)out) % GV_CACHE_LINE, bytes);
    gv_upper_reference(in, done, out);
    for (; stream && done + stretch <= bytes; done += stretch) {
        for (size_t line = done; line < done + PAGE; line += GV_CACHE_LINE) {
            GV_UNROLL
            for (size_t page = 0; page < stretch; page += PAGE) {
                __builtin_prefetch((const void *)((uintptr_t)in + line + page + stretch), 0, 2);
                upper_line(in + line + page, out + line + page, true);
            }
        }
    }
    for (; done + GV_CACHE_LINE <= bytes; done += GV_CACHE_LINE)
        upper_line(in + done, out + done, false);
    gv_upper_reference(in + done, bytes - done, out + done);
    if (stream)
        gv_stream_end();
}

#endif
