#include "base/files.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *file_in_user_folder(enum user_folder folder, const char *name)
{
    const bool is_cache = folder == CACHE_FOLDER;
    const char *const chosen = secure_getenv(is_cache ? "XDG_CACHE_HOME" : "XDG_CONFIG_HOME");
    if (chosen && chosen[0] == '/') /* the XDG specification says to ignore relative paths */
        return text_format("%s/shuntblas/%s", chosen, name);
    const char *const home = secure_getenv("HOME");
    if (home && home[0] == '/')
        return text_format("%s/%s/shuntblas/%s", home, is_cache ? ".cache" : ".config", name);
    return NULL;
}

char *file_read(const char *path, size_t limit, size_t *size)
{
    /* Without O_NONBLOCK, a named pipe with no writer would stop the program. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return NULL;
    char *const contents = malloc(limit + 1);
    size_t length = 0;
    ssize_t got = contents ? 1 : -1;
    while (got > 0 && length <= limit) {
        got = read(descriptor, contents + length, limit + 1 - length);
        length += got > 0 ? (size_t)got : 0;
    }
    const int error = got < 0 ? errno : EFBIG;
    close(descriptor);
    if (got != 0) {
        free(contents);
        errno = error;
        return NULL;
    }
    contents[length] = '\0';
    if (size)
        *size = length;
    return contents;
}

static void make_folders_above(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

bool file_replace(const char *path, const void *contents, size_t size, bool durable)
{
    char *const draft = text_format("%s.XXXXXX", path);
    if (!draft)
        return false;
    make_folders_above(draft);
    const int descriptor = mkostemp(draft, O_CLOEXEC);
    bool replaced = false;
    if (descriptor >= 0) {
        const bool written = file_write_quietly(descriptor, contents, size) &&
                             fchmod(descriptor, 0644) == 0 && (!durable || fsync(descriptor) == 0);
        replaced = close(descriptor) == 0 && written && rename(draft, path) == 0;
        const int error = errno;
        if (!replaced)
            unlink(draft);
        errno = error;
    }
    free(draft);
    return replaced;
}

bool file_write_quietly(int descriptor, const void *contents, size_t size)
{
    sigset_t fatal;
    sigset_t before;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);

    ssize_t written = 1;
    for (const char *next = contents; size > 0 && written > 0;) {
        written = TEMP_FAILURE_RETRY(write(descriptor, next, size));
        if (written > 0) {
            next += written;
            size -= (size_t)written;
        }
    }
    const int error = errno;
    if (written < 0 && (error == EPIPE || error == EFBIG))
        sigtimedwait(&fatal, NULL, &(struct timespec){0});

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return size == 0;
}
