/* The rules, in the order in which they run. docs/verify.md gives each threshold's reason. */
#ifndef GV_VERIFY_RULES_H
#define GV_VERIFY_RULES_H

#include "verify/rules/case.h"

void gv_rule_census(const gv_judging *judging, const json_t *devices, gv_findings *findings);

void gv_rule_identity(gv_case *gpu);
void gv_rule_expectation(gv_case *gpu);
void gv_rule_memory(gv_case *gpu);
void gv_rule_compute(gv_case *gpu);
void gv_rule_link(gv_case *gpu);
void gv_rule_error_counters(gv_case *gpu);

#endif
