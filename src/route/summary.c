#include "route/summary.h"

#include "base/arithmetic.h"
#include "base/log.h"
#include "base/undisturbed.h"
#include "model/device_model.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    bool is_open, is_forked, reports_no_calls;
    atomic_bool has_called;
    struct totals *file;
    /* A forked worker usually ends by _exit, and prints nothing. So it adds its calls to memory
       that it shares with its parent, and the next of them to end normally prints those. */
    struct totals *of_workers;
    struct totals own;
} summary;

static struct totals *map_totals(int descriptor)
{
    void *const memory = mmap(NULL, sizeof(struct totals), PROT_READ | PROT_WRITE,
                              MAP_SHARED | (descriptor < 0 ? MAP_ANONYMOUS : 0), descriptor, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void after_fork_in_child(void)
{
    summary.is_forked = true;
    summary.has_called = summary.reports_no_calls = false;
    memset(&summary.own, 0, sizeof summary.own);
    if (summary.file)
        summary.file->processes++;
}

static void watch_forks(bool for_log)
{
    if (for_log && !summary.of_workers)
        summary.of_workers = map_totals(-1);
    if (!summary.is_open)
        pthread_atfork(NULL, NULL, after_fork_in_child);
    summary.is_open = true;
}

void summary_open(const char *log_level, const char *totals_path)
{
    const int descriptor = totals_path ? open(totals_path, O_RDWR | O_CLOEXEC) : -1;
    struct stat status;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0 &&
        status.st_size == sizeof(struct totals) && (summary.file = map_totals(descriptor)))
        summary.file->processes++;
    if (descriptor >= 0)
        close(descriptor);
    summary.reports_no_calls = log_level;
    if (log_level || summary.file)
        watch_forks(log_level);
}

void summary_start(void)
{
    if (log_wants(LOG_SUMMARY))
        watch_forks(true);
}

bool summary_is_wanted(void)
{
    return summary.file || log_wants(LOG_SUMMARY);
}

bool summary_has_totals_file(void)
{
    return summary.file;
}

static struct totals *totals_for_log(void)
{
    if (!log_wants(LOG_SUMMARY))
        return NULL;
    return summary.is_forked && summary.of_workers ? summary.of_workers : &summary.own;
}

void summary_add_call(const struct call_report *report, nanoseconds time)
{
    if (!summary.has_called && !atomic_exchange(&summary.has_called, true) && summary.file)
        summary.file->calling_processes++;
    struct totals *const targets[] = {totals_for_log(), summary.file};
    for (int i = 0; i < COUNT_OF(targets); i++) {
        if (!targets[i])
            continue;
        struct total *const total =
            &targets[i]->of[report->shape.precision][report->shape.routine][report->reason];
        total->calls++;
        total->time += time;
        total->best_case += report->device_estimate ? smaller(report->device_estimate, time) : time;
        if (reason_is_for_device(report->reason))
            total->cpu_estimate += report->cpu_estimate;
        if (report->has_built_in_rates)
            targets[i]->uses_built_in_rates = true;
    }
}

void summary_add_device_call(int index, const char *name)
{
    struct totals *const targets[] = {totals_for_log(), summary.file};
    for (int i = 0; i < COUNT_OF(targets) && index < MOST_COUNTED_DEVICES; i++)
        if (targets[i] && targets[i]->devices[index].calls++ == 0)
            snprintf(targets[i]->devices[index].name, NAME_SIZE, "%s", name);
}

enum reason summary_reason(enum reason reason)
{
    const bool was_waiting = reason == REASON_NOT_YET || reason == REASON_WARMING_UP;
    return was_waiting && device_model_lacks_gpu() ? REASON_NO_DEVICE : reason;
}

/* Reads a sum of this process and the same sum of the workers, whose part it takes from them. */
#define TAKE(member)                                                                               \
    (summary.own.member + (summary.of_workers && summary.of_workers->member                        \
                               ? atomic_exchange(&summary.of_workers->member, 0)                   \
                               : 0))

/* Returns whether there were any calls. */
static bool print_routine(enum precision precision, enum routine routine)
{
    int64_t calls_for[REASON_COUNT] = {0};
    int64_t calls[2] = {0}; /* on the CPU, and on a device */
    nanoseconds time[2] = {0};
    for (enum reason reason = 0; reason < REASON_COUNT; reason++) {
        const int64_t count = TAKE(of[precision][routine][reason].calls);
        if (count > 0) {
            calls_for[summary_reason(reason)] += count;
            calls[reason_is_for_device(reason)] += count;
            time[reason_is_for_device(reason)] += TAKE(of[precision][routine][reason].time);
        }
    }
    char reasons[REASON_COUNT * 40] = "";
    for (enum reason reason = 0; reason < REASON_COUNT; reason++)
        if (calls_for[reason] > 0 && !reason_is_for_device(reason))
            snprintf(reasons + strlen(reasons), sizeof reasons - strlen(reasons), "%s%s %" PRId64,
                     *reasons ? ", " : " (", reason_names[reason], calls_for[reason]);
    if (calls[0] + calls[1] > 0)
        log_line(LOG_SUMMARY,
                 "%c%s: gpu %" PRId64 " calls " SECONDS_FORMAT " s, cpu %" PRId64
                 " calls " SECONDS_FORMAT " s%s%s",
                 precision_letter(precision), routine_name(routine, precision), calls[1],
                 SECONDS_OF(time[1]), calls[0], SECONDS_OF(time[0]), reasons, *reasons ? ")" : "");
    return calls[0] + calls[1] > 0;
}

/* A destructor runs after the program's exit handlers, so their calls are counted too. */
__attribute__((destructor)) static void print_summary(void)
{
    if (!(summary.has_called || summary.reports_no_calls) || !log_wants(LOG_SUMMARY))
        return;
    const struct thread_state state = thread_state_save();
    bool has_calls = summary.has_called;
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        for (int routine = 0; routine < ALL_ROUTINE_COUNT; routine++)
            has_calls |= print_routine(precision, (enum routine)routine);
    for (int i = 0; i < MOST_COUNTED_DEVICES; i++) {
        const int64_t calls = TAKE(devices[i].calls);
        const struct totals *const named =
            summary.own.devices[i].calls ? &summary.own : summary.of_workers;
        if (calls > 0 && named)
            log_line(LOG_SUMMARY, "device %d (%s): %" PRId64 " calls", i, named->devices[i].name,
                     calls);
    }
    if (!has_calls)
        log_line(LOG_SUMMARY, "no calls: loaded into %s, which made none that shuntblas can see",
                 program_invocation_short_name);
    thread_state_restore(&state);
}
