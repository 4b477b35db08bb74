/* The latency of dependent loads over a working set, past the L1 cache. One thread would need
 * seconds to cover a large L2, so 32 walkers on one SM share the lines: too few to queue. */
#include "driver/dialect.h"
#include "verify/probes/pointer_chase_kernel.h"

enum { WORDS_PER_LINE = GV_CHASE_LINE_BYTES / sizeof(unsigned) };

/* Returns the hops that it took to come back, or `limit` + 1 if the ring is broken. */
GV_DEVICE unsigned walk_ring(const unsigned *words, unsigned home, unsigned lines, unsigned limit)
{
    unsigned line = home, hops = 0;
    do {
        line = gv_load_past_l1(words + (size_t)line * WORDS_PER_LINE);
        hops++;
    } while (line != home && line < lines && hops <= limit);
    return line == home ? hops : limit + 1;
}

GV_KERNEL(pointer_chase, gv_chase_arguments, GV_CHASE_THREADS, 1)
{
    unsigned *words = GV_GLOBAL(unsigned, args.memory);
    for (unsigned line = gv_thread(); line < args.lines; line += GV_CHASE_THREADS)
        words[(size_t)line * WORDS_PER_LINE] = (line + GV_CHASE_WALKERS) % args.lines;
    gv_sync_block();
    if (gv_thread() % 32 != 0)
        return;

    const unsigned walker = gv_thread() / 32, ring = args.lines / GV_CHASE_WALKERS;
    gv_chase_result result = {0, 0};
    walk_ring(words, walker, args.lines, ring);
    unsigned long long start = gv_cycles();
    for (unsigned lap = 0; lap < args.laps; lap++)
        result.hops += walk_ring(words, walker, args.lines, ring);
    result.cycles = gv_cycles() - start;
    GV_GLOBAL(gv_chase_result, args.results)[walker] = result;
}
