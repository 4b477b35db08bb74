/* One run of a command with one thing failing, and what such a run may and may not do. */
#ifndef TEST_HARDEN_TRIAL_H
#define TEST_HARDEN_TRIAL_H

#include "base/text.h"

enum {
    SAME_EACH_TIME = 1 << 0, /* so a run that ends well must give the very same bytes */
    NEEDS_NO_GPU = 1 << 1,   /* it may end well whatever the driver refuses */
    JUDGES_DRIVER = 1 << 2   /* a driver that fails is a finding, with exit status 1 */
};

/* `line` is for sh. It reads from $IN and writes to $OUT. */
typedef struct scenario {
    const char *name;
    const char *line;
    int exit_code;
    unsigned traits;
} scenario;

typedef struct trial {
    int exit_code;
    bool struck;
    gv_text out, err;
    gv_text files;  /* a checksum and a name for each file in $OUT */
    gv_text wrongs; /* sanitizers' reports, the driver's leaks, dead workers and stray files */
    gv_text sites;  /* of a run where nothing fails: one a line */
} trial;

/* `site` may be NULL. If the fault `lasts`, every driver call after it fails too. */
void trial_run(const scenario *what, const char *site, bool lasts, trial *result);
void trial_free(trial *result);

bool site_is_driver_call(const char *site);

/* NULL if the run took its fault as it should. */
const char *trial_objection(const scenario *what, const char *site, const trial *clean,
                            const trial *faulty);

#endif
