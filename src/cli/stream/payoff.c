#include "cli/stream/payoff.h"

#include <math.h>

#define TELLING_SECONDS 0.1

/* Nothing can be measured on a GPU without paying its start-up, so these are assumptions, each on
 * the CPU's side of what an H100 does. docs/stft.md gives the reasons. */
#define START_SECONDS 0.5
#define COPY_BYTES_PER_SECOND 10e9
#define CALL_SECONDS 50e-6
#define KERNEL_SPEED_UP 8.0

bool cli_tally_is_telling(const cli_tally *tally)
{
    return tally->seconds >= TELLING_SECONDS && tally->bytes > 0;
}

double cli_payoff_seconds(const cli_tally *cpu, double bytes_left, double driver_seconds)
{
    double gpu_seconds = cpu->calls * CALL_SECONDS + cpu->bytes / COPY_BYTES_PER_SECOND +
                         cpu->seconds / KERNEL_SPEED_UP;
    double saved = fmax(cpu->seconds, cpu->io_seconds) - fmax(gpu_seconds, cpu->io_seconds);
    return saved * bytes_left / cpu->bytes - fmax(START_SECONDS, driver_seconds);
}
