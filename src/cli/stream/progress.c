#include "cli/stream/progress.h"

#include "base/clock.h"
#include "base/units.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define QUIET_SECONDS 0.3
#define REDRAW_SECONDS 0.1
#define ERASE_LINE "\r\033[K"

static const char full[] = "########################";

cli_progress cli_progress_start(int output_fd)
{
    const char *terminal = getenv("TERM");
    bool can_erase = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    double now = gv_clock_seconds();
    return (cli_progress){
        .enabled = can_erase && !isatty(output_fd), .start = now, .next_draw = now + QUIET_SECONDS};
}

/* A line that wraps could not be erased. */
static int usable_columns(void)
{
    struct winsize window;
    bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    return (known ? window.ws_col : 80) - 1;
}

static void draw(double share, double elapsed, const char *done)
{
    char line[200];
    int width = (int)strlen(full);
    if (share > 0 && share <= 1)
        snprintf(line, sizeof line, "[%-*.*s] %3.0f%%  %s, %s left", width, (int)(share * width),
                 full, floor(100 * share), done,
                 gv_format_seconds(ceil(elapsed * (1 - share) / share)).text);
    else
        snprintf(line, sizeof line, "%s in %s", done, gv_format_seconds(elapsed).text);
    fprintf(stderr, ERASE_LINE "%.*s", usable_columns(), line);
}

void cli_progress_show(cli_progress *progress, double share, const char *format, ...)
{
    double now = gv_clock_seconds();
    if (!progress->enabled || now < progress->next_draw)
        return;
    char done[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(done, sizeof done, format, arguments);
    va_end(arguments);
    draw(share, now - progress->start, done);
    progress->visible = true;
    progress->next_draw = now + REDRAW_SECONDS;
}

void cli_progress_clear(cli_progress *progress)
{
    if (progress->visible)
        fputs(ERASE_LINE, stderr);
    progress->visible = false;
}
