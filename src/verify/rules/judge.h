/* The verdicts. Pure rules over a report: what its devices claim, and what was measured on them. */
#ifndef GV_VERIFY_RULES_JUDGE_H
#define GV_VERIFY_RULES_JUDGE_H

#include "base/findings.h"
#include "catalog/system.h"

typedef struct gv_judging {
    const gv_catalog *catalog;
    const char *expected_name;        /* or NULL */
    int expected_count;               /* or 0 */
    const gv_system *expected_system; /* gv_judge sets it if the name is a system's */
    const json_t
        *recorded;        /* gv_judge sets it from the report's "source": see device/inventory.h */
    size_t present_count; /* likewise: a report of one GPU or an excerpt holds fewer */
    int64_t seed;         /* likewise; -1 if the report has none */

    /* What only a live machine can tell. Each array may be NULL. */
    bool live;
    const json_t *listed_gpus; /* by PCI or NVML: {"address", "by", "driver", "lost"} */
    const json_t *xids;        /* as doctor/log/xids.h counts them */
    const char *cuda_error;    /* why CUDA listed no more GPUs; or NULL */
    const char *nvml_error;    /* why NVML told nothing; or NULL */
    bool nvml_silent;          /* because it hung or crashed */
    size_t nvml_count;         /* which includes boards that no longer answer */
    size_t nvml_lost;          /* CUDA may still list these, from what it read at its start */
    bool masked;               /* this process may have been shown only some of the GPUs */
    bool has_battery;          /* the host is a laptop, whatever its GPU is called */
    bool mps_limited;          /* the environment gives this process only a share of each GPU */
    bool allocations_limited;  /* the host may refuse GPU memory that is there */
    bool is_under_way;         /* the test has not ended: this report is its journal */
} gv_judging;

/* Whether the text of --expect has a word to look for. */
gv_status gv_expectation_check(const char *expected_name);

/* Gives each of report["devices"] its "identity", "likely_chips", "likely_models", "health" and
 * "figures", and adds the findings. A test that did not reach its end makes the report
 * "inconclusive". */
gv_status gv_judge(const gv_judging *judging, json_t *report);

/* Adds to `laggards` the devices that are behind their siblings, and changes none. A gap fails a
 * GPU only if a second measurement, filed as its measured["again"], shows it too. */
gv_status gv_judge_laggards(const gv_judging *judging, const json_t *devices, json_t *laggards);

/* The wrong words and new uncorrectable ECC errors in a device's memory, over the whole test. */
double gv_memory_errors(const json_t *device);

#endif
