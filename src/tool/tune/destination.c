#include "tool/tune/destination.h"

#include "base/files.h"
#include "base/settings.h"
#include "profile/choose.h"
#include "tool/command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file that does not parse is kept: it may have one bad line, or belong to a newer release. */
static void refuse_unless_replaceable(const char *path, const struct traits *traits)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    if (!S_ISREG(status.st_mode))
        quit(EXIT_FAILURE, "will not replace %s, which is not a regular file", path);
    struct profile profile;
    struct profile_error error;
    if (status.st_size > 0 && !profile_load(path, traits, &profile, &error))
        quit(EXIT_FAILURE,
             "will not overwrite %s%s%.0d: %s; move it away, or choose another --output", path,
             error.line ? ":" : "", error.line, error.cause);
}

static void write_text(const char *path, const char *named, const char *text)
{
    if (!file_replace(path, text, strlen(text), true))
        quit(EXIT_FAILURE, "cannot write %s: %s", named, strerror(errno));
}

static char *stored_path(const struct traits *traits)
{
    char *const path = profile_stored_path(&traits->identity);
    if (!path)
        quit(EXIT_FAILURE, "there is no home folder for the profile; give --output");
    if (settings_get()->tuning && strcmp(settings_get()->tuning, path) != 0 &&
        access(path, F_OK) == 0)
        quit(EXIT_FAILURE,
             "SHUNTBLAS_TUNING hides %s, which may be faster than what this run finds; unset the "
             "variable, or give --output",
             path);
    return path;
}

char *destination_choose(const char *output, const struct traits *traits)
{
    char *path = output ? allocated(strdup(output)) : stored_path(traits);
    struct stat status;
    char *const target =
        lstat(path, &status) == 0 && S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
    if (target) { /* so that the link stays a link */
        free(path);
        path = target;
    }
    refuse_unless_replaceable(path, traits);
    char *const neighbour = allocated(text_format("%s.%d", path, getpid()));
    write_text(neighbour, path, "");
    unlink(neighbour);
    free(neighbour);
    return path;
}

void destination_write(const char *path, const struct profile *profile, const struct traits *traits)
{
    refuse_unless_replaceable(path, traits);
    char *const text = allocated(profile_format(profile));
    write_text(path, path, text);
    free(text);
}
