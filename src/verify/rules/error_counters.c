/* Error counters, above all how they rose during the test: ECC, PCIe and NVLink. */
#include "verify/rules/rules.h"

#include <math.h>

/* A sound link replays a packet now and then, but not this often within one test. */
static const double noteworthy_link_errors = 100;

/* How far a counter rose while the probes ran; NaN if a reading is missing or impossible. */
static double rise(const json_t *device, gv_property_id id)
{
    const char *key = gv_properties[id].key;
    const double before = gv_json_get_number(device, key);
    const double after = gv_json_get_number(gv_json_get(device, "measured/after/sensors"), key);
    return gv_property_allows(id, before) && gv_property_allows(id, after) ? after - before : NAN;
}

double gv_new_uncorrected_errors(const json_t *device)
{
    return fmax(fmax(rise(device, GV_PROP_ECC_UNCORRECTED), rise(device, GV_PROP_SRAM_UNCORRECTED)),
                0);
}

static void judge_ecc(gv_gpu_assessment *gpu)
{
    const double uncorrected = gv_assessment_claim(gpu, GV_PROP_ECC_UNCORRECTED);
    const double corrected = gv_assessment_claim(gpu, GV_PROP_ECC_CORRECTED);
    const double lifetime = gv_assessment_claim(gpu, GV_PROP_ECC_UNCORRECTED_LIFETIME);
    const double new_uncorrected = gv_new_uncorrected_errors(gpu->entry);
    const double new_corrected = rise(gpu->entry, GV_PROP_ECC_CORRECTED);
    gv_finding *finding = NULL;
    if (new_uncorrected > 0)
        finding = gv_assessment_faulty(gpu, "memory-ecc",
                                       "it had %.0f uncorrectable ECC error%s during the test",
                                       new_uncorrected, gv_plural(new_uncorrected));
    else if (uncorrected > 0)
        finding =
            gv_assessment_flag(gpu, GV_SEVERITY_WARNING, GV_ACTION_RESET, "memory-ecc",
                               "it has had %.0f uncorrectable ECC error%s since the driver loaded",
                               uncorrected, gv_plural(uncorrected));
    else if (new_corrected > 0)
        finding =
            gv_assessment_flag(gpu, GV_SEVERITY_WARNING, GV_ACTION_RETEST, "memory-ecc-corrected",
                               "it had %.0f error%s that ECC corrected during the test",
                               new_corrected, gv_plural(new_corrected));
    else if (corrected > 0)
        gv_assessment_note(gpu, "memory-ecc-history",
                           "errors that ECC has corrected since the driver loaded: %.0f",
                           corrected);
    else if (lifetime > 0)
        gv_assessment_note(gpu, "memory-ecc-history",
                           "uncorrectable ECC errors earlier in its life: %.0f", lifetime);
    gv_finding_fix(finding, "# restart the machine; if errors come back, return the card");
}

static void judge_links(gv_gpu_assessment *gpu)
{
    double nvlink_errors = fmax(
        fmax(rise(gpu->entry, GV_PROP_NVLINK_CRC_ERRORS), rise(gpu->entry, GV_PROP_NVLINK_REPLAYS)),
        rise(gpu->entry, GV_PROP_NVLINK_RECEIVE_ERRORS));
    if (nvlink_errors > noteworthy_link_errors || rise(gpu->entry, GV_PROP_NVLINK_RECOVERIES) > 0)
        gv_finding_fix(gv_assessment_degraded(gpu, "link-nvlink-errors",
                                              "its NVLinks had errors during the test"),
                       "nvidia-smi nvlink -e -i %s", gv_assessment_selector(gpu).text);
    if (rise(gpu->entry, GV_PROP_PCIE_REPLAYS) > noteworthy_link_errors)
        gv_finding_fix(
            gv_assessment_degraded(gpu, "link-replays",
                                   "its PCIe link sent %.0f packets again during the test",
                                   rise(gpu->entry, GV_PROP_PCIE_REPLAYS)),
            "# reseat it, and take out any riser");
}

void gv_rule_error_counters(gv_gpu_assessment *gpu)
{
    judge_ecc(gpu);
    judge_links(gpu);
}
