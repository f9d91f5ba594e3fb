#include "backend.h"

#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>

void *require_library(const char *name)
{
    void *library = dlopen(name, RTLD_LAZY);
    if (!library)
        errx(EXIT_FAILURE, "%s", dlerror());
    return library;
}

void *require_symbol(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    if (!symbol)
        errx(EXIT_FAILURE, "cannot find %s", name);
    return symbol;
}
