#include "cli/races.h"

#include "base/host.h"
#include "cli/worker.h"
#include "offload/verdict.h"

gv_status cli_races_configure(const cli_arguments *arguments, cli_race_plan *plan)
{
    gv_sweep *sweep = &plan->sweep;
    GV_TRY(cli_worker_timeout(arguments, &plan->timeout_seconds));
    GV_TRY(cli_bytes(arguments, OPTION_MAX, 4 * GV_KIB, 1024 * GV_GIB, &sweep->max_bytes));
    GV_TRY(cli_seconds(arguments, OPTION_BUDGET, 0.01, 3600, &sweep->budget_seconds));
    GV_TRY(cli_int(arguments, OPTION_THREADS, 1, GV_MAX_THREADS, &sweep->threads));
    /* A race holds its data up to three times over, and half of the memory stays free. */
    size_t affordable = gv_host_available_memory() / 6;
    sweep->max_bytes = GV_MIN(sweep->max_bytes, affordable);
    return GV_OK;
}

json_t *cli_races_describe_cpu(const cli_race_plan *plan)
{
    const gv_host *host = gv_host_get();
    gv_simd simd = GV_SIMD_BEST;
    json_t *cpu = json_object();
    gv_json_set_text(cpu, "name", *host->cpu_name ? host->cpu_name : NULL);
    gv_json_set_integer(cpu, "physical_cores", host->physical_cores);
    gv_json_set_integer(cpu, "threads", plan->sweep.threads ? plan->sweep.threads : host->threads);
    gv_json_set_bool(cpu, "threads_fixed", plan->sweep.threads != 0);
    if (gv_host_resolve_simd(&simd) == GV_OK)
        gv_json_set_text(cpu, "simd", gv_simd_name(simd));
    return cpu;
}

static gv_status survey_workload(const cli_race_plan *plan, const gv_workload_spec *spec,
                                 json_t *race)
{
    json_t *request = json_pack("{so so}", "workload", gv_workload_spec_write(spec), "sweep",
                                gv_sweep_write(&plan->sweep));
    json_t *records = json_array(), *record;
    size_t i;
    gv_status status = cli_worker_run("survey", request, plan->timeout_seconds, records);
    json_array_foreach (records, i, record) {
        json_t *point = json_object_get(record, "point");
        if (point)
            json_array_append(gv_json_child_array(race, "points"), point);
        else
            json_object_update(race, record);
    }
    json_decref(records);
    json_decref(request);
    /* No driver was involved, so a crash or a hang must not be put down to the GPU. */
    return status == GV_ERROR_GPU || status == GV_ERROR_TIMEOUT ? GV_ERROR_ARGUMENT : status;
}

gv_status cli_races_survey(const cli_race_plan *plan, json_t *races)
{
    for (size_t i = 0; i < plan->workload_count; i++)
        GV_TRY(survey_workload(plan, &plan->workloads[i], gv_json_append_object(races)));
    return GV_OK;
}

static json_t *race_request(const cli_race_plan *plan, int ordinal, const json_t *races)
{
    json_t *request =
        json_pack("{si so}", "device", ordinal, "sweep", gv_sweep_write(&plan->sweep));
    for (size_t i = 0; i < plan->workload_count; i++) {
        json_t *entry = gv_json_append_object(gv_json_child_array(request, "races"));
        json_object_set_new(entry, "workload", gv_workload_spec_write(&plan->workloads[i]));
        json_object_set(entry, "points", json_object_get(json_array_get(races, i), "points"));
    }
    return request;
}

gv_status cli_races_run(const cli_race_plan *plan, int ordinal, json_t *races, json_t *device)
{
    json_t *request = race_request(plan, ordinal, races), *records = json_array();
    json_t *record, *race = NULL;
    size_t i, next_point = 0;
    gv_status status = cli_worker_run("race", request, plan->timeout_seconds, records);
    json_array_foreach (records, i, record) {
        json_t *point = json_object_get(record, "point");
        if (point) {
            json_array_set(json_object_get(race, "points"), next_point++, point);
        } else if (json_object_get(record, "race")) {
            race = json_array_get(races, (size_t)gv_json_get_integer(record, "race", 0));
            next_point = 0;
        } else {
            json_object_update(json_object_get(record, "skipped") ? race : device, record);
        }
    }
    json_decref(records);
    json_decref(request);
    return status;
}

gv_status cli_races_conclude(json_t *report)
{
    json_t *races = json_object_get(report, "races"), *race;
    gv_findings findings = {0};
    size_t i;
    json_array_foreach (races, i, race)
        gv_verdict_draw(race);
    gv_verdict_note_noise(races, &findings);
    gv_status status = gv_findings_write(&findings, report);
    gv_findings_free(&findings);
    return status;
}

gv_status cli_races_report_wrong_result(json_t *report, int ordinal, bool is_plugin)
{
    gv_findings findings = {0};
    gv_finding *finding =
        gv_findings_add(&findings, GV_SEVERITY_ERROR, "wrong-result", "%s, so it is not timed",
                        is_plugin ? "the plug-in's outputs differ" : "a result is wrong");
    gv_finding_set_device(finding, is_plugin ? GV_NO_DEVICE : ordinal);
    gv_finding_evidence(finding, "%s", gv_last_error());
    if (is_plugin)
        gv_finding_fix(finding, "# Every run must write the whole output. If only the rounding "
                                "differs, set .output and .tolerance.");
    else
        gv_finding_fix(finding, "gpuvet verify --burn 5m");
    gv_status status = gv_findings_write(&findings, report);
    gv_findings_free(&findings);
    return status;
}
