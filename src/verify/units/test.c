#include "verify/units/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { POISON = 0xFF, MAX_GROWTH = 64, MAX_ROUNDS = 1 << 20 };

static gv_status check(gv_cu_result result)
{
    return gv_cuda_check(result, "running a kernel");
}

static size_t result_bytes(const gv_unit_test *test)
{
    return test->shape.blocks * sizeof(gv_block_result);
}

static gv_status load(const gv_gpu *gpu, gv_unit_test *test)
{
    const gv_sm_unit *unit = test->unit;
    if (test->shape.shared_bytes > (size_t)gpu->max_shared_bytes)
        return gv_fail(GV_ERROR_NO_GPU, "the kernel %s needs more shared memory than GPU %d has",
                       unit->kernel, gpu->ordinal);
    gv_status status = gv_kernel_load(gpu, unit->kernel, unit->ptx, &test->kernel);
    if (status != GV_OK)
        return test->kernel.unsupported ? GV_ERROR_NO_GPU : status;
    return gv_kernel_allow_shared(&test->kernel, test->shape.shared_bytes);
}

gv_status gv_unit_test_open(const gv_gpu *gpu, const gv_sm_unit *unit, gv_unit_test *test)
{
    *test = (gv_unit_test){.unit = unit, .shape.threads = GV_UNIT_THREADS, .arguments.rounds = 1};
    unit->size(unit, gpu, &test->inputs);
    const size_t input_bytes = test->inputs.count * sizeof(unsigned);
    test->shape.shared_bytes = unit->takes_all_shared ? input_bytes : unit->shared_bytes;
    GV_TRY(load(gpu, test));

    /* Exactly as many as fit at once: every SM gets the same share and none waits for a tail. */
    test->shape.blocks =
        gv_kernel_resident_blocks(&test->kernel, GV_UNIT_THREADS, test->shape.shared_bytes);
    test->results = malloc(result_bytes(test));
    test->inputs.words = malloc(input_bytes);
    if (!test->results || !test->inputs.words)
        return gv_fail_memory();
    GV_TRY(gv_gpu_allocate(gpu, result_bytes(test) + input_bytes, &test->arguments.results));
    test->arguments.inputs = test->arguments.results + result_bytes(test);
    GV_TRY(check(gpu->cuda->stream_create(&test->shape.stream, GV_CU_STREAM_NON_BLOCKING)));
    GV_TRY(check(gpu->cuda->event_create(&test->start, 0)));
    return check(gpu->cuda->event_create(&test->end, 0));
}

gv_status gv_unit_test_open_tensor(const gv_gpu *gpu, gv_tensor_format format, gv_unit_test *test)
{
    gv_status status = gv_fail(GV_ERROR_NO_GPU, "gpuvet has no %s kernel for capability %s",
                               gv_tensor_format_names[format], gv_cc_format(gpu->cc).text);
    *test = (gv_unit_test){0};
    for (const gv_sm_unit *unit = gv_tensor_units; unit->key && status == GV_ERROR_NO_GPU; unit++) {
        if (unit->variant == (int)format && gv_unit_runs_on(unit, gpu->cc)) {
            gv_unit_test_close(test);
            status = gv_unit_test_open(gpu, unit, test);
        }
    }
    return status;
}

void gv_unit_test_close(gv_unit_test *test)
{
    const gv_gpu *gpu = test->kernel.gpu;
    if (test->start)
        gpu->cuda->event_destroy(test->start);
    if (test->end)
        gpu->cuda->event_destroy(test->end);
    if (test->shape.stream)
        gpu->cuda->stream_destroy(test->shape.stream);
    gv_gpu_free(gpu, test->arguments.results);
    gv_kernel_unload(&test->kernel);
    free(test->results);
    free(test->inputs.words);
    *test = (gv_unit_test){0};
}

gv_status gv_unit_test_conclude(gv_unit_test *test, gv_status status, json_t *record)
{
    const bool skipped = status == GV_ERROR_NO_GPU;
    if (skipped)
        gv_json_set_text(record, "skipped", gv_last_error());
    else
        gv_score_write(&test->score, record);
    gv_unit_test_close(test);
    return skipped ? GV_OK : status;
}

gv_status gv_unit_test_prepare(gv_unit_test *test, gv_input_kind kind, uint64_t seed)
{
    gv_unit_inputs *inputs = &test->inputs;
    gv_random random = {seed};
    for (size_t i = 0; i < inputs->count; i++)
        inputs->words[i] = (unsigned)gv_random_next(&random);
    memset(inputs->answer, 0, sizeof inputs->answer);
    test->unit->prepare(test->unit, kind, inputs);
    if (inputs->steps != test->arguments.steps)
        test->round_seconds = 0;
    test->arguments.steps = inputs->steps;
    test->arguments.flip = inputs->flip;
    return check(test->kernel.gpu->cuda->copy_in_async(test->arguments.inputs, inputs->words,
                                                       inputs->count * sizeof(unsigned),
                                                       test->shape.stream));
}

