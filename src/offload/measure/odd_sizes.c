#include "offload/measure/odd_sizes.h"

#include "offload/measure/trial.h"

#include <stdlib.h>
#include <string.h>

/* Spare room after each buffer, for a block of 1024 threads that each write 64 bytes. */
enum { GUARD_BYTES = 64 * 1024, ALIGNMENT = 256 };

typedef struct check {
    const gv_workload *workload;
    size_t size, in_bytes, out_bytes;
    uint8_t *in, *expected, *found;
} check;

size_t gv_odd_size_after(const gv_workload *workload, size_t previous, size_t largest)
{
    const size_t least = workload->min_size;
    const size_t sizes[] = {least + 1, 3 * least, 4 * least - 1, 1000, 4099, 100003};
    size_t next = 0;
    for (size_t i = 0; i < GV_COUNT(sizes); i++) {
        size_t size = sizes[i], multiple = size / least;
        bool is_swept = size % least == 0 && (multiple & (multiple - 1)) == 0;
        if (size > GV_MAX(previous, least) && size <= largest && !is_swept &&
            (!next || size < next))
            next = size;
    }
    return next;
}

static gv_status check_guard(const check *odd, const uint8_t *out, int poison, const char *who)
{
    for (size_t i = 0; i < GUARD_BYTES; i++) {
        if (out[odd->out_bytes + i] != poison)
            return gv_fail(GV_ERROR_INPUT, "%s writes past the end of the output at %zu %s", who,
                           odd->size, odd->workload->unit);
    }
    return GV_OK;
}

static gv_status run_on_cpu(const check *odd, int threads, uint8_t *out, int poison)
{
    gv_runner runner;
    memset(out, poison, odd->out_bytes + GUARD_BYTES);
    gv_status status = gv_runner_open(odd->workload, NULL, threads, &runner);
    if (status == GV_OK)
        status = gv_runner_run(&runner, odd->in, odd->size, out);
    gv_runner_close(&runner);
    return status == GV_OK ? check_guard(odd, out, poison, "run_cpu") : status;
}

gv_status gv_odd_size_excuse(gv_status status)
{
    return status == GV_ERROR_GPU ? GV_ERROR_NO_GPU : status;
}

static gv_status upload(const gv_gpu *gpu, const void *data, size_t bytes, gv_cu_pointer *copy)
{
    GV_TRY(gv_gpu_allocate(gpu, bytes, copy));
    return gv_gpu_copy_in(gpu, *copy, data, bytes);
}

static gv_status run_on_gpu(const check *odd, const gv_gpu *gpu)
{
    size_t in_bytes = odd->in_bytes + GUARD_BYTES, out_bytes = odd->out_bytes + GUARD_BYTES;
    gv_cu_pointer in = 0, out = 0;
    gv_runner runner;
    gv_status status;
    memset(odd->found, GV_POISON_FOUND, out_bytes);
    GV_TRY_CLEANUP(gv_runner_open(odd->workload, gpu, 1, &runner));
    GV_TRY_CLEANUP(gv_odd_size_excuse(upload(gpu, odd->in, in_bytes, &in)));
    GV_TRY_CLEANUP(gv_odd_size_excuse(upload(gpu, odd->found, out_bytes, &out)));
    GV_TRY_CLEANUP(gv_runner_queue(&runner, in, odd->size, out));
    GV_TRY_CLEANUP(gv_gpu_wait(gpu));
    GV_TRY_CLEANUP(gv_odd_size_excuse(gv_gpu_copy_out(gpu, odd->found, out, out_bytes)));
    status = check_guard(odd, odd->found, GV_POISON_FOUND, "run_gpu");
cleanup:
    gv_gpu_free(gpu, in);
    gv_gpu_free(gpu, out);
    gv_runner_close(&runner);
    return status;
}

static gv_status compare_sides(const check *odd, const gv_gpu *gpu)
{
    gv_trial found = {&(gv_runner){.workload = odd->workload}, odd->in, odd->size, odd->found};
    memset(odd->in, 0, odd->in_bytes + GUARD_BYTES);
    gv_workload_fill(odd->workload, odd->size, odd->in);
    GV_TRY(run_on_cpu(odd, 1, odd->expected, GV_POISON_EXPECTED));
    GV_TRY(run_on_cpu(odd, 0, odd->found, GV_POISON_FOUND));
    GV_TRY(gv_trial_compare(&found, odd->expected, "two runs on the CPU disagree"));
    if (!gpu)
        return GV_OK;
    GV_TRY(run_on_gpu(odd, gpu));
    return gv_trial_compare(&found, odd->expected, "the GPU disagrees with the CPU");
}

static uint8_t *allocate(size_t bytes)
{
    return aligned_alloc(ALIGNMENT, gv_round_up(bytes + GUARD_BYTES, ALIGNMENT));
}

gv_status gv_odd_size_check(const gv_workload *workload, const gv_gpu *gpu, size_t size)
{
    check odd = {.workload = workload,
                 .size = size,
                 .in_bytes = gv_workload_input_bytes(workload, size),
                 .out_bytes = gv_workload_output_bytes(workload, size)};
    odd.in = allocate(odd.in_bytes);
    odd.expected = allocate(odd.out_bytes);
    odd.found = allocate(odd.out_bytes);
    gv_status status =
        odd.in && odd.expected && odd.found ? compare_sides(&odd, gpu) : gv_fail_memory();
    free(odd.in);
    free(odd.expected);
    free(odd.found);
    return status;
}
