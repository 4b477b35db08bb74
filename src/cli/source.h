/* The devices of a command: this machine's, through workers, or those of --from. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/options.h"
#include "device/inventory.h"

typedef enum cli_source_depth {
    CLI_SOURCE_CUDA,     /* the CUDA driver alone: every attribute, and nothing from NVML */
    CLI_SOURCE_DESCRIBE, /* NVML too */
    CLI_SOURCE_BUSY      /* also GV_PROP_BUSY, for a command that will load the GPU */
} cli_source_depth;

typedef struct cli_source {
    gv_inventory inventory; /* with --device, only that one */
    bool live;
    bool identifiers;
    size_t total; /* the devices that there were before --device chose one */

    /* Live only. */
    int nvml_count;         /* NVML's own count of boards; -1 if it did not say */
    int nvml_lost;          /* of them, those that fell off the bus */
    gv_inventory nvml_only; /* boards that NVML describes and CUDA lacks, masked ones too */
    char cuda_error[GV_ERROR_CAPACITY]; /* why CUDA listed no more GPUs; or "" */
    char nvml_error[256];               /* why NVML added nothing, or "" */
} cli_source;

/* Reads --from, --device, --identifiers and --timeout, where the command has them, and creates no
 * context. Where CUDA gives no device it fails with GV_ERROR_NO_GPU, or with GV_ERROR_TIMEOUT or
 * GV_ERROR_GPU for a hang or a crash; `source` then still holds NVML's side and any error_code of
 * cuInit, and can be written. The pasted text of a failed run succeeds, with an error among the
 * findings and perhaps no device. Close `source` whatever this returns. */
gv_status cli_source_open(const cli_arguments *arguments, cli_source_depth depth,
                          cli_source *source);

/* Adds "devices", "source" and the findings to a report. */
gv_status cli_source_write(const cli_source *source, json_t *report);

void cli_source_close(cli_source *source);

/* The live half of cli_source_open. */
gv_status cli_source_read_live(double timeout_seconds, cli_source_depth depth, cli_source *source);

#endif
