/* A user of every public call that can fail, with gpuvet's exit statuses. After a failure it asks
 * again: the library must not stay broken once there is memory. */
#include "base/common.h"

#include <gpuvet/gpuvet.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 1024 };

static gv_status transform(gv_stft_options options)
{
    static float samples[SAMPLES], out[16 * SAMPLES];
    gv_stft *plan;
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = (float)(i % 17) / 16;
    memset(out, 0, sizeof out);
    gv_status status = gv_stft_create(&options, &plan);
    if (status != GV_OK && plan)
        abort();
    if (status == GV_OK)
        status = gv_stft_run(plan, samples, SAMPLES, out);
    if (status == GV_OK) {
        double sum = 0;
        for (size_t i = 0; i < gv_stft_frames(plan, SAMPLES) * gv_stft_columns(plan); i++)
            sum += out[i];
        printf("%.4g\n", sum);
    }
    gv_stft_destroy(plan);
    return status;
}

static gv_status plain_stft(gv_backend backend)
{
    return transform((gv_stft_options){.size = 256, .hop = 256, .backend = backend, .threads = 2});
}

/* A prime size, padding and mel bands each bring tables of their own. */
static gv_status odd_stft(gv_backend backend)
{
    return transform((gv_stft_options){.size = 67,
                                       .hop = 512,
                                       .mels = 8,
                                       .sample_rate = 16000,
                                       .pad = GV_PAD_REFLECT,
                                       .backend = backend,
                                       .threads = 1});
}

static gv_status upper(gv_backend backend)
{
    char text[] = "some words";
    gv_upper *plan;
    gv_status status = gv_upper_create(&(gv_upper_options){.backend = backend}, &plan);
    if (status != GV_OK && plan)
        abort();
    if (status == GV_OK)
        status = gv_upper_run(plan, text, strlen(text), text);
    if (status == GV_OK)
        puts(text);
    gv_upper_destroy(plan);
    return status;
}

static gv_status occupancy(gv_backend backend)
{
    const gv_arch *arch;
    gv_occupancy result;
    gv_occupancy_options options = {.registers = 72};
    gv_status status =
        gv_arch_find(backend == GV_BACKEND_CPU ? "RTX 3060" : "sm_90", &arch, &options.sm_count);
    if (status == GV_OK)
        status = gv_occupancy_calculate(arch, &options, &result);
    if (status == GV_OK)
        printf("%s %s %d %d\n", gv_arch_name(gv_arch_at(0)), gv_arch_name(arch),
               gv_arch_has(arch, "warp_shuffle"), result.blocks_per_gpu);
    return status;
}

int main(void)
{
    gv_status (*const uses[])(gv_backend) = {plain_stft, odd_stft, upper, occupancy};
    for (size_t i = 0; i < 2 * GV_COUNT(uses); i++) {
        gv_backend backend = i % 2 ? GV_BACKEND_CUDA : GV_BACKEND_CPU;
        gv_status status = uses[i / 2](backend);
        if (status == GV_OK)
            continue;
        fprintf(stderr, "client: %s\n", gv_last_error());
        if (status == GV_ERROR_MEMORY && uses[i / 2](backend) != GV_OK)
            abort();
        return status == GV_ERROR_GPU || status == GV_ERROR_NO_GPU ? 3 : 2;
    }
    return 0;
}
