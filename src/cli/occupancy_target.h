/* The GPU that `gpuvet occupancy` is asked about. */
#ifndef CLI_OCCUPANCY_TARGET_H
#define CLI_OCCUPANCY_TARGET_H

#include "base/findings.h"
#include "cli/options.h"
#include "facts/target.h"

/* From --cc, --gpu, --from or, last, the driver. With --ptxas and no choice of GPU, `target` is
 * left without a capability. */
gv_status cli_occupancy_target(const cli_arguments *arguments, gv_target *target,
                               gv_findings *findings);

#endif
