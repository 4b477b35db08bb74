#include "cli/examine.h"

#include "cli/worker.h"
#include "doctor/collect.h"
#include "doctor/privacy.h"
#include "doctor/trial_build.h"

gv_status cli_examine_open(const cli_arguments *arguments, cli_examine_depth depth,
                           cli_examination *exam)
{
    *exam = (cli_examination){.depth = depth,
                              .nvcc = cli_text(arguments, OPTION_NVCC),
                              .identifiers = cli_has(arguments, OPTION_IDENTIFIERS),
                              .system = json_object()};
    GV_TRY(cli_worker_timeout(arguments, &exam->timeout_seconds));
    gv_workshop_open(&exam->workshop, exam->timeout_seconds);
    return GV_OK;
}

/* Each record holds whole sections of the facts. */
static gv_status receive_facts(cli_worker *worker, json_t *system)
{
    gv_status status = GV_OK;
    while (status == GV_OK && !worker->done) {
        json_t *record;
        status = cli_worker_next(worker, &record);
        json_object_update_recursive(system, record);
        json_decref(record);
    }
    if (status != GV_ERROR_TIMEOUT && status != GV_ERROR_GPU)
        return status;
    gv_json_set_text(gv_json_child_object(system, "driver"), "failure", gv_last_error());
    return GV_OK;
}

/* The proof that the variable is to blame: the same question without it. */
static gv_status count_hidden_gpus(cli_examination *exam)
{
    json_t *request = json_pack("{sb}", "unhidden", true), *facts = json_object();
    cli_worker worker;
    gv_status status = cli_worker_start("setup", request, exam->timeout_seconds, &worker);
    if (status == GV_OK)
        status = receive_facts(&worker, facts);
    cli_worker_stop(&worker);
    gv_json_set_integer(gv_fact(exam->system, "driver"), "unhidden_count",
                        (int64_t)json_array_size(gv_fact(facts, "driver/devices")));
    json_decref(request);
    json_decref(facts);
    return status;
}

static gv_status collect_beside_worker(cli_examination *exam, gv_tree *tree)
{
    gv_collect_host(tree, exam->system);
    gv_collect_pci(tree, exam->system);
    gv_collect_services(tree, exam->system);
    if (json_array_size(gv_fact(exam->system, "pci/gpus")) > 0)
        GV_TRY(gv_collect_kernel_log(tree, &exam->workshop, exam->system));
    if (exam->depth == CLI_EXAMINE_DRIVER)
        return GV_OK;
    GV_TRY(gv_collect_toolkits(tree, &exam->workshop, exam->nvcc, exam->system));
    gv_collect_compilers(tree, &exam->workshop, exam->system);
    gv_collect_python(tree, exam->system);
    return exam->workshop.status;
}

gv_status cli_examine_collect(cli_examination *exam)
{
    const json_t *system = exam->system;
    gv_tree tree = {.root = ""};
    cli_worker worker;
    gv_status status;
    GV_TRY_CLEANUP(cli_worker_start("setup", NULL, exam->timeout_seconds, &worker));
    GV_TRY_CLEANUP(collect_beside_worker(exam, &tree));
    GV_TRY_CLEANUP(receive_facts(&worker, exam->system));
    if (gv_fact(system, "environment/CUDA_VISIBLE_DEVICES") && gv_fact(system, "driver/init") &&
        !gv_fact(system, "driver/devices") && !gv_fact(system, "driver/failure"))
        GV_TRY_CLEANUP(count_hidden_gpus(exam));
    if (exam->depth == CLI_EXAMINE_COMPILE)
        GV_TRY_CLEANUP(gv_trial_build(&exam->workshop, exam->system));
cleanup:
    cli_worker_stop(&worker);
    gv_status reading = gv_tree_close(&tree);
    return status == GV_OK ? reading : status;
}

gv_status cli_examine_finish(cli_examination *exam, bool may_use_gpu)
{
    if (may_use_gpu)
        GV_TRY(gv_trial_build_run(&exam->workshop, exam->system));
    gv_json_set_number(exam->system, "timeout_seconds", exam->timeout_seconds);
    json_object_set(exam->system, "stalled", exam->workshop.stalled);
    return gv_privacy_filter(exam->system, exam->system, exam->identifiers);
}

void cli_examine_close(cli_examination *exam)
{
    gv_workshop_close(&exam->workshop);
    json_decref(exam->system);
    exam->system = NULL;
}
