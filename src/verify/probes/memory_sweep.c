#include "verify/probes/memory_sweep.h"

#include <inttypes.h>

extern const char gv_ptx_memory_sweep[];

gv_status gv_sweeper_open(const gv_gpu *gpu, gv_sweeper *sweeper)
{
    *sweeper = (gv_sweeper){0};
    GV_TRY(gv_kernel_load(gpu, "memory_sweep", gv_ptx_memory_sweep, &sweeper->kernel));
    sweeper->blocks = gv_kernel_resident_blocks(&sweeper->kernel, GV_SWEEP_THREADS, 0);
    return gv_gpu_allocate(gpu, sizeof(gv_sweep_tally), &sweeper->tally);
}

void gv_sweeper_close(gv_sweeper *sweeper)
{
    gv_gpu_free(sweeper->kernel.gpu, sweeper->tally);
    gv_kernel_unload(&sweeper->kernel);
    sweeper->tally = 0;
}

/* A bad cell fails in pass after pass, and is one example. */
static void add_example(gv_damage *damage, gv_wrong_word example)
{
    for (size_t i = 0; i < damage->example_count; i++) {
        if (damage->examples[i].offset == example.offset)
            return;
    }
    if (damage->example_count < GV_SWEEP_EXAMPLES)
        damage->examples[damage->example_count++] = example;
}

static void add_tally(gv_damage *damage, const gv_sweep_tally *tally)
{
    damage->wrong_words += tally->wrong_words;
    damage->aliased_bytes += (uint64_t)tally->aliased_cells * GV_SWEEP_CELL_BYTES;
    damage->wrong_bits |= (uint64_t)tally->wrong_bits[1] << 32 | tally->wrong_bits[0];
    for (unsigned i = 0; i < GV_MIN(tally->example_count, GV_SWEEP_EXAMPLES); i++)
        add_example(damage, tally->examples[i]);
}

gv_status gv_sweep(const gv_sweeper *sweeper, gv_region region, gv_sweep_step step,
                   gv_damage *damage)
{
    const gv_gpu *gpu = sweeper->kernel.gpu;
    gv_sweep_tally tally;
    gv_sweep_arguments arguments = {.memory = region.memory,
                                    .tally = sweeper->tally,
                                    .offset = region.offset,
                                    .tiles = (unsigned)(region.bytes / GV_SWEEP_TILE_BYTES),
                                    .step = step};
    gv_launch shape = {.blocks = GV_MIN(sweeper->blocks, arguments.tiles),
                       .threads = GV_SWEEP_THREADS};
    GV_TRY(gv_cuda_check(gpu->cuda->fill_async(sweeper->tally, 0, sizeof tally, NULL),
                         "clearing the results"));
    GV_TRY(gv_kernel_launch(&sweeper->kernel, shape, &arguments));
    GV_TRY(gv_gpu_copy_out(gpu, &tally, sweeper->tally, sizeof tally));
    if (tally.tiles == 0)
        return gv_fail(GV_ERROR_GPU, "the kernel memory_sweep was accepted but did no work");

    /* The tally lies in the memory under test: if its count is off, it is itself wrong data. */
    if (tally.tiles == arguments.tiles)
        add_tally(damage, &tally);
    else
        damage->wrong_words++;
    if (step.check.kind != GV_PATTERN_NONE)
        damage->checked_bytes += region.bytes;
    return GV_OK;
}

gv_status gv_sweep_write_random(const gv_sweeper *sweeper, gv_region region, uint64_t seed)
{
    gv_damage unchecked = {0};
    gv_sweep_step step = {.write = {.kind = GV_PATTERN_RANDOM, .seed = seed}};
    return gv_sweep(sweeper, region, step, &unchecked);
}

gv_status gv_sweep_check_random(const gv_sweeper *sweeper, gv_region region, uint64_t seed,
                                gv_damage *damage)
{
    gv_sweep_step step = {.check = {.kind = GV_PATTERN_RANDOM, .seed = seed}};
    return gv_sweep(sweeper, region, step, damage);
}

gv_status gv_sweep_nothing(const gv_sweeper *sweeper)
{
    gv_sweep_arguments arguments = {.tally = sweeper->tally};
    return gv_kernel_launch(&sweeper->kernel, (gv_launch){.blocks = 1, .threads = 1}, &arguments);
}

/* As text, because a JSON number cannot hold 64 bits. */
static void set_hex(json_t *record, const char *key, uint64_t word)
{
    json_object_set_new(record, key, json_sprintf("0x%016" PRIx64, word));
}

void gv_damage_write(const gv_damage *damage, json_t *record)
{
    gv_json_set_integer(record, "checked_bytes", (int64_t)damage->checked_bytes);
    gv_json_set_integer(record, "wrong_words", (int64_t)damage->wrong_words);
    if (damage->wrong_words == 0)
        return;
    set_hex(record, "wrong_bits", damage->wrong_bits);
    json_object_set_new(record, "failures", json_array());
    for (size_t i = 0; i < damage->example_count; i++) {
        json_t *failure = gv_json_append_object(json_object_get(record, "failures"));
        gv_json_set_integer(failure, "offset_bytes", (int64_t)damage->examples[i].offset);
        set_hex(failure, "expected", damage->examples[i].expected);
        set_hex(failure, "found", damage->examples[i].found);
    }
}
