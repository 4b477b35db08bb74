#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int caught;

static void remember(int signal_number)
{
    caught = signal_number;
}

void gv_interrupt_catch(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = remember};
    for (size_t i = 0; i < GV_COUNT(signals); i++) {
        struct sigaction before;
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

int gv_interrupt_signal(void)
{
    return caught;
}

gv_status gv_interrupt_check(void)
{
    return caught ? gv_fail(GV_ERROR_INTERRUPTED, "interrupted") : GV_OK;
}

void gv_interrupt_clear(void)
{
    caught = 0;
}
