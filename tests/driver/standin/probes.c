/* The probes are built to keep a GPU busy, which would take the host hours. Each runs its real
 * kernel on a small part of the work; the rest is scaled from that, and its time is modelled. */
#include "hardware.h"

#include "verify/probes/memory_sweep_kernel.h"
#include "verify/probes/multiply_add_kernel.h"
#include "verify/probes/pointer_chase_kernel.h"

#include <string.h>

typedef struct warp_checksums {
    const standin_kernel *kernel;
    float seed;
    unsigned after[2][GV_MULTIPLY_ADD_LANES]; /* one round, and two */
} warp_checksums;

static const warp_checksums *run_one_warp(standin_device *device, const standin_kernel *kernel,
                                          gv_multiply_add_arguments arguments)
{
    static _Thread_local warp_checksums last;
    gv_block_span span;
    if (last.kernel == kernel && last.seed == arguments.seed)
        return &last;
    last = (warp_checksums){.kernel = kernel, .seed = arguments.seed};
    arguments.spans = (gv_cu_pointer)&span;
    for (arguments.rounds = 1; arguments.rounds <= 2; arguments.rounds++) {
        arguments.checksums = (gv_cu_pointer)last.after[arguments.rounds - 1];
        standin_run_grid(device, kernel, &arguments,
                         (standin_coordinates){.threads = GV_MULTIPLY_ADD_LANES, .blocks = 1});
    }
    return &last;
}

static double results_per_cycle(const standin_device *device, const standin_kernel *kernel)
{
    double fp32 = standin_number(device, "fp32_per_sm", 128);
    if (strstr(kernel->name, "fp64"))
        return fp32 / standin_real(device, "single_to_double_precision_perf_ratio", 32);
    return fp32 * standin_number(device, "fp32_share", 0.99);
}

static void multiply_add(standin_device *device, const standin_kernel *kernel, const void *given,
                         standin_coordinates grid)
{
    const gv_multiply_add_arguments *arguments = given;
    const warp_checksums *warp = run_one_warp(device, kernel, *arguments);
    const unsigned sms = (unsigned)standin_real(device, "multiprocessor_count", 1);
    const double wrong_sm = standin_fault(device, "wrong_sm", -1), hz = standin_clock_hz(device);
    const unsigned blocks_per_sm = (grid.blocks + sms - 1) / sms;
    const double cycles = (double)blocks_per_sm * grid.threads * arguments->rounds *
                          GV_MULTIPLY_ADD_STEPS * GV_MULTIPLY_ADD_CHAINS /
                          results_per_cycle(device, kernel);
    const unsigned long long start = standin_cycles();
    unsigned lanes[GV_MULTIPLY_ADD_LANES];
    for (unsigned lane = 0; lane < GV_MULTIPLY_ADD_LANES; lane++) {
        unsigned first = warp->after[0][lane], each_later = warp->after[1][lane] - first;
        lanes[lane] = first + (arguments->rounds - 1) * each_later;
    }
    for (unsigned block = 0; block < grid.blocks; block++) {
        unsigned sm = block % sms, *out = (unsigned *)arguments->checksums + block * grid.threads;
        ((gv_block_span *)arguments->spans)[block] =
            (gv_block_span){sm, sm, start, start + (unsigned long long)cycles};
        for (unsigned thread = 0; thread < grid.threads; thread += GV_MULTIPLY_ADD_LANES)
            memcpy(out + thread, lanes, sizeof lanes);
        out[0] ^= sm == wrong_sm;
    }
    standin_advance(device, cycles / hz);
}

static void memory_sweep(standin_device *device, const standin_kernel *kernel, const void *given,
                         standin_coordinates grid)
{
    gv_sweep_arguments arguments = *(const gv_sweep_arguments *)given;
    gv_sweep_tally *tally = (gv_sweep_tally *)arguments.tally;
    const unsigned tiles = arguments.tiles;
    const size_t bytes = (size_t)tiles * GV_SWEEP_TILE_BYTES;
    arguments.tiles = (unsigned)(standin_bytes_done(bytes) / GV_SWEEP_TILE_BYTES);
    if (arguments.tiles < tiles)
        grid.blocks = arguments.tiles;
    standin_run_grid(device, kernel, &arguments, grid);
    if (arguments.tiles < tiles) {
        tally->tiles *= tiles / arguments.tiles;
        tally->wrong_words *= tiles / arguments.tiles;
        tally->aliased_cells *= tiles / arguments.tiles;
    }
    int trips = (arguments.step.check.kind != GV_PATTERN_NONE) +
                (arguments.step.write.kind != GV_PATTERN_NONE);
    standin_advance(device, trips * (double)bytes / standin_memory_rate(device));
}

static void pointer_chase(standin_device *device, const standin_kernel *kernel, const void *given,
                          standin_coordinates grid)
{
    const gv_chase_arguments *arguments = given;
    gv_chase_result *results = (gv_chase_result *)arguments->results;
    const size_t bytes = (size_t)arguments->lines * GV_CHASE_LINE_BYTES;
    const bool runs = bytes <= STANDIN_HEAD_BYTES;
    const double load_cycles = standin_load_cycles(device, (double)bytes);
    if (runs)
        standin_run_grid(device, kernel, arguments, grid);
    for (gv_chase_result *each = results; each < results + GV_CHASE_WALKERS; each++) {
        if (!runs)
            each->hops = arguments->lines / GV_CHASE_WALKERS * arguments->laps;
        each->cycles = (unsigned long long)((double)each->hops * load_cycles);
    }
    standin_advance(device, (double)results->cycles / standin_clock_hz(device));
}

bool standin_run_probe(standin_device *device, const standin_kernel *kernel, const void *arguments,
                       standin_coordinates grid)
{
    static const struct {
        const char *name;
        void (*run)(standin_device *, const standin_kernel *, const void *, standin_coordinates);
    } models[] = {
        {"multiply_add_fp32", multiply_add},
        {"multiply_add_fp64", multiply_add},
        {"memory_sweep", memory_sweep},
        {"pointer_chase", pointer_chase},
    };
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        if (strcmp(kernel->name, models[i].name) == 0) {
            models[i].run(device, kernel, arguments, grid);
            return true;
        }
    }
    return false;
}
