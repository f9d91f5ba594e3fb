#include "tool/values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

int64_t option_integer(const struct invocation *invocation, int option, int64_t least, int64_t most,
                       int64_t by_default)
{
    const char *const given = invocation->values[option];
    int64_t value = by_default;
    if (given && !text_to_integer(given, least, most, &value))
        quit(EXIT_USAGE, "--%s is '%.80s' but accepts a whole number from %" PRId64 " to %" PRId64,
             invocation->command->options[option].name, given, least, most);
    return value;
}

static int find_word(const struct invocation *invocation, int option, const char *word,
                     const char *const *words)
{
    const int index = text_find(word, words);
    if (index >= 0)
        return index;
    char choices[256];
    text_join(choices, sizeof choices, words);
    quit(EXIT_USAGE, "--%s has '%.80s' but accepts %s", invocation->command->options[option].name,
         word, choices);
}

int option_word(const struct invocation *invocation, int option, const char *const *words,
                int by_default)
{
    const char *const given = invocation->values[option];
    return given ? find_word(invocation, option, given, words) : by_default;
}

unsigned option_word_set(const struct invocation *invocation, int option, const char *const *words)
{
    if (!invocation->values[option])
        return ~0U;
    char *const list = allocated(strdup(invocation->values[option]));
    unsigned set = 0;
    for (char *rest = list; rest;)
        set |= 1U << find_word(invocation, option, text_trim(strsep(&rest, ",")), words);
    free(list);
    return set;
}

struct shape shape_argument(const char *text)
{
    char *const copy = allocated(strdup(text));
    int64_t sizes[3];
    int count = 0;
    bool is_valid = true;
    for (char *rest = copy; rest && is_valid; count++)
        is_valid = count < 3 &&
                   text_to_integer(text_trim(strsep(&rest, "xX")), 1, INT32_MAX, &sizes[count]);
    free(copy);
    if (!is_valid || count == 2)
        quit(EXIT_USAGE, "'%.80s' is not a shape: give MxNxK or N, each from 1 to %d", text,
             INT32_MAX);
    return (struct shape){GEMM, SINGLE, sizes[0], sizes[count / 2], sizes[count - 1]};
}
