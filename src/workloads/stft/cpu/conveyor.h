/* Memory traffic spread evenly over the arithmetic. A core has few buffers for lines in flight, so
 * a burst of loads or stores stalls it. Results therefore wait on a stage in cache, and while the
 * next tile is computed they leave a line at a time, and later samples are fetched. */
#ifndef GV_WORKLOADS_STFT_CPU_CONVEYOR_H
#define GV_WORKLOADS_STFT_CPU_CONVEYOR_H

#include "workloads/simd/vector.h"

typedef struct conveyor {
    char *stage; /* aligned, with a spare line before it */
    bool stream;

    /* The bytes from `from` to `end` still have to go to `to`; those before `due` are late. */
    const char *from, *end;
    char *to;
    uintptr_t due;
    size_t out_pace; /* bytes for each point of progress */

    uintptr_t fetched, fetch_due;
    size_t in_pace;
} conveyor;

GV_INLINE conveyor conveyor_start(char *stage, void *out, bool stream)
{
    return (conveyor){.stage = stage, .stream = stream, .from = stage, .end = stage, .to = out};
}

GV_INLINE void conveyor_send_lines(conveyor *belt, uintptr_t limit)
{
    const char *from = belt->from;
    char *to = belt->to;
    for (bool stream = belt->stream; (uintptr_t)from + GV_CACHE_LINE <= limit;) {
        GV_UNROLL
        for (size_t i = 0; i < GV_CACHE_LINE; i += sizeof(gv_vector)) {
            if (stream)
                gv_stream(to + i, gv_load(from + i));
            else
                gv_store(to + i, gv_load(from + i));
        }
        from += GV_CACHE_LINE;
        to += GV_CACHE_LINE;
    }
    belt->from = from;
    belt->to = to;
}

GV_INLINE void conveyor_advance(conveyor *belt, size_t points)
{
    belt->due = GV_MIN(belt->due + points * belt->out_pace, (uintptr_t)belt->end);
    conveyor_send_lines(belt, belt->due);

    uintptr_t line = belt->fetched;
    for (belt->fetch_due += points * belt->in_pace; line < belt->fetch_due; line += GV_CACHE_LINE)
        __builtin_prefetch((const void *)line, 0, 2);
    belt->fetched = line;
}

/* Plans to fetch `bytes` from `address` on over the next `points` of progress. */
GV_INLINE void conveyor_expect(conveyor *belt, uintptr_t address, size_t bytes, gv_divisor points)
{
    belt->fetched = belt->fetch_due = address;
    belt->in_pace = (size_t)(bytes * points.reciprocal >> GV_DIVISOR_BITS) + 1;
}

/* Empties the stage for the next tile. What does not fill a line moves to just before it. */
GV_INLINE float *conveyor_clear(conveyor *belt)
{
    conveyor_send_lines(belt, (uintptr_t)belt->end);
    char line[GV_CACHE_LINE];
    memcpy(line, belt->end - sizeof line, sizeof line);
    memcpy(belt->stage - sizeof line, line, sizeof line);
    belt->from = belt->stage - (belt->end - belt->from);
    belt->end = belt->stage;
    return (float *)(void *)belt->stage;
}

/* The stage now holds `bytes`, which leave over the next `points` of progress. */
GV_INLINE void conveyor_load(conveyor *belt, size_t bytes, gv_divisor points)
{
    belt->end = belt->stage + bytes;
    size_t head = (0 - (uintptr_t)belt->to) % GV_CACHE_LINE;
    if (head > 0) {
        head = GV_MIN(head, (size_t)(belt->end - belt->from));
        memcpy(belt->to, belt->from, head);
        belt->to += head;
        belt->from += head;
    }
    belt->due = (uintptr_t)belt->from;
    belt->out_pace = (size_t)(bytes * points.reciprocal >> GV_DIVISOR_BITS) + 1;
}

GV_INLINE void conveyor_finish(conveyor *belt)
{
    conveyor_send_lines(belt, (uintptr_t)belt->end);
    memcpy(belt->to, belt->from, (size_t)(belt->end - belt->from));
    if (belt->stream)
        gv_stream_end();
}

#endif
