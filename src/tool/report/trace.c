#include "tool/report/trace.h"

#include "base/arithmetic.h"
#include "tool/report/line.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Of a longer line only the end is kept. The library's own are far shorter. */
enum { LONGEST_LINE = 4096 };

struct reading {
    FILE *file;
    struct trace *trace;
    struct trace_error *error;
    int64_t bytes;
    void *groups, *processes; /* trees for tsearch */
};

static bool refuse(struct reading *reading, const char *cause)
{
    snprintf(reading->error->cause, sizeof reading->error->cause, "%s", cause);
    return false;
}

static bool refuse_size(struct reading *reading)
{
    reading->error->line = 0;
    snprintf(reading->error->cause, sizeof reading->error->cause, "larger than the limit of %d GiB",
             LARGEST_TRACE_GIB);
    return false;
}

/* Returns the character that ended the line: a newline, EOF, or a NUL. */
static int read_line(struct reading *reading, char line[LONGEST_LINE])
{
    size_t length = 0;
    int letter;
    while ((letter = getc_unlocked(reading->file)) > 0 &&
           ++reading->bytes <= LARGEST_TRACE_GIB * GIB && letter != '\n' && letter != '\r') {
        if (length == LONGEST_LINE - 1) {
            length /= 2;
            memmove(line, line + LONGEST_LINE - 1 - length, length);
        }
        line[length++] = (char)letter;
    }
    line[length] = '\0';
    if (letter == '\r' && (letter = getc_unlocked(reading->file)) != '\n') {
        ungetc(letter, reading->file);
        return '\n';
    }
    return letter;
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_kinds(const void *one, const void *other)
{
    const struct call_group *const a = one;
    const struct call_group *const b = other;
    const int order = memcmp(&a->shape, &b->shape, sizeof a->shape);
    return order ? order
                 : compare_numbers(2 * a->reason + a->cpu_helped, 2 * b->reason + b->cpu_helped);
}

static int longest_first(const void *one, const void *other)
{
    const double a = ((const struct call_group *)one)->seconds;
    const double b = ((const struct call_group *)other)->seconds;
    return a != b ? (a < b) - (a > b) : compare_kinds(one, other);
}

/* The tree's keys are the numbers themselves. */
static int compare_processes(const void *a, const void *b)
{
    return compare_numbers((intptr_t)a, (intptr_t)b);
}

static bool add_call(struct reading *reading, const struct log_entry *entry)
{
    struct trace *const trace = reading->trace;
    const void *const process = (const void *)(intptr_t)entry->process;
    if (!tfind(process, &reading->processes, compare_processes))
        trace->process_count += tsearch(process, &reading->processes, compare_processes) != NULL;
    trace->calls++;

    struct call_group *const *const found = tfind(&entry->call, &reading->groups, compare_kinds);
    if (found) {
        (*found)->calls++;
        (*found)->seconds += entry->call.seconds;
        (*found)->estimated_calls += entry->call.estimated_calls;
        (*found)->cpu_estimate += entry->call.cpu_estimate;
        return true;
    }
    if (trace->group_count == MOST_TRACE_GROUPS)
        return refuse(reading, "more than the limit of a million different calls");
    struct call_group *const group = &trace->groups[trace->group_count++];
    *group = entry->call;
    return tsearch(group, &reading->groups, compare_kinds) || refuse(reading, strerror(ENOMEM));
}

static bool read_lines(struct reading *reading)
{
    char line[LONGEST_LINE];
    for (int end = '\n'; end != EOF;) {
        reading->error->line++;
        end = read_line(reading, line);
        if (reading->bytes > LARGEST_TRACE_GIB * GIB)
            return refuse_size(reading);
        if (end == '\0')
            return refuse(reading, "not a trace: this is not UTF-8 text");
        const struct log_entry entry = line_read(line, end != EOF);
        if (entry.kind == LINE_DAMAGED && end == EOF)
            reading->trace->cut_line = reading->error->line;
        else if (entry.kind == LINE_DAMAGED)
            return refuse(reading, entry.problem);
        else if (entry.kind == LINE_CALL && !add_call(reading, &entry))
            return false;
        reading->trace->summarised_calls += entry.summarised_calls;
    }
    reading->error->line = 0;
    if (ferror(reading->file))
        return refuse(reading, strerror(errno));
    if (reading->trace->calls > 0)
        return true;
    return refuse(reading, reading->trace->cut_line ? "the trace is cut off before its first call"
                           : reading->trace->summarised_calls > 0
                               ? "it holds only a summary; record it with SHUNTBLAS_LOG=calls"
                               : "not a trace: no line is one that SHUNTBLAS_LOG=calls writes");
}

static void keep_key(void *key)
{
    (void)key;
}

bool trace_read(FILE *file, struct trace *trace, struct trace_error *error)
{
    /* The tree points into the groups, so they must not move. Untouched pages cost nothing. */
    *trace = (struct trace){.groups = malloc(MOST_TRACE_GROUPS * sizeof *trace->groups)};
    *error = (struct trace_error){0};
    struct reading reading = {.file = file, .trace = trace, .error = error};
    struct stat status;
    const bool is_read =
        !trace->groups ? refuse(&reading, strerror(ENOMEM))
        : fstat(fileno(file), &status) == 0 && status.st_size > LARGEST_TRACE_GIB * GIB
            ? refuse_size(&reading)
            : read_lines(&reading);
    tdestroy(reading.groups, keep_key);
    tdestroy(reading.processes, keep_key);
    if (is_read)
        qsort(trace->groups, (size_t)trace->group_count, sizeof *trace->groups, longest_first);
    else
        free(trace->groups);
    return is_read;
}
