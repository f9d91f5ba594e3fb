#include "tool/tune/progress.h"

#include "base/clock.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

static struct {
    char label[32];
    nanoseconds origin;
    double total_seconds;
    bool is_shown;
} bar;

void progress_set(const char *label, double spent_seconds, double total_seconds)
{
    snprintf(bar.label, sizeof bar.label, "%s", label);
    bar.origin = clock_now() - to_nanoseconds(spent_seconds);
    bar.total_seconds = total_seconds;
}

void progress_draw(void)
{
    if (bar.total_seconds == 0 || !isatty(STDERR_FILENO))
        return;
    const double spent = seconds_since(bar.origin);
    const double filled = fmin(spent / bar.total_seconds, 1) * BAR_WIDTH;
    char cells[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i + 0.5 < filled ? '#' : '.';
    fprintf(stderr, "\r[%s] %.0f of %.0f s, %s\033[K", cells, spent, bar.total_seconds, bar.label);
    bar.is_shown = true;
}

void progress_clear(void)
{
    if (bar.is_shown)
        fputs("\r\033[K", stderr);
    bar.is_shown = false;
}
