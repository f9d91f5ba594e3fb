/* Lines for the user. Each is one write, so processes that share a file never mix theirs. */
#ifndef SHUNTBLAS_BASE_MESSAGE_H
#define SHUNTBLAS_BASE_MESSAGE_H

#include "base/text.h"

#include <stdarg.h>

void message_write(int descriptor, const char *label, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* To standard error. */
void warn(const char *format, ...) PRINTF_LIKE(1);

/* For a call that nothing can answer. Ends the process as the loader does for a missing symbol. */
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1);

#endif
