/* Runs a unit's kernel on every SM of a GPU, times it and checks each result. */
#ifndef GV_VERIFY_UNITS_TEST_H
#define GV_VERIFY_UNITS_TEST_H

#include "driver/kernel.h"
#include "verify/units/unit.h"
#include "verify/units/vote.h"

typedef struct gv_unit_test {
    const gv_sm_unit *unit;
    gv_kernel kernel;
    gv_launch shape; /* on a stream of its own, so that other work can run beside it */
    gv_cu_event start, end;
    gv_unit_arguments arguments;
    gv_unit_inputs inputs;
    gv_block_result *results; /* the host's copy */
    double round_seconds;     /* of the last launch; 0 while the pace is unknown */
    gv_score score;
} gv_unit_test;

typedef struct gv_compute_sample {
    double seconds, flop_per_second, clock_hz;
} gv_compute_sample;

/* Follow it with gv_unit_test_close, whatever it returns. GV_ERROR_NO_GPU means that this driver or
 * chip cannot have the kernel, which says nothing against the card. */
gv_status gv_unit_test_open(const gv_gpu *gpu, const gv_sm_unit *unit, gv_unit_test *test);

/* The same with the fastest kernel for that format that loads. */
gv_status gv_unit_test_open_tensor(const gv_gpu *gpu, gv_tensor_format format, gv_unit_test *test);

/* Accepts a zeroed struct. */
void gv_unit_test_close(gv_unit_test *test);

/* Closes a test that came to `status`, and writes its score. One whose kernel cannot run here is
 * written as "skipped", which is no failure. */
gv_status gv_unit_test_conclude(gv_unit_test *test, gv_status status, json_t *record);

/* New inputs and their answer. No launch may be under way. */
gv_status gv_unit_test_prepare(gv_unit_test *test, gv_input_kind kind, uint64_t seed);

/* A launch in two halves, so that the caller can work meanwhile. It lasts about `seconds` once a
 * few launches have shown the pace; 0 is one round. A wrong result is tried again at once, to see
 * whether it repeats. `sample` may be NULL. */
gv_status gv_unit_test_queue(gv_unit_test *test, double seconds);
gv_status gv_unit_test_poll(const gv_unit_test *test, bool *is_running);
gv_status gv_unit_test_collect(gv_unit_test *test, gv_compute_sample *sample);

/* Both halves. */
gv_status gv_unit_test_run(gv_unit_test *test, double seconds, gv_compute_sample *sample);

/* One round on each kind of input. */
gv_status gv_unit_test_try(gv_unit_test *test, uint64_t seed);

#endif
