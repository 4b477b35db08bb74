/* The rules, in the order in which they run. docs/verify.md gives each threshold's reason. */
#ifndef GV_VERIFY_RULES_H
#define GV_VERIFY_RULES_H

#include "verify/rules/assessment.h"

void gv_rule_gpu_count(const gv_judging *judging, const json_t *devices, gv_findings *findings);

void gv_rule_identity(gv_gpu_assessment *gpu);
void gv_rule_expectation(gv_gpu_assessment *gpu);
void gv_rule_driver_flags(gv_gpu_assessment *gpu);
void gv_rule_memory(gv_gpu_assessment *gpu);
void gv_rule_results(gv_gpu_assessment *gpu);
void gv_rule_compute(gv_gpu_assessment *gpu);
void gv_rule_tensor(gv_gpu_assessment *gpu);
void gv_rule_clock(gv_gpu_assessment *gpu);
void gv_rule_burn(gv_gpu_assessment *gpu);
void gv_rule_link(gv_gpu_assessment *gpu);
void gv_rule_error_counters(gv_gpu_assessment *gpu);
void gv_rule_xids(gv_gpu_assessment *gpu);
void gv_rule_nvml(gv_gpu_assessment *gpu);
void gv_rule_completeness(gv_gpu_assessment *gpu);

/* On all GPUs together, of which there is at least one. */
void gv_rule_siblings(gv_gpu_assessment *gpus, size_t count);
void gv_rule_recorded(gv_gpu_assessment *gpus, size_t count);
void gv_rule_nvlinks(gv_gpu_assessment *gpus, size_t count);
void gv_rule_peers(gv_gpu_assessment *gpus, size_t count);

void gv_rule_sxids(const gv_judging *judging, gv_findings *findings);

/* For when no flag tells: a table of nvidia-smi has none, and a flag comes and goes. In degrees C,
 * and NaN if unknown; `margin` is the core's, to where it slows down. */
void gv_judge_temperatures(gv_gpu_assessment *gpu, double core, double margin, double memory);

/* Whether its memory was seen to hold wrong data, which then spoils every copy through it. */
bool gv_has_bad_memory(const gv_gpu_assessment *gpu);

/* That a device of a report had during the test; 0 if unknown. */
double gv_new_uncorrected_errors(const json_t *device);

/* The gravest of the driver's reasons for a low clock, as in "it is too hot"; or NULL. */
const char *gv_clock_limit_cause(int64_t reasons);

#endif
