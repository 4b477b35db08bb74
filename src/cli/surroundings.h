/* What the rules must know of a live machine beyond its devices: which GPUs it lists, what its
 * kernel has logged, and which limits were put on this process on purpose. */
#ifndef CLI_SURROUNDINGS_H
#define CLI_SURROUNDINGS_H

#include "cli/options.h"
#include "verify/judge.h"

/* Owns what `judging` points to. Starts as {0}. */
typedef struct cli_surroundings {
    json_t *listed_gpus;
    json_t *xids;
} cli_surroundings;

void cli_surroundings_read(const cli_arguments *arguments, const json_t *report,
                           cli_surroundings *surroundings, gv_judging *judging);
void cli_surroundings_free(cli_surroundings *surroundings);

#endif
