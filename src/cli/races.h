/* Runs sweeps in workers and gathers them into a report: what `check` and `crossover` share.
 * A race is a JSON object with a "workload" and its "points". */
#ifndef CLI_RACES_H
#define CLI_RACES_H

#include "cli/options.h"
#include "offload/sweep.h"

enum { CLI_MAX_RACES = 2 };

typedef struct cli_race_plan {
    gv_workload_spec workloads[CLI_MAX_RACES];
    size_t workload_count;
    gv_sweep sweep;
    double timeout_seconds;
} cli_race_plan;

/* Reads --max, --budget, --threads and --timeout over the defaults in plan->sweep, and keeps the
 * sizes within the host's free memory. */
gv_status cli_races_configure(const cli_arguments *arguments, cli_race_plan *plan);

/* A report's "cpu". */
json_t *cli_races_describe_cpu(const cli_race_plan *plan);

/* Appends a race for each workload to `races`, with the CPU's side only. */
gv_status cli_races_survey(const cli_race_plan *plan, json_t *races);

/* Measures the one-off case of the first workload in fresh processes, at a few of its points. */
gv_status cli_races_one_off(const cli_race_plan *plan, int ordinal, json_t *race);

/* In one worker: the smoke test, the GPU's side of `races`, and the profile. `device`, of a
 * report, gains "smoke_test" and "profile" (offload/cost_model.h). With no workloads and NULL
 * races that is all. A wrong output is GV_ERROR_INPUT. What was measured stays after a failure. */
gv_status cli_races_run(const cli_race_plan *plan, int ordinal, json_t *races, json_t *device);

/* Draws each race's conclusions, and notes noise in the report, which holds them as "races". */
gv_status cli_races_conclude(json_t *report);

/* Turns the GV_ERROR_INPUT of a call above into the report's finding "wrong-result". */
gv_status cli_races_report_wrong_result(json_t *report, int ordinal, bool is_plugin);

#endif
