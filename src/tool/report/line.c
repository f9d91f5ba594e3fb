#include "tool/report/line.h"

#include "base/text.h"
#include "tool/names.h"

#include <stdlib.h>
#include <string.h>

enum field { M, N, K, SIDE, REASON, SECONDS, CPU_ESTIMATE, FIELD_COUNT };

static const char *const field_names[FIELD_COUNT + 1] = {"m",      "n",       "k",           "side",
                                                         "reason", "seconds", "cpu_estimate"};

enum { DECIMALS = 6 };
#define MOST_SECONDS 1e9

/* "" once there are no more. */
static char *next_word(char **rest)
{
    *rest += strspn(*rest, " \t");
    char *const word = *rest;
    *rest += strcspn(word, " \t");
    if (**rest)
        *(*rest)++ = '\0';
    return word;
}

static bool read_seconds(const char *text, bool may_be_cut, double *seconds)
{
    char *end;
    *seconds = strtod(text, &end);
    const char *const point = strchr(text, '.');
    return end != text && !*end && *seconds >= 0 && *seconds < MOST_SECONDS &&
           (!may_be_cut || (point && end - point > DECIMALS));
}

static bool read_field(enum field field, const char *text, bool may_be_cut, struct call_group *call)
{
    static const char *const sides[] = {"cpu", "gpu", "both", NULL};
    int64_t *const sizes[] = {[M] = &call->shape.m, [N] = &call->shape.n, [K] = &call->shape.k};
    switch (field) {
    case SIDE:
        call->cpu_helped = text_equals(text, "both");
        return text_find(text, sides) >= 0;
    case REASON:
        call->reason = (enum reason)text_find(text, reason_names);
        return text_find(text, reason_names) >= 0;
    case SECONDS:
        return read_seconds(text, may_be_cut, &call->seconds);
    case CPU_ESTIMATE:
        call->estimated_calls = 1;
        return read_seconds(text, may_be_cut, &call->cpu_estimate);
    default: /* an invalid call is logged with whatever sizes it had */
        return text_to_integer(text, INT64_MIN, INT64_MAX, sizes[field]);
    }
}

static void damaged(struct log_entry *entry, const char *what, const char *text)
{
    entry->kind = LINE_DAMAGED;
    snprintf(entry->problem, sizeof entry->problem, "the call's %s is %s%.40s%s", what,
             *text ? "'" : "missing", text, *text ? "', which the library never writes" : "");
}

/* Fields that a later release may add are passed over. */
static void read_call(char *rest, bool has_newline, struct log_entry *entry)
{
    entry->kind = LINE_CALL;
    entry->call.calls = 1;
    const char *const routine = next_word(&rest);
    if (!routine_from_text(routine, &entry->call.shape)) {
        damaged(entry, "routine", routine);
        return;
    }
    const char *texts[FIELD_COUNT] = {0};
    for (char *word; *(word = next_word(&rest));) {
        const int field = text_find(strsep(&word, "="), field_names);
        if (field >= 0)
            texts[field] = word ? word : "";
    }
    for (enum field field = 0; field < FIELD_COUNT && entry->kind == LINE_CALL; field++)
        if (texts[field] ? !read_field(field, texts[field], !has_newline, &entry->call)
                         : field != CPU_ESTIMATE)
            damaged(entry, field_names[field], texts[field] ? texts[field] : "");
}

/* Each side's name is followed by its number of calls. */
static void read_summary(char *rest, struct log_entry *entry)
{
    entry->kind = LINE_SUMMARY;
    int64_t calls;
    for (const char *word; *(word = next_word(&rest));)
        if ((text_equals(word, "gpu") || text_equals(word, "cpu")) &&
            text_to_integer(next_word(&rest), 0, INT64_MAX, &calls))
            entry->summarised_calls += (double)calls;
}

struct log_entry line_read(char *line, bool has_newline)
{
    static const char mark[] = "shuntblas[";
    struct log_entry entry = {.kind = LINE_OTHER};
    /* A launcher's label, or an unfinished line of the program's, may stand before the mark. */
    char *rest = strcasestr(line, mark);
    if (!rest)
        return entry;
    rest += strlen(mark);
    const char *const process = strsep(&rest, "]");
    if (!rest || *rest++ != ':' || !text_to_integer(process, 1, INT32_MAX, &entry.process))
        return entry;

    char *first = next_word(&rest);
    if (text_equals(first, "call"))
        read_call(rest, has_newline, &entry);
    else if (routine_from_text(strsep(&first, ":"), &entry.call.shape))
        read_summary(rest, &entry);
    return entry;
}
