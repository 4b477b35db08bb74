/* The CUDA spectrogram, from ordinary, pinned and device memory. */
#include "driver/gpu.h"
#include "support/test.h"
#include "workloads/stft_cases.h"

static gv_gpu gpu;

static size_t output_bytes(const gv_stft *plan, size_t count)
{
    return gv_stft_frames(plan, count) * gv_stft_columns(plan) * sizeof(float);
}

/* The device's copies keep the host's alignment, to the float, and end where their buffers do. */
static gv_status run_resident(gv_stft *plan, const float *samples, size_t count, float *out)
{
    size_t in_bytes = count * sizeof(float), out_bytes = output_bytes(plan, count);
    size_t in_offset = (uintptr_t)samples & 12, out_offset = (uintptr_t)out & 12;
    gv_cu_pointer in, results;
    assert_ok(gv_gpu_allocate(&gpu, in_offset + in_bytes, &in));
    assert_ok(gv_gpu_allocate(&gpu, out_offset + out_bytes, &results));
    assert_ok(gv_gpu_copy_in(&gpu, in + in_offset, samples, in_bytes));
    assert_ok(gv_gpu_copy_in(&gpu, results + out_offset, out, out_bytes));
    assert_ok(gv_stft_run_device(plan, (float *)(in + in_offset), count,
                                 (float *)(results + out_offset), NULL));
    gv_status status = gv_gpu_copy_out(&gpu, out, results + out_offset, out_bytes);
    gv_gpu_free(&gpu, in);
    gv_gpu_free(&gpu, results);
    return status;
}

static gv_status run_pinned(gv_stft *plan, const float *samples, size_t count, float *out)
{
    size_t in_bytes = count * sizeof(float), out_bytes = output_bytes(plan, count);
    void *in, *results;
    assert_ok(gv_gpu_allocate_pinned(&gpu, in_bytes, &in));
    assert_ok(gv_gpu_allocate_pinned(&gpu, out_bytes, &results));
    memcpy(in, samples, in_bytes);
    memcpy(results, out, out_bytes);
    gv_status status = gv_stft_run(plan, in, count, results);
    memcpy(out, results, out_bytes);
    gv_gpu_free_pinned(&gpu, in);
    gv_gpu_free_pinned(&gpu, results);
    return status;
}

static void check(stft_case example, stft_runner *run)
{
    example.options.backend = GV_BACKEND_CUDA;
    stft_check_case(&example, run);
}

TEST(random_cases_match_the_reference)
{
    gv_random random = {3};
    for (int i = 0; i < 200; i++)
        check(stft_random_case(&random, i % 5 ? 600 : 4096, i % 5 ? 40 : 9),
              i % 3 ? run_resident : gv_stft_run);
}

TEST(every_tuned_size_is_right_on_every_scale)
{
    static const size_t sizes[] = {256, 400, 512, 1024, 2048, 4096};
    for (size_t i = 0; i < GV_COUNT(sizes); i++) {
        for (gv_scale scale = GV_SCALE_POWER; scale <= GV_SCALE_COMPLEX; scale++) {
            stft_case example = stft_plain_case(sizes[i], sizes[i] / 4, 2 + 12000 / sizes[i]);
            example.options.scale = scale;
            example.options.pad = (gv_pad)((i + scale) % 3);
            check(example, run_resident);
            example.options.mels = scale == GV_SCALE_COMPLEX ? 0 : 80;
            example.options.sample_rate = 16000;
            check(example, gv_stft_run);
        }
    }
}

TEST(the_largest_sizes_are_right)
{
    static const size_t sizes[] = {8192, 32768, 44100, 65535, 65536};
    for (size_t i = 0; i < GV_COUNT(sizes); i++) {
        stft_case example = stft_plain_case(sizes[i], 200000, sizes[i] == 65535 ? 1 : 3);
        example.options.mels = i % 2 ? 0 : 64;
        example.options.sample_rate = 44100;
        check(example, i % 2 ? run_resident : gv_stft_run);
    }
}

TEST(many_chunks_are_put_together_in_order)
{
    size_t frames = test_must_be_small() ? 1500 : 70000;
    check(stft_plain_case(512, 128, frames), gv_stft_run);
    check(stft_plain_case(400, 160, frames), run_pinned);
    check(stft_plain_case(256, 64, frames), run_resident);
    check(stft_plain_case(320, 80, frames), run_resident);
}

/* The context outlives each plan's, as a program's own would. */
static int open_gpu(void **state)
{
    (void)state;
    assert_ok(gv_gpu_open(0, &gpu));
    return gv_gpu_enter(&gpu);
}

static int close_gpu(void **state)
{
    (void)state;
    gv_gpu_leave(&gpu);
    gv_gpu_close(&gpu);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_cases_match_the_reference),
        cmocka_unit_test(every_tuned_size_is_right_on_every_scale),
        cmocka_unit_test(the_largest_sizes_are_right),
        cmocka_unit_test(many_chunks_are_put_together_in_order),
    };
    return cmocka_run_group_tests(tests, open_gpu, close_gpu);
}
