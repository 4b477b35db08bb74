/* A sweep over sizes gives "points", a JSON object for each size. The survey adds the CPU's time
 * to each, the race the GPU's three warm cases, and fresh processes the one-off case. */
#ifndef GV_OFFLOAD_SWEEP_H
#define GV_OFFLOAD_SWEEP_H

#include "base/sampler.h"
#include "offload/workload.h"

typedef enum gv_case {
    GV_CASE_ONE_OFF,  /* a new process: start-up and tear-down count */
    GV_CASE_ORDINARY, /* host to host, in memory from malloc */
    GV_CASE_PINNED,   /* host to host, in page-locked memory */
    GV_CASE_RESIDENT, /* the data is on the GPU and stays there */
    GV_CASE_COUNT
} gv_case;

/* The keys of that case's GPU time in a point, and of the CPU time that it is held against. */
const char *gv_case_key(gv_case which);
const char *gv_case_rival_key(gv_case which);

typedef struct gv_sweep {
    size_t max_bytes; /* of input and output together */
    size_t ratio;     /* of one size to the one before: a power of two */
    int threads;      /* 0: the best count at each size */
    double budget_seconds;
} gv_sweep;

json_t *gv_sweep_write(const gv_sweep *sweep);
gv_sweep gv_sweep_read(const json_t *object);

/* A sweep ends at the first size that takes the CPU this long, or the GPU four times as long. */
double gv_sweep_longest_run(const gv_sweep *sweep);

/* An absent timing reads as NaN. */
void gv_timing_write(json_t *point, const char *key, gv_timing timing);
gv_timing gv_timing_read(const json_t *point, const char *key);

size_t gv_point_size(const json_t *point);

/* Takes each point, and its reference, as soon as it is measured. */
typedef gv_status gv_point_sink(json_t *point);

/* One run from host to host, as a contender for the sampler. */
typedef struct gv_trial {
    gv_runner *runner;
    const void *in;
    size_t size;
    void *out;
} gv_trial;

gv_status gv_trial_run(void *context, double *seconds);

/* With the runner's threads made ready before each turn. */
gv_contender gv_trial_contender(gv_trial *trial);

/* Poisons the output and runs, giving what later outputs are compared with. */
gv_status gv_trial_make_expected(gv_trial *trial);

/* The same for a later output. A difference is GV_ERROR_INPUT; `who` names the side that ran. */
gv_status gv_trial_check(gv_trial *trial, const void *expected, const char *who);
gv_status gv_trial_compare(const gv_trial *trial, const void *expected, const char *who);

#endif
