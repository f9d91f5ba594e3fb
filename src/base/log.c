#include "base/log.h"

#include "base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

bool log_wants(enum log_level level)
{
    return settings_get()->log >= level;
}

/* Opened for each line: a descriptor kept open could be closed and reused by the program. */
static int open_log_file(void)
{
    static atomic_bool has_failed;
    const char *const path = settings_get()->log_file;
    if (!path)
        return -1;
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0 && !atomic_exchange(&has_failed, true))
        warn("SHUNTBLAS_LOG_FILE: cannot write to %s: %s; using standard error", path,
             strerror(errno));
    return descriptor;
}

void log_line(enum log_level level, const char *format, ...)
{
    if (!log_wants(level))
        return;
    const int file = open_log_file();
    va_list arguments;
    va_start(arguments, format);
    message_write(file < 0 ? STDERR_FILENO : file, level == LOG_DEBUG ? "debug: " : "", format,
                  arguments);
    va_end(arguments);
    if (file >= 0)
        close(file);
}
