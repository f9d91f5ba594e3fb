/* A program for the link library, with an error handler of its own. It first opens the libraries
   that its arguments name, and leaves an error of the loader's unread. */
#include "routines.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

void xerbla_(const char *routine, const integer *value, size_t length)
{
    printf("own:%.*s:%d ", (int)length, routine, *value);
}

int main(int count, char **words)
{
    for (int i = 1; i < count; i++)
        dlopen(words[i], RTLD_NOW);
    dlopen("no-such-library", RTLD_NOW);
    double x = 1;
    cblas_dscal(-4, 2, &x, 1);
    openblas_set_num_threads(6);
    const char *const error = dlerror();
    return !error || !strstr(error, "no-such-library");
}