static gv_status launch(const gv_unit_test *test)
{
    const gv_cuda *cuda = test->kernel.gpu->cuda;
    gv_cu_stream stream = test->shape.stream;
    GV_TRY(check(cuda->fill_async(test->arguments.results, POISON, result_bytes(test), stream)));
    GV_TRY(check(cuda->event_record(test->start, stream)));
    GV_TRY(gv_kernel_launch(&test->kernel, test->shape, &test->arguments));
    return check(cuda->event_record(test->end, stream));
}

gv_status gv_unit_test_queue(gv_unit_test *test, double seconds)
{
    const double wanted = test->round_seconds > 0 ? ceil(seconds / test->round_seconds) : 1;
    test->arguments.rounds = (unsigned)fmax(
        fmin(wanted, fmin(MAX_GROWTH * (double)test->arguments.rounds, MAX_ROUNDS)), 1);
    return launch(test);
}

gv_status gv_unit_test_poll(const gv_unit_test *test, bool *is_running)
{
    const gv_cu_result result = test->kernel.gpu->cuda->event_query(test->end);
    *is_running = result == GV_CU_NOT_READY;
    return *is_running ? GV_OK : check(result);
}

static gv_status fetch_and_vote(gv_unit_test *test, bool *wrong)
{
    const gv_gpu *gpu = test->kernel.gpu;
    gv_checksum answer[GV_UNIT_THREADS];
    unsigned started = 0;
    GV_TRY(check(gpu->cuda->event_synchronize(test->end)));
    GV_TRY(gv_gpu_copy_out(gpu, test->results, test->arguments.results, result_bytes(test)));
    for (unsigned block = 0; block < test->shape.blocks; block++)
        started += test->results[block].span.first_sm < GV_MAX_SM_IDS;
    if (started == 0)
        return gv_fail(GV_ERROR_GPU, "the kernel %s was accepted but did no work",
                       test->kernel.name);
    for (unsigned thread = 0; thread < GV_UNIT_THREADS; thread++) {
        answer[thread] = test->inputs.answer[thread];
        answer[thread].sum *= test->arguments.rounds;
    }
    const gv_ballot ballot = {test->results, test->shape.blocks,
                              test->inputs.has_answer ? answer : NULL,
                              test->unit->answer_is_proven};
    *wrong = gv_vote(&ballot, &test->score);
    return GV_OK;
}

static double busiest_sm_cycles(const gv_unit_test *test)
{
    uint64_t starts[GV_MAX_SM_IDS], cycles = 0;
    memset(starts, 0xFF, sizeof starts);
    for (int pass = 0; pass < 2; pass++) {
        for (unsigned block = 0; block < test->shape.blocks; block++) {
            const gv_block_span *span = &test->results[block].span;
            /* A block that was preempted may end on another SM, whose counter is unrelated. */
            if (span->first_sm >= GV_MAX_SM_IDS || span->last_sm != span->first_sm)
                continue;
            uint64_t *start = &starts[span->first_sm];
            *start = GV_MIN(*start, span->start);
            if (pass == 1 && span->end > *start)
                cycles = GV_MAX(cycles, span->end - *start);
        }
    }
    return cycles > 0 ? (double)cycles : NAN;
}

gv_status gv_unit_test_collect(gv_unit_test *test, gv_compute_sample *sample)
{
    const double rounds = test->arguments.rounds;
    float milliseconds = 0;
    bool wrong = false;
    GV_TRY(fetch_and_vote(test, &wrong));
    GV_TRY(check(test->kernel.gpu->cuda->event_elapsed(&milliseconds, test->start, test->end)));
    const double seconds = 1e-3 * milliseconds;
    if (sample && !(seconds > 0))
        return gv_fail(GV_ERROR_GPU, "the GPU's timer did not move during a kernel");
    if (sample) {
        const double flop =
            rounds * test->arguments.steps * test->unit->flop_per_step * test->shape.blocks;
        *sample = (gv_compute_sample){seconds, flop / seconds, busiest_sm_cycles(test) / seconds};
    }
    test->round_seconds = seconds / rounds;
    if (!wrong)
        return GV_OK;
    GV_TRY(launch(test));
    return fetch_and_vote(test, &wrong);
}

gv_status gv_unit_test_run(gv_unit_test *test, double seconds, gv_compute_sample *sample)
{
    GV_TRY(gv_unit_test_queue(test, seconds));
    return gv_unit_test_collect(test, sample);
}

gv_status gv_unit_test_try(gv_unit_test *test, uint64_t seed)
{
    for (gv_input_kind kind = 0; kind < GV_INPUT_KINDS; kind++) {
        GV_TRY(gv_unit_test_prepare(test, kind, seed));
        GV_TRY(gv_unit_test_run(test, 0, NULL));
    }
    return GV_OK;
}
