/* `gpuvet crossover stft DIR`: times the real batch command on an excerpt of a folder. */
#ifndef CLI_PROJECTION_PROJECT_H
#define CLI_PROJECTION_PROJECT_H

#include "cli/races.h"

/* The folder is the second operand. Adds "projection" and its findings to the report. */
gv_status cli_project_folder(const cli_arguments *arguments, const cli_race_plan *plan, int ordinal,
                             json_t *report);

#endif
