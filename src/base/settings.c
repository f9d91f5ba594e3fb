#include "base/settings.h"

#include "base/arithmetic.h"
#include "base/message.h"
#include "base/text.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_THRESHOLD = 2000000, MOST_THREADS = 1024 };

const struct setting_description setting_descriptions[SETTING_COUNT] = {
    [SETTING_MODE] = {"SHUNTBLAS_MODE", "auto, cpu or gpu", "auto"},
    [SETTING_DEVICE] = {"SHUNTBLAS_DEVICE",
                        "an index from 'shuntblas info', part of a name, a list of these, or all",
                        "the best device"},
    [SETTING_CPU_BLAS] = {"SHUNTBLAS_CPU_BLAS", "a BLAS library's name or path",
                          "the program's own BLAS"},
    [SETTING_THRESHOLD] = {"SHUNTBLAS_THRESHOLD", "a whole number from 0 to 2000000",
                           "the cost model"},
    [SETTING_MEMORY] = {"SHUNTBLAS_MEMORY", "a size of at least 1M, such as 512M or 4G",
                        "half of the device's memory"},
    [SETTING_THREADS] = {"SHUNTBLAS_THREADS", "a whole number from 1 to 1024",
                         "all usable cores but one"},
    [SETTING_TUNING] = {"SHUNTBLAS_TUNING", "a profile's path", "the stored or built-in profile"},
    [SETTING_LOG] = {"SHUNTBLAS_LOG", "summary, calls or debug", "no log"},
    [SETTING_LOG_FILE] = {"SHUNTBLAS_LOG_FILE", "a file's path", "standard error"},
    [SETTING_SERVER] = {"SHUNTBLAS_SERVER", "the socket of 'shuntblas serve'", "a private server"},
    [SETTING_PROFILE_KERNELS] = {"SHUNTBLAS_PROFILE_KERNELS",
                                 "0, or 1 to time kernels in the debug log", "0"},
};

static bool parse_size(const char *text, int64_t *bytes)
{
    static const char *const units[] = {"",    "b", "",   "k",   "kb", "kib", "m",   "mb",
                                        "mib", "g", "gb", "gib", "t",  "tb",  "tib", NULL};
    enum { SPELLINGS_PER_UNIT = 3 };
    char *unit;
    const int64_t number = strtoll(text, &unit, 10);
    const int index = text_find(unit + strspn(unit, " "), units);
    int64_t size;
    if (index < 0 ||
        __builtin_mul_overflow(number, INT64_C(1) << 10 * (index / SPELLINGS_PER_UNIT), &size) ||
        size < MIB)
        return false;
    *bytes = size;
    return true;
}

static bool parse_one(struct settings *settings, enum setting setting, const char *text)
{
    static const char *const modes[] = {"auto", "cpu", "gpu", NULL};
    static const char *const levels[] = {"summary", "calls", "debug", NULL};
    int index;
    switch (setting) {
    case SETTING_MODE:
        index = text_find(text, modes);
        settings->mode = index < 0 ? SHUNTBLAS_MODE_AUTO : (shuntblas_mode)index;
        return index >= 0;
    case SETTING_LOG:
        index = text_find(text, levels);
        settings->log = (enum log_level)(LOG_SUMMARY + index);
        return index >= 0;
    case SETTING_THRESHOLD:
        return text_to_integer(text, 0, LARGEST_THRESHOLD, &settings->threshold);
    case SETTING_MEMORY:
        return parse_size(text, &settings->memory);
    case SETTING_THREADS:
        return text_to_integer(text, 1, MOST_THREADS, &settings->threads);
    case SETTING_PROFILE_KERNELS:
        return text_to_integer(text, 0, 1, &settings->profile_kernels);
    default:
        return true;
    }
}

/* So that a file stays the same one when the program changes folder. */
static char *absolute_path(const char *path)
{
    char *const here = path[0] == '/' ? NULL : get_current_dir_name();
    char *const absolute = here ? text_format("%s/%s", here, path) : strdup(path);
    free(here);
    return absolute;
}

static char *accept_value(struct settings *settings, enum setting setting, const char *raw)
{
    const struct setting_description *const about = &setting_descriptions[setting];
    if (strnlen(raw, LONGEST_SETTING + 1) > LONGEST_SETTING) {
        warn("%s is longer than %d bytes; it accepts %s", about->variable, LONGEST_SETTING,
             about->accepts);
        return NULL;
    }
    char *const copy = strdup(raw);
    const char *const text = copy ? text_trim(copy) : "";
    const bool is_file =
        setting == SETTING_TUNING || setting == SETTING_LOG_FILE || setting == SETTING_SERVER;
    char *accepted = NULL;
    if (*text && parse_one(settings, setting, text))
        accepted = is_file ? absolute_path(text) : strdup(text);
    else if (*text)
        warn("%s is '%.80s' but accepts %s; the default applies: %s", about->variable, text,
             about->accepts, about->by_default);
    free(copy);
    return accepted;
}

struct settings settings_parse(char *(*look_up)(const char *variable))
{
    struct settings settings = {.mode = SHUNTBLAS_MODE_AUTO, .threshold = NO_THRESHOLD};
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        const char *const raw = look_up(setting_descriptions[setting].variable);
        settings.given[setting] = raw ? accept_value(&settings, setting, raw) : NULL;
    }
    settings.device = settings.given[SETTING_DEVICE];
    settings.cpu_blas = settings.given[SETTING_CPU_BLAS];
    settings.tuning = settings.given[SETTING_TUNING];
    settings.log_file = settings.given[SETTING_LOG_FILE];
    settings.server = settings.given[SETTING_SERVER];
    return settings;
}

static struct settings in_force;

static void read_environment(void)
{
    in_force = settings_parse(secure_getenv);
}

const struct settings *settings_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return &in_force;
}
