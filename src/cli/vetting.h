/* Vets the GPUs of a report: the part that `verify` and `check` share. */
#ifndef CLI_VETTING_H
#define CLI_VETTING_H

#include "base/json.h"
#include "cli/options.h"

typedef enum cli_vetting_form {
    CLI_VETTING_PASSIVE, /* no context: identity, GPU count, ECC, remapped rows and Xids */
    CLI_VETTING_QUICK,   /* also SMs, clock, fp32, bandwidth, the link and one memory pattern */
    CLI_VETTING_FULL     /* every probe and pattern, copies between GPUs, and --burn */
} cli_vetting_form;

/* `report` holds the "devices" that cli/source.h gave it, which may be none. Each gains
 * "identity", "likely_chips", "likely_models", "health" and "measured", and the findings are
 * added. It reads --expect, --expect-count, --catalog, --memory, --burn, --force, --device, --from
 * and --timeout, where the command has them; with --from nothing is measured.
 *
 * A GPU that is busy, hangs or fails makes the report inconclusive and is no failure of this call.
 * Nor is Ctrl-C: it sets "interrupted" in the report, which the caller should publish at once. */
gv_status cli_vet(const cli_arguments *arguments, cli_vetting_form form, json_t *report);

#endif
