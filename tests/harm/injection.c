#include "injection.h"

#include "layer/state.h"
#include "support/counters.h"
#include "support/tap.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void layer_set(const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    require(getenv("TEST_LAYER_FILE") != NULL, "TEST_LAYER_FILE");
    set_options(text);
}

void layer_clear(void)
{
    layer_set(",");
}

void layer_arm(const char *kind, long position)
{
    const int length = (int)strcspn(kind, ",");
    layer_set("%.*s=%ld%s", length, kind, position, kind + length);
}

layer_counts layer_count(void)
{
    const layer_counts counts = lock_state()->counts;
    unlock_state();
    return counts;
}

static bool is_right_on_device(checked_call call, void *context)
{
    const call_counts before = count_calls();
    return call(context) && device_ran_since(before);
}

/* The sound call after each fault also keeps the device from being dropped. */
bool sweep_faults(const char *kind, long points, checked_call call, void *context)
{
    if (!is_right_on_device(call, context))
        return complain("before any fault");
    layer_arm(kind, LONG_MAX);
    if (!is_right_on_device(call, context))
        return complain("while counting its OpenCL calls");
    const long positions = layer_count().calls;
    if (points == EVERY_POSITION || points > positions)
        points = positions;

    const uint64_t rescued = count_calls().rescued;
    for (long point = 0; point < points; point++) {
        const long position = 1 + positions * (2 * point + 1) / (2 * points);
        layer_arm(kind, position);
        const uint64_t rescued_earlier = count_calls().rescued;
        bool right = call(context);
        const layer_counts counts = layer_count();
        layer_clear();
        /* A fault that comes after the result has been delivered falls on the next call. */
        if (right && count_calls().rescued == rescued_earlier)
            right = call(context);
        if (!right || !is_right_on_device(call, context))
            return complain("%s the fault '%s' at position %ld of %ld, in %s",
                            right ? "after" : "with", kind, position, positions,
                            counts.faults ? counts.first_fault : "no function");
    }
    return count_calls().rescued > rescued || complain("the faults '%s' made no difference", kind);
}
