/* What the library does as it is loaded: nothing, unless a log or a report is asked for. */
#include "route/summary.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>

static const char *value_in(char *const *environment, const char *name)
{
    const size_t length = strlen(name);
    for (; environment && *environment; environment++)
        if (strncmp(*environment, name, length) == 0 && (*environment)[length] == '=')
            return *environment + length + 1;
    return NULL;
}

/* This runs before the C library's own constructor, so getenv does not work yet. */
__attribute__((constructor)) static void on_load(int count, char **words, char **environment)
{
    (void)count;
    (void)words;
    const int error = errno;
    if (!getauxval(AT_SECURE))
        summary_open(value_in(environment, "SHUNTBLAS_LOG"),
                     value_in(environment, TOTALS_VARIABLE));
    errno = error;
}
