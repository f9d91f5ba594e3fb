/* The SHUNTBLAS_* variables, read once. */
#ifndef SHUNTBLAS_BASE_SETTINGS_H
#define SHUNTBLAS_BASE_SETTINGS_H

#include "shuntblas.h"

#include <stdint.h>

enum log_level { LOG_NOTHING, LOG_SUMMARY, LOG_CALLS, LOG_DEBUG };

enum setting {
    SETTING_MODE,
    SETTING_DEVICE,
    SETTING_CPU_BLAS,
    SETTING_THRESHOLD,
    SETTING_MEMORY,
    SETTING_THREADS,
    SETTING_TUNING,
    SETTING_LOG,
    SETTING_LOG_FILE,
    SETTING_SERVER,
    SETTING_PROFILE_KERNELS,
    SETTING_COUNT
};

enum { LONGEST_SETTING = 4095, NO_THRESHOLD = -1 };

struct settings {
    shuntblas_mode mode;
    enum log_level log;
    int64_t threshold;       /* N, not its cube; or NO_THRESHOLD */
    int64_t memory;          /* bytes; 0 if unset */
    int64_t threads;         /* 0 if unset */
    int64_t profile_kernels; /* 0 or 1 */
    const char *device, *cpu_blas, *tuning, *log_file, *server; /* NULL if unset */
    char *given[SETTING_COUNT]; /* each accepted value, for showing */
};

struct setting_description {
    const char *variable, *accepts, *by_default;
};

extern const struct setting_description setting_descriptions[SETTING_COUNT];

const struct settings *settings_get(void);

/* Warns of each bad value and leaves its default. The strings in `given` are the caller's. */
struct settings settings_parse(char *(*look_up)(const char *variable));

#endif
