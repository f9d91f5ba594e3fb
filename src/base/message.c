#include "base/message.h"

#include "base/files.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_LINE = 1024, MISSING_SYMBOL_STATUS = 127 };

void message_write(int descriptor, const char *label, const char *format, va_list arguments)
{
    char line[LONGEST_LINE];
    size_t length = (size_t)snprintf(line, sizeof line, "shuntblas[%d]: %s", getpid(), label);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    text_make_printable(line);
    length = strlen(line);
    line[length] = '\n';
    file_write_quietly(descriptor, line, length + 1);
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    message_write(STDERR_FILENO, "warning: ", format, arguments);
    va_end(arguments);
}

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    message_write(STDERR_FILENO, "error: ", format, arguments);
    va_end(arguments);
    _exit(MISSING_SYMBOL_STATUS);
}
