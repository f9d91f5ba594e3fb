#include "tap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static int results, failures;

void tap_result(bool passed, const char *format, ...)
{
    results++;
    failures += !passed;
    fputs(passed ? "ok - " : "not ok - ", stdout);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
}

int tap_finish(void)
{
    printf("1..%d\n", results);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return false;
}

void exit_for_lack_of(const char *what)
{
    complain("the test cannot go on without %s", what);
    exit(EXIT_FAILURE);
}
