/* The CPU back end: picks the inner loop, and shares the frames out among threads. */
#include "base/copy.h"
#include "workloads/simd/choose.h"
#include "workloads/stft/backend.h"
#include "workloads/stft/cpu/kernel.h"
#include "workloads/stft/factors.h"
#include "workloads/stft/tables.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE = 64,
    PAGE = 4096,
    MAX_SCRATCH_BYTES = 128 << 20, /* for all threads; only the largest sizes come near it */
    MIN_PIECE_SAMPLES = 1 << 15,   /* some 10 us of work, against 1 us for handing it out */
    PIECES_PER_THREAD = 8          /* so that a thread that is held up holds up little */
};

struct gv_stft_cpu {
    gv_stft_tables tables;
    gv_stft_loop *loop;
    size_t tile_frames;
    int threads;
    char *scratch;
    size_t spare_offset, stage_offset, scratch_bytes; /* within one thread's share */
};

static bool suits_strands(const gv_stft_options *options, size_t lanes)
{
    return options->size % (2 * lanes * GV_STFT_STRAND_UNIT) == 0 && !options->mels &&
           options->scale != GV_SCALE_COMPLEX && gv_fft_is_smooth((unsigned)options->size);
}

static void lay_out_scratch(gv_stft_cpu *cpu, size_t lanes)
{
    const gv_stft_recipe *recipe = &cpu->tables.recipe;
    size_t vector = lanes * sizeof(float), columns = recipe->columns.value;
    size_t points = 2 * (recipe->length.value + lanes), spare = points;
    if (cpu->tile_frames > 1) {
        points = GV_MAX(points, recipe->mels + lanes);
        spare = (recipe->mels ? recipe->size / 2 + 1 : columns) + lanes;
    }
    cpu->spare_offset = gv_round_up(points * vector, LINE);
    cpu->stage_offset = cpu->spare_offset + gv_round_up(spare * vector, LINE) + LINE;
    cpu->scratch_bytes =
        gv_round_up(cpu->stage_offset + cpu->tile_frames * columns * sizeof(float) + vector, PAGE);
}

gv_status gv_stft_cpu_create(const gv_stft_options *options, gv_stft_cpu **created)
{
    gv_stft_cpu *cpu = *created = calloc(1, sizeof *cpu);
    if (!cpu)
        return gv_fail_memory();
    const gv_stft_cpu_kernel *kernel = GV_SIMD_CHOOSE(options->simd, gv_stft);
    unsigned strands = suits_strands(options, kernel->lanes) ? kernel->lanes : 1;
    cpu->loop = strands > 1 ? kernel->by_strands : kernel->by_frames;
    cpu->tile_frames = kernel->lanes / strands;
    gv_stft_layout layout = {.strands = strands, .lanes = strands, .max_radix = kernel->max_radix};
    GV_TRY(gv_stft_tables_build(options, layout, &cpu->tables));

    lay_out_scratch(cpu, kernel->lanes);
    cpu->threads = (int)GV_MIN((size_t)options->threads, MAX_SCRATCH_BYTES / cpu->scratch_bytes);
    cpu->scratch = aligned_alloc(PAGE, (size_t)cpu->threads * cpu->scratch_bytes);
    return cpu->scratch ? GV_OK : gv_fail_memory();
}

static void run_piece(const gv_stft_cpu *cpu, int thread, gv_stft_piece piece)
{
    char *mine = cpu->scratch + (size_t)thread * cpu->scratch_bytes;
    gv_stft_scratch scratch = {mine, mine + cpu->spare_offset, mine + cpu->stage_offset};
    cpu->loop(&cpu->tables.recipe, scratch, piece);
}

void gv_stft_cpu_run(gv_stft_cpu *cpu, const float *samples, size_t frames, float *out)
{
    const gv_stft_recipe *recipe = &cpu->tables.recipe;
    size_t columns = recipe->columns.value;
    bool stream = gv_outgrows_cache(frames * columns * sizeof(float));
    size_t share = gv_divide_up(frames, (size_t)cpu->threads * PIECES_PER_THREAD);
    size_t step = gv_round_up(GV_MAX(share, MIN_PIECE_SAMPLES / recipe->size), cpu->tile_frames);
    if (cpu->threads == 1 || frames <= step) {
        run_piece(cpu, 0, (gv_stft_piece){samples, frames, out, stream});
        return;
    }
#pragma omp parallel for schedule(dynamic) num_threads(cpu->threads)
    for (size_t first = 0; first < frames; first += step)
        run_piece(cpu, omp_get_thread_num(),
                  (gv_stft_piece){samples + first * recipe->hop, GV_MIN(step, frames - first),
                                  out + first * columns, stream});
}

void gv_stft_cpu_destroy(gv_stft_cpu *cpu)
{
    if (!cpu)
        return;
    gv_stft_tables_free(&cpu->tables);
    free(cpu->scratch);
    free(cpu);
}
