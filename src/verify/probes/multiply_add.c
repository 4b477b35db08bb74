#include "verify/probes/multiply_add.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

extern const char gv_ptx_multiply_add_fp32[], gv_ptx_multiply_add_fp64[];

enum { POISON = 0xFF, MAX_GROWTH = 64, MAX_ROUNDS = 1 << 16 };

static unsigned reference_fp32(unsigned chain, float seed)
{
    float x = fmaf((float)chain, GV_MULTIPLY_ADD_SPACING, seed);
    for (int step = 0; step < GV_MULTIPLY_ADD_STEPS; step++)
        x = fmaf(x, x, GV_MULTIPLY_ADD_CONSTANT);
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static unsigned reference_fp64(unsigned chain, float seed)
{
    double x = fma(chain, GV_MULTIPLY_ADD_SPACING, seed);
    for (int step = 0; step < GV_MULTIPLY_ADD_STEPS; step++)
        x = fma(x, x, GV_MULTIPLY_ADD_CONSTANT);
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (unsigned)(bits ^ bits >> 32);
}

void gv_multiply_add_seed(gv_multiply_add *load, float seed)
{
    load->arguments.seed = seed - 0.5f;
    memset(load->round_checksums, 0, sizeof load->round_checksums);
    for (unsigned chain = 0; chain < GV_MULTIPLY_ADD_LANES * GV_MULTIPLY_ADD_CHAINS; chain++) {
        load->round_checksums[chain / GV_MULTIPLY_ADD_CHAINS] +=
            load->precision == GV_FP64 ? reference_fp64(chain, load->arguments.seed)
                                       : reference_fp32(chain, load->arguments.seed);
    }
}

static size_t result_bytes(const gv_multiply_add *load)
{
    return load->blocks * (sizeof(gv_block_span) + GV_MULTIPLY_ADD_THREADS * sizeof(unsigned));
}

gv_status gv_multiply_add_open(const gv_gpu *gpu, gv_precision precision, gv_multiply_add *load)
{
    *load = (gv_multiply_add){.precision = precision, .arguments.rounds = 1};
    GV_TRY(precision == GV_FP64
               ? gv_kernel_load(gpu, "multiply_add_fp64", gv_ptx_multiply_add_fp64, &load->kernel)
               : gv_kernel_load(gpu, "multiply_add_fp32", gv_ptx_multiply_add_fp32, &load->kernel));
    /* Exactly as many as fit at once: every SM gets the same share and none waits for a tail. */
    load->blocks = gv_kernel_resident_blocks(&load->kernel, GV_MULTIPLY_ADD_THREADS, 0);
    load->results = malloc(result_bytes(load));
    if (!load->results)
        return gv_fail_memory();
    GV_TRY(gv_gpu_allocate(gpu, result_bytes(load), &load->arguments.spans));
    load->arguments.checksums = load->arguments.spans + load->blocks * sizeof(gv_block_span);
    gv_multiply_add_seed(load, 0.3f);
    return GV_OK;
}

void gv_multiply_add_close(gv_multiply_add *load)
{
    gv_gpu_free(load->kernel.gpu, load->arguments.spans);
    gv_kernel_unload(&load->kernel);
    free(load->results);
}

static gv_status poison(const gv_multiply_add *load)
{
    const gv_cuda *cuda = load->kernel.gpu->cuda;
    return gv_cuda_check(cuda->fill_async(load->arguments.spans, POISON, result_bytes(load), NULL),
                         "clearing the results");
}

static gv_status launch(void *context)
{
    const gv_multiply_add *load = context;
    gv_launch shape = {.blocks = load->blocks, .threads = GV_MULTIPLY_ADD_THREADS};
    return gv_kernel_launch(&load->kernel, shape, &load->arguments);
}

gv_status gv_multiply_add_queue(gv_multiply_add *load)
{
    GV_TRY(poison(load));
    return launch(load);
}

static unsigned count_wrong(const gv_multiply_add *load, unsigned block)
{
    const unsigned *checksums =
        (const unsigned *)(load->results + load->blocks) + block * GV_MULTIPLY_ADD_THREADS;
    unsigned wrong = 0;
    for (unsigned thread = 0; thread < GV_MULTIPLY_ADD_THREADS; thread++) {
        wrong += checksums[thread] !=
                 load->arguments.rounds * load->round_checksums[thread % GV_MULTIPLY_ADD_LANES];
    }
    return wrong;
}

static void record_block(gv_sm_record *sm, const gv_block_span *span, bool wrong)
{
    sm->seen = true;
    sm->wrong |= wrong;
    /* A block that was preempted may end on another SM, whose counter is unrelated. */
    if (span->last_sm == span->first_sm) {
        sm->start = GV_MIN(sm->start, span->start);
        sm->end = GV_MAX(sm->end, span->end);
    }
}

gv_status gv_multiply_add_collect(gv_multiply_add *load)
{
    unsigned finished = 0;
    uint64_t wrong_results = 0;
    GV_TRY(gv_gpu_copy_out(load->kernel.gpu, load->results, load->arguments.spans,
                           result_bytes(load)));
    for (gv_sm_record *sm = load->sms; sm < load->sms + GV_MAX_SM_IDS; sm++) {
        sm->start = UINT64_MAX;
        sm->end = 0;
    }
    for (unsigned block = 0; block < load->blocks; block++) {
        const gv_block_span *span = &load->results[block];
        unsigned wrong = count_wrong(load, block);
        wrong_results += wrong;
        if (span->first_sm < GV_MAX_SM_IDS) {
            record_block(&load->sms[span->first_sm], span, wrong > 0);
            finished++;
        }
    }
    if (finished == 0)
        return gv_fail(GV_ERROR_GPU, "the kernel %s was accepted but did no work",
                       load->kernel.name);
    load->checked_results += (uint64_t)load->blocks * GV_MULTIPLY_ADD_THREADS;
    load->wrong_results += wrong_results;
    return GV_OK;
}

static double busiest_sm_cycles(const gv_multiply_add *load)
{
    uint64_t cycles = 0;
    for (const gv_sm_record *sm = load->sms; sm < load->sms + GV_MAX_SM_IDS; sm++) {
        if (sm->end > sm->start)
            cycles = GV_MAX(cycles, sm->end - sm->start);
    }
    return cycles > 0 ? (double)cycles : NAN;
}

gv_status gv_multiply_add_run(gv_multiply_add *load, double next_seconds, gv_compute_sample *sample)
{
    double seconds = 0, rounds = load->arguments.rounds;
    GV_TRY(poison(load));
    GV_TRY(gv_gpu_time(load->kernel.gpu, launch, load, &seconds));
    GV_TRY(gv_multiply_add_collect(load));
    if (!(seconds > 0))
        return gv_fail(GV_ERROR_GPU, "the GPU's timer did not move during a kernel");

    double flop = 2 * rounds * GV_MULTIPLY_ADD_STEPS * GV_MULTIPLY_ADD_CHAINS *
                  GV_MULTIPLY_ADD_THREADS * load->blocks;
    *sample = (gv_compute_sample){.seconds = seconds,
                                  .flop_per_second = flop / seconds,
                                  .clock_hz = busiest_sm_cycles(load) / seconds};
    rounds *= fmin(next_seconds / seconds, MAX_GROWTH);
    load->arguments.rounds = (unsigned)fmin(ceil(rounds), MAX_ROUNDS);
    return GV_OK;
}
