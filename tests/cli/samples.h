/* Quick runs of every command on the stand-in driver, for tests of what all must have in common. */
#ifndef TEST_CLI_SAMPLES_H
#define TEST_CLI_SAMPLES_H

#include <stdbool.h>

#define FROZEN_REPORTS "tests/fixtures/schema-1/"

typedef struct sample_run {
    const char *name; /* its frozen report is NAME.json; NULL for a command that does not report */
    const char *line; /* for run_program; options may be added at its end */
    int exit_code;
    bool repeats; /* it prints the same every time */
} sample_run;

/* Ends in a NULL line. */
extern const sample_run sample_runs[];

/* The set-up of a cmocka group that uses them. */
int samples_prepare(void **state);

#endif
