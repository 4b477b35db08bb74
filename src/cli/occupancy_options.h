/* The options of `gpuvet occupancy`, read into a query. */
#ifndef CLI_OCCUPANCY_OPTIONS_H
#define CLI_OCCUPANCY_OPTIONS_H

#include "cli/options.h"
#include "facts/occupancy_report.h"

/* Everything but the target. */
gv_status cli_occupancy_options(const cli_arguments *arguments, gv_occupancy_query *query);

#endif
