/* The body of both multiply-add kernels. The includer defines `real`, fused() and bits_of().
 * Under 1% of the instructions are not multiply-adds, so it runs at the peak rate. */
#include "verify/probes/multiply_add_kernel.h"

enum { UNROLLED_STEPS = 128 };

GV_DEVICE unsigned run_chains(const gv_multiply_add_arguments args)
{
    const unsigned first_chain = gv_thread() % GV_MULTIPLY_ADD_LANES * GV_MULTIPLY_ADD_CHAINS;
    real start[GV_MULTIPLY_ADD_CHAINS], x[GV_MULTIPLY_ADD_CHAINS];
    unsigned checksum = 0;
    GV_UNROLL
    for (unsigned c = 0; c < GV_MULTIPLY_ADD_CHAINS; c++)
        x[c] = start[c] = fused((real)(first_chain + c), GV_MULTIPLY_ADD_SPACING, args.seed);

    for (unsigned round = 0; round < args.rounds; round++) {
        GV_NO_UNROLL
        for (unsigned done = 0; done < GV_MULTIPLY_ADD_STEPS; done += UNROLLED_STEPS) {
            GV_UNROLL
            for (unsigned i = 0; i < UNROLLED_STEPS * GV_MULTIPLY_ADD_CHAINS; i++) {
                unsigned c = i % GV_MULTIPLY_ADD_CHAINS;
                x[c] = fused(x[c], x[c], GV_MULTIPLY_ADD_CONSTANT);
            }
        }
        GV_UNROLL
        for (unsigned c = 0; c < GV_MULTIPLY_ADD_CHAINS; c++) {
            checksum += bits_of(x[c]);
            x[c] = fused(x[c], args.zero, start[c]);
        }
    }
    return checksum;
}

GV_DEVICE void multiply_add(const gv_multiply_add_arguments args)
{
    gv_block_span *span = GV_GLOBAL(gv_block_span, args.spans) + gv_block();
    if (gv_thread() == 0) {
        span->first_sm = gv_sm_id();
        span->start = gv_cycles();
    }
    GV_GLOBAL(unsigned, args.checksums)[gv_block() * gv_threads() + gv_thread()] = run_chains(args);
    gv_sync_block();
    if (gv_thread() == 0) {
        span->end = gv_cycles();
        span->last_sm = gv_sm_id();
    }
}
