/* What the compute probes and the burn-in both say about their load. */
#ifndef GV_VERIFY_COMPUTE_H
#define GV_VERIFY_COMPUTE_H

#include "verify/probes/multiply_add.h"
#include "verify/probes/probe.h"

/* Sets "sms_counted", "checked_results", "wrong_results" and "wrong_sms". */
void gv_compute_write_checks(const gv_multiply_add *load, json_t *record);

/* Adds what the sensors read during one more launch. */
gv_status gv_compute_read_sensors(const gv_probe *probe, gv_multiply_add *load, json_t *record);

#endif
