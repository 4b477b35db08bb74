#include "run/plugin.h"

#include "base/findings.h"
#include "offload/measure/odd_sizes.h"
#include "os/output.h"
#include "run/jobs.h"

#include <stdlib.h>
#include <string.h>

extern const char gv_plugin_header[];

/* Scripts for sh, with the source as $1, the library as $2 and the GPU's flag as $3. */
static const struct compiler {
    const char *extension, *name, *script;
} compilers[] = {
    {".cu", "nvcc",
     "PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin; "
     "exec nvcc -O3 $3 -shared -Xcompiler -fPIC,-fopenmp,-march=native -I. \"$1\" -o \"$2\""},
    {".c", "cc", "exec cc -O3 -shared -fPIC -fopenmp -march=native -I. \"$1\" -o \"$2\" -lm"},
};

/* A compiler is silent while it works, and templates take minutes. */
static const double compile_seconds = 600;

static gv_status write_header(const gv_tool_runner *tools)
{
    const gv_text header = {.data = (char *)gv_plugin_header, .length = strlen(gv_plugin_header)};
    if (*tools->trouble)
        return gv_fail(GV_ERROR_IO, "cannot compile the plug-in: %s", tools->trouble);
    GV_TRY(gv_output_make_folder(gv_string_of("%s/gpuvet", tools->folder.text).text));
    return gv_output_text(gv_string_of("%s/gpuvet/plugin.h", tools->folder.text).text, &header);
}

static gv_status compile(const struct compiler *compiler, int cc, gv_tool_runner *tools,
                         gv_workload_spec *spec)
{
    enum { NOT_FOUND = 127 };
    const char *path = spec->plugin_path;
    gv_string source, library = gv_string_of("%s/%s.so", tools->folder.text,
                                             gv_string_until(gv_path_name(path), ".").text);
    gv_string target = cc ? gv_string_of("-arch=sm_%d", cc) : (gv_string){""};
    if (!realpath(path, source.text))
        return gv_fail_errno("cannot open the plug-in %s", path);
    GV_TRY(write_header(tools));
    int code =
        gv_tool_runner_run(tools, (const char *[]){"/bin/sh", "-c", compiler->script, "sh",
                                                   source.text, library.text, target.text, NULL});
    GV_TRY(gv_tool_runner_status(tools));
    if (code == NOT_FOUND)
        return gv_fail(GV_ERROR_ARGUMENT, "compiling %s needs %s, which is not on PATH", path,
                       compiler->name);
    if (code != 0)
        return gv_fail(GV_ERROR_ARGUMENT, "%s does not compile:\n%s", path,
                       code == GV_RUN_STALLED ? "it ran out of time"
                                              : gv_text_string(&tools->output));
    gv_string_copy(spec->plugin_path, sizeof spec->plugin_path, library.text);
    return GV_OK;
}

gv_status gv_plugin_compile(const gv_run_options *run, int cc, gv_tool_runner *tools,
                            gv_workload_spec *spec)
{
    for (size_t i = 0; i < GV_COUNT(compilers); i++) {
        if (!gv_string_ends_with(spec->plugin_path, compilers[i].extension))
            continue;
        gv_tell_progress(&run->listener, 0, "compiling the plug-in");
        gv_tool_runner_open(tools, GV_MAX(compile_seconds, run->worker.timeout_seconds));
        gv_status status = compile(&compilers[i], cc, tools, spec);
        gv_tell_done(&run->listener);
        return status;
    }
    return GV_OK;
}

static gv_status check_odd_sizes(const gv_workload *workload, const gv_gpu *gpu, size_t largest)
{
    for (size_t size = 0; (size = gv_odd_size_after(workload, size, largest));) {
        gv_worker_step("running %zu %s", size, workload->unit);
        gv_status status = gv_odd_size_check(workload, gpu, size);
        if (status != GV_OK && status != GV_ERROR_INPUT)
            gv_error_set("at %zu %s: %s", size, workload->unit, gv_last_error());
        GV_TRY(status);
        GV_TRY(gv_worker_send(json_integer((json_int_t)size)));
    }
    return GV_OK;
}

/* Sends each size that passes. */
gv_status gv_job_odd_sizes(const json_t *request)
{
    int ordinal = (int)gv_json_get_integer(request, "device", GV_ON_CPU);
    gv_workload_spec spec;
    gv_workload workload;
    gv_gpu gpu;
    gv_status status;
    gv_workload_spec_read(json_object_get(request, "workload"), &spec);
    GV_TRY(gv_workload_open(&spec, &workload));
    if (ordinal == GV_ON_CPU)
        return check_odd_sizes(&workload, NULL, gv_point_size(request));
    GV_TRY_CLEANUP(gv_odd_size_excuse(gv_gpu_open(ordinal, &gpu)));
    GV_TRY_CLEANUP(gv_odd_size_excuse(gv_gpu_enter(&gpu)));
    status = check_odd_sizes(&workload, &gpu, gv_point_size(request));
    gv_gpu_leave(&gpu);
cleanup:
    gv_gpu_close(&gpu);
    return status;
}

static gv_status warn(json_t *report)
{
    gv_findings findings = {0};
    gv_finding *finding =
        gv_findings_add(&findings, GV_SEVERITY_WARNING, "odd-size-failed",
                        "the plug-in fails at a size between those that were timed");
    gv_finding_evidence(finding, "%s", gv_last_error());
    gv_finding_fix(finding, "# Round the grid up, (n + 255) / 256, and skip each i >= n.");
    gv_finding_fix(finding, "# If only doubling sizes matter: --ignore odd-size-failed");
    gv_status status = gv_findings_write(&findings, report);
    gv_findings_free(&findings);
    return status;
}

gv_status gv_plugin_try_odd_sizes(const gv_race_plan *plan, int ordinal, json_t *report)
{
    json_t *race = json_array_get(json_object_get(report, "races"), 0);
    const json_t *points = json_object_get(race, "points");
    size_t largest = gv_point_size(json_array_get(points, json_array_size(points) - 1));
    json_t *request =
        json_pack("{so si sI}", "workload", gv_workload_spec_write(&plan->workloads[0]), "device",
                  ordinal, "size", (json_int_t)largest);
    gv_status status = gv_worker_run(&plan->run->worker, "odd_sizes", request,
                                     gv_json_child_array(race, "odd_sizes_passed"));
    json_decref(request);
    bool is_ours =
        status == GV_ERROR_INTERRUPTED || status == GV_ERROR_MEMORY || status == GV_ERROR_NO_GPU;
    return status == GV_OK || is_ours ? status : warn(report);
}
