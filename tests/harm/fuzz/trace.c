/* A trace is refused with a cause, or else its groups are sound and in order. */
#include "fuzz.h"

#include "tool/report/trace.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trace trace;
    struct trace_error error;
    FILE *file = fmemopen((void *)data, size, "r");
    assert(file);
    const bool is_read = trace_read(file, &trace, &error);
    fclose(file);
    if (!is_read) {
        assert(error.cause[0]);
        return 0;
    }
    int64_t calls = 0;
    for (int i = 0; i < trace.group_count; i++) {
        const struct call_group *group = &trace.groups[i];
        assert(group->reason < REASON_COUNT && group->estimated_calls <= group->calls);
        assert(isfinite(group->seconds) && isfinite(group->cpu_estimate) && group->seconds >= 0);
        assert(i == 0 || group->seconds <= group[-1].seconds);
        calls += group->calls;
    }
    assert(calls == trace.calls);
    free(trace.groups);
    return 0;
}
