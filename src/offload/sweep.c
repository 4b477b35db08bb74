#include "offload/sweep.h"

#include "base/units.h"
#include "offload/team.h"

const char *gv_case_key(gv_case which)
{
    static const char *const keys[GV_CASE_COUNT] = {"one_off", "ordinary", "pinned", "resident"};
    return keys[which];
}

const char *gv_case_rival_key(gv_case which)
{
    return which == GV_CASE_ONE_OFF ? "one_off_cpu" : "cpu";
}

json_t *gv_sweep_write(const gv_sweep *sweep)
{
    return json_pack("{sI sI si sf}", "max_bytes", (json_int_t)sweep->max_bytes, "ratio",
                     (json_int_t)sweep->ratio, "threads", sweep->threads, "budget_seconds",
                     sweep->budget_seconds);
}

gv_sweep gv_sweep_read(const json_t *object)
{
    return (gv_sweep){.max_bytes = (size_t)gv_json_get_integer(object, "max_bytes", 0),
                      .ratio = (size_t)gv_json_get_integer(object, "ratio", 2),
                      .threads = (int)gv_json_get_integer(object, "threads", 0),
                      .budget_seconds = gv_json_get_number(object, "budget_seconds")};
}

double gv_sweep_longest_run(const gv_sweep *sweep)
{
    /* The largest size runs about 20 times in all, and the smaller ones as long again. */
    return sweep->budget_seconds / 50;
}

void gv_timing_write(json_t *point, const char *key, gv_timing timing)
{
    json_t *object = gv_json_child_object(point, key);
    gv_json_set_number(object, "seconds", timing.seconds);
    gv_json_set_number(object, "low_seconds", timing.low);
    gv_json_set_number(object, "high_seconds", timing.high);
    gv_json_set_integer(object, "samples", timing.samples);
    gv_json_set_bool(object, "noisy", timing.noisy);
}

gv_timing gv_timing_read(const json_t *point, const char *key)
{
    const json_t *object = json_object_get(point, key);
    return (gv_timing){.seconds = gv_json_get_number(object, "seconds"),
                       .low = gv_json_get_number(object, "low_seconds"),
                       .high = gv_json_get_number(object, "high_seconds"),
                       .samples = (int)gv_json_get_integer(object, "samples", 0),
                       .noisy = gv_json_get_bool(object, "noisy")};
}

size_t gv_point_size(const json_t *point)
{
    return (size_t)gv_json_get_integer(point, "size", 0);
}

gv_status gv_trial_run(void *context, double *seconds)
{
    const gv_trial *trial = context;
    (void)seconds;
    return gv_runner_run(trial->runner, trial->in, trial->size, trial->out);
}

static void spread_threads(void *context)
{
    gv_team_spread(((gv_trial *)context)->runner->threads);
}

gv_contender gv_trial_contender(gv_trial *trial)
{
    return (gv_contender){.run = gv_trial_run, .context = trial, .prepare = spread_threads};
}

static gv_status run_poisoned(gv_trial *trial, int poison)
{
    gv_values_poison(trial->out, poison,
                     gv_workload_output_bytes(trial->runner->workload, trial->size));
    return gv_trial_run(trial, NULL);
}

gv_status gv_trial_make_expected(gv_trial *trial)
{
    return run_poisoned(trial, GV_POISON_EXPECTED);
}

gv_status gv_trial_compare(const gv_trial *trial, const void *expected, const char *who)
{
    const gv_workload *workload = trial->runner->workload;
    if (gv_workload_compare(workload, trial->size, expected, trial->out) == GV_OK)
        return GV_OK;
    return gv_fail(GV_ERROR_INPUT, "%s at %zu %s: %s", who, trial->size,
                   gv_format_noun(workload->unit, (double)trial->size).text, gv_last_error());
}

gv_status gv_trial_check(gv_trial *trial, const void *expected, const char *who)
{
    GV_TRY(run_poisoned(trial, GV_POISON_FOUND));
    return gv_trial_compare(trial, expected, who);
}
