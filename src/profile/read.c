/* Reads a profile from text. */
#include "base/embedded.h"
#include "base/files.h"
#include "base/text.h"
#include "profile/keys.h"

#include <errno.h>
#include <ini.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct reading {
    const char *next, *end;
    int line;
    struct profile *profile;
    struct profile_error *error;
    /* For each kernel, the keys that its own section has set, and the last line that set any. */
    uint64_t own_keys[REAL_PRECISION_COUNT][CLASS_COUNT];
    int kernel_line[REAL_PRECISION_COUNT][CLASS_COUNT];
};

static bool refuse(struct reading *reading, const char *format, ...) PRINTF_LIKE(2);

static bool refuse(struct reading *reading, const char *format, ...)
{
    if (reading->error->cause[0])
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reading->error->cause, sizeof reading->error->cause, format, arguments);
    va_end(arguments);
    text_make_printable(reading->error->cause);
    reading->error->line = reading->line;
    return false;
}

static bool starts_comment(const char *line, int at)
{
    return (line[at] == '#' || line[at] == ';') &&
           (at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t');
}

/* Hands inih one line, with no comment and no indent, which it would take for a continued value. */
static char *next_line(char *line, int capacity, void *context)
{
    struct reading *const reading = context;
    if (reading->next == reading->end || reading->error->cause[0])
        return NULL;
    const char *begin = reading->next;
    const char *end = begin;
    while (end < reading->end && *end != '\n' && *end != '\r')
        end++;
    const bool is_crlf = reading->end - end >= 2 && end[0] == '\r' && end[1] == '\n';
    reading->next = end + (end < reading->end) + is_crlf;
    reading->line++;

    while (begin < end && (*begin == ' ' || *begin == '\t'))
        begin++;
    int length = 0;
    while (begin + length < end && !starts_comment(begin, length))
        length++;
    if (memchr(begin, '\0', (size_t)length))
        refuse(reading, "not UTF-8 text");
    else if (length >= capacity - 1)
        refuse(reading, "the line is longer than %d bytes", capacity - 2);
    else
        snprintf(line, (size_t)capacity, "%.*s", length, begin);
    return reading->error->cause[0] ? NULL : line;
}

static bool refuse_word(struct reading *reading, const struct key *key, const char *value)
{
    char choices[80];
    text_join(choices, sizeof choices, key->words);
    return refuse(reading, "%s is '%s' but must be one of %s", key->name, value, choices);
}

static bool store(struct reading *reading, const struct key *key, void *section, const char *value)
{
    char *const member = (char *)section + key->offset;
    if (key->kind == KEY_TEXT) {
        snprintf(member, NAME_SIZE, "%s", value);
        return true;
    }
    int64_t number = 0;
    if (key->kind == KEY_WORD) {
        number = text_find(value, key->words);
        if (number < 0)
            return refuse_word(reading, key, value);
    } else if (!text_to_integer(value, key->least, key->most, &number) ||
               (key->kind == KEY_POWER_OF_TWO && (number & (number - 1)))) {
        return refuse(reading, "%s is '%s' but must be a %s from %" PRId64 " to %" PRId64,
                      key->name, value, key->kind == KEY_NUMBER ? "whole number" : "power of two",
                      key->least, key->most);
    }
    memcpy(member, &number, sizeof number);
    return true;
}

static const struct key *find_key(struct reading *reading, const struct key *keys,
                                  const char *section, const char *name)
{
    for (const struct key *key = keys; key->name; key++)
        if (text_equals(key->name, name))
            return key;
    refuse(reading, "[%s] has no key '%s'", section, name);
    return NULL;
}

/* [double] sets all four classes, but never overrides [double.thin], whichever comes first. */
static bool store_for_kernels(struct reading *reading, const char *section, const char *name,
                              const char *value)
{
    const char *const dot = strchr(section, '.');
    char head[16];
    snprintf(head, sizeof head, "%.*s", (int)strcspn(section, "."), section);
    const int precision = text_find(head, real_precision_names);
    const int only_class = dot ? text_find(dot + 1, class_names) : -1;
    if (precision < 0 || (dot && only_class < 0))
        return *section ? refuse(reading, "there is no section [%s]", section)
                        : refuse(reading, "'%s' stands before any section", name);
    const struct key *const key = find_key(reading, kernel_keys, section, name);
    if (!key)
        return false;

    const uint64_t bit = UINT64_C(1) << (key - kernel_keys);
    for (int shape_class = 0; shape_class < CLASS_COUNT; shape_class++) {
        uint64_t *const own = &reading->own_keys[precision][shape_class];
        if (dot ? shape_class != only_class : (*own & bit) != 0)
            continue;
        if (!store(reading, key, &reading->profile->kernels[precision][shape_class], value))
            return false;
        *own |= dot ? bit : 0;
        if (key_is_code(key))
            reading->kernel_line[precision][shape_class] = reading->line;
    }
    return true;
}

static int take_value(void *context, const char *bracketed, const char *name, const char *value)
{
    struct reading *const reading = context;
    char copy[NAME_SIZE];
    snprintf(copy, sizeof copy, "%s", bracketed);
    const char *const section_name = text_trim(copy);

    const struct section *section = profile_sections;
    while (section->name && !text_equals(section->name, section_name))
        section++;
    if (!section->name)
        return store_for_kernels(reading, section_name, name, value);
    const struct key *const key = find_key(reading, section->keys, section_name, name);
    if (!key || !store(reading, key, (char *)reading->profile + section->offset, value))
        return false;
    return reading->profile->format <= PROFILE_FORMAT ||
           refuse(reading, "format %" PRId64 " is newer than this release, which reads format %d",
                  reading->profile->format, PROFILE_FORMAT);
}

static bool fits_device(struct reading *reading, const struct traits *traits)
{
    for (enum precision precision = SINGLE; precision <= DOUBLE; precision++) {
        for (int shape_class = 0; shape_class < CLASS_COUNT; shape_class++) {
            const char *const problem = kernel_problem(
                &reading->profile->kernels[precision][shape_class].code, precision, traits);
            reading->line = reading->kernel_line[precision][shape_class];
            if (problem && traits->arithmetic[precision].is_ieee)
                return refuse(reading, "in [%s.%s], %s", real_precision_names[precision],
                              class_names[shape_class], problem);
        }
    }
    return true;
}

/* Changes in `profile` only what the text names. */
static bool parse_over(const char *text, size_t size, const struct traits *traits,
                       struct profile *profile, struct profile_error *error)
{
    *error = (struct profile_error){0};
    profile->format = 0;
    struct reading reading = {.next = text, .end = text + size, .profile = profile, .error = error};
    const int bad_line = ini_parse_stream(next_line, &reading, take_value, &reading);
    if (bad_line > 0 && (!error->cause[0] || bad_line < error->line)) {
        error->cause[0] = '\0';
        reading.line = bad_line;
        return refuse(&reading, "expected [section] or key = value");
    }
    if (profile->format == 0) {
        reading.line = 1;
        return refuse(&reading, "not a profile: [profile] with format = %d is missing",
                      PROFILE_FORMAT);
    }
    return !error->cause[0] && (!traits || fits_device(&reading, traits));
}

static struct profile default_profile;

static void read_default(void)
{
    const char *const text = embedded_text(embedded_profiles, "default.ini");
    parse_over(text, strlen(text), NULL, &default_profile, &(struct profile_error){0});
}

const struct profile *profile_default(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_default);
    return &default_profile;
}

bool profile_parse(const char *text, size_t size, const struct traits *traits,
                   struct profile *profile, struct profile_error *error)
{
    *profile = *profile_default();
    return parse_over(text, size, traits, profile, error);
}

bool profile_load(const char *path, const struct traits *traits, struct profile *profile,
                  struct profile_error *error)
{
    size_t size;
    char *const text = file_read(path, LARGEST_PROFILE, &size);
    if (!text) {
        error->line = 0;
        snprintf(error->cause, sizeof error->cause, "%s",
                 errno == EFBIG ? "larger than the limit of 64 KiB" : strerror(errno));
        return false;
    }
    const bool parsed = profile_parse(text, size, traits, profile, error);
    free(text);
    return parsed;
}
