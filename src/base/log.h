/* What SHUNTBLAS_LOG asks for, written where SHUNTBLAS_LOG_FILE says. */
#ifndef SHUNTBLAS_BASE_LOG_H
#define SHUNTBLAS_BASE_LOG_H

#include "base/settings.h"
#include "base/text.h"

bool log_wants(enum log_level level);

void log_line(enum log_level level, const char *format, ...) PRINTF_LIKE(2);

#endif
