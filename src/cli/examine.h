/* Collects the doctor's facts about this machine. Whatever reaches the driver runs in a worker. */
#ifndef CLI_EXAMINE_H
#define CLI_EXAMINE_H

#include "cli/options.h"
#include "doctor/workshop.h"

typedef enum cli_examine_depth {
    CLI_EXAMINE_DRIVER,   /* as far as cuInit */
    CLI_EXAMINE_TOOLKITS, /* and the toolkits and compilers */
    CLI_EXAMINE_COMPILE   /* and a trial build */
} cli_examine_depth;

typedef struct cli_examination {
    cli_examine_depth depth;
    const char *nvcc; /* --nvcc, or NULL */
    bool identifiers;
    double timeout_seconds;
    gv_workshop workshop;
    json_t *system; /* the facts */
} cli_examination;

/* Reads the options. Follow it with cli_examine_close, whatever it returns. */
gv_status cli_examine_open(const cli_arguments *arguments, cli_examine_depth depth,
                           cli_examination *exam);

/* Everything that makes no context. A driver that hangs is a fact, not a failure. */
gv_status cli_examine_collect(cli_examination *exam);

/* Runs the trial build if it may, and leaves `system` ready to be judged and shown. */
gv_status cli_examine_finish(cli_examination *exam, bool may_use_gpu);

void cli_examine_close(cli_examination *exam);

#endif
