#include "offload/link_trial.h"

static gv_status launch_nothing(void *context, gv_cu_pointer in, size_t items, gv_cu_pointer out,
                                gv_cu_stream stream)
{
    (void)context, (void)in, (void)items, (void)out, (void)stream;
    return GV_OK;
}

gv_status gv_link_trial_run(void *context, double *seconds)
{
    const gv_link_trial *trial = context;
    size_t bytes = GV_MAX(trial->in_bytes, trial->out_bytes), item = GV_MIN(bytes, 16 * GV_KIB);
    /* Staged work always goes both ways, so the idle direction carries a byte an item. */
    gv_staged_work work = {.in = trial->in,
                           .out = trial->out,
                           .items = bytes / item,
                           .in_step = trial->in_bytes ? item : 0,
                           .in_bytes = trial->in_bytes ? item : 1,
                           .out_bytes = trial->out_bytes ? item : 1,
                           .launch = launch_nothing};
    (void)seconds;
    return gv_staging_run(trial->staging, &work);
}
