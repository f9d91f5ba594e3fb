#include "cpu/loader.h"

#include "base/message.h"
#include "base/settings.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct attempt {
    _Atomic(void *) handle;
    atomic_bool was_made;
};

/* Any call of the loader forgets an error that the program has yet to read. Only another error can
   take its place, so we ask for a symbol whose name is the old message. */
static void *open_library(const char *path, int flags, const char *setting)
{
    const char *const pending = dlerror();
    char *const message = pending ? strdup(pending) : NULL;
    void *const handle = dlopen(path, RTLD_LAZY | flags);
    const char *const error = dlerror();
    if (!handle && setting)
        warn("%s accepts a BLAS library's name or path, but %s; the default applies", setting,
             error);
    if (message)
        (void)dlsym(RTLD_DEFAULT, message);
    free(message);
    return handle;
}

/* Threads that race each open the library, as none may wait for another that needs the loader. */
static const void *open_once(struct attempt *attempt, const char *path, const char *setting)
{
    static atomic_bool has_reported;
    if (!attempt->was_made) {
        const bool reports = setting && !atomic_exchange(&has_reported, true);
        attempt->handle = open_library(path, 0, reports ? setting : NULL);
        attempt->was_made = true;
    }
    return attempt->handle;
}

const void *loader_chosen_library(void)
{
    static struct attempt attempt;
    const char *const path = settings_get()->cpu_blas;
    return path ? open_once(&attempt, path, setting_descriptions[SETTING_CPU_BLAS].variable) : NULL;
}

const void *loader_default_library(int index)
{
    static const char *const paths[DEFAULT_LIBRARY_COUNT] = {"libopenblas.so.0", "libblas.so.3",
                                                             "liblapack.so.3"};
    static struct attempt attempts[DEFAULT_LIBRARY_COUNT];
    return open_once(&attempts[index], paths[index], NULL);
}

void loader_keep(const char *path)
{
    open_library(path, RTLD_NOLOAD, NULL);
}
