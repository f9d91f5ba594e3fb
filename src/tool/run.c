/* shuntblas run: starts a program with the library preloaded. */
#include "base/settings.h"
#include "config.h"
#include "device/device_set.h"
#include "model/warm_up.h"
#include "tool/command.h"
#include "tool/report/watch.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "libshuntblas.so"

enum { OPTION_REPORT, OPTION_GPU, OPTION_CPU };

static const struct command_option options[] = {
    [OPTION_REPORT] = {"report", NULL, "afterwards, say what the program gained or would gain"},
    [OPTION_GPU] = {"gpu", NULL, "send every call to a device, as SHUNTBLAS_MODE=gpu does"},
    [OPTION_CPU] = {"cpu", NULL, "keep every call on the CPU, as SHUNTBLAS_MODE=cpu does"},
    {0}};

/* The real path of `start`/`way` if the library is in it, to be freed; else NULL. */
static char *folder_with_library(const char *start, const char *way)
{
    char *const folder = allocated(text_format("%s/%s", start, way));
    char *const file = allocated(text_format("%s/" LIBRARY, folder));
    char *const found = access(file, R_OK) == 0 ? realpath(folder, NULL) : NULL;
    free(file);
    free(folder);
    return found;
}

static char *find_library_folder(void)
{
    char *const own_folder = realpath("/proc/self/exe", NULL);
    if (!own_folder)
        quit(EXIT_FAILURE, "cannot find my own file through /proc/self/exe: %s", strerror(errno));
    *strrchr(own_folder, '/') = '\0';
    char *folder = folder_with_library(own_folder, ".libs"); /* in the build tree */
    if (!folder)
        folder = folder_with_library(own_folder, BINDIR_TO_LIBDIR);
    if (!folder)
        quit(EXIT_FAILURE, "cannot find " LIBRARY " in %s/%s", own_folder, BINDIR_TO_LIBDIR);
    free(own_folder);
    return folder;
}

static void add_to_list(const char *variable, const char *item, bool in_front)
{
    const char *const list = getenv(variable);
    char *const longer = allocated(
        list && *list ? text_format("%s:%s", in_front ? item : list, in_front ? list : item)
                      : strdup(item));
    setenv(variable, longer, true);
    free(longer);
}

/* In front, so that the library also stands before a BLAS that is itself preloaded. */
static void preload_from(const char *folder)
{
    const bool has_space = strchr(folder, ' ');
    if (strpbrk(folder, has_space ? ":;" : ":"))
        quit(EXIT_FAILURE,
             "cannot preload from '%s': the dynamic loader would cut that path at the colon or "
             "semicolon; move shuntblas to another folder",
             folder);
    /* A space separates the items of LD_PRELOAD, but not those of the search path. */
    if (has_space)
        add_to_list("LD_LIBRARY_PATH", folder, false);
    char *const path = allocated(text_format("%s/" LIBRARY, folder));
    add_to_list("LD_PRELOAD", has_space ? LIBRARY : path, true);
    free(path);
}

static int run(const struct invocation *invocation)
{
    const char *const *const given = invocation->values;
    if (given[OPTION_GPU] && given[OPTION_CPU])
        quit(EXIT_USAGE, "give --gpu or --cpu, not both");
    if (given[OPTION_GPU] || given[OPTION_CPU])
        setenv(setting_descriptions[SETTING_MODE].variable, given[OPTION_GPU] ? "gpu" : "cpu",
               true);
    char *const folder = find_library_folder();
    preload_from(folder);
    free(folder);
    if (given[OPTION_REPORT])
        watch_and_report();
    model_name_command(invocation->operands);
    device_set_start_for_descendants();
    execvp(invocation->operands[0], invocation->operands);
    quit(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run '%s': %s",
         invocation->operands[0], strerror(errno));
}

const struct command run_command = {.name = "run",
                                    .summary = "Run a program with the library preloaded",
                                    .operands = "[--] COMMAND...",
                                    .least_operands = 1,
                                    .most_operands = INT_MAX,
                                    .wraps_a_command = true,
                                    .options = options,
                                    .run = run};
