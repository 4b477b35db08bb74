/* The last part of `check`: a smoke test on every GPU, and the races on one of each model. */
#ifndef CLI_CHECK_RACES_H
#define CLI_CHECK_RACES_H

#include "cli/races.h"

/* Whether a vetted element of devices[] may be given work. */
bool cli_check_can_use(const cli_arguments *arguments, const json_t *device);

/* Adds "cpu" and "races", and "smoke_test" and "profile" to the devices. With no GPU to race, the
 * races have the CPU's side only. A GPU that fails or hangs is a finding, not a failure. */
gv_status cli_check_races(const cli_arguments *arguments, const cli_race_plan *plan,
                          json_t *report);

#endif
