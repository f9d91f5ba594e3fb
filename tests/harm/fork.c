/* A child must get right answers and be able to exit, whatever its parent's driver was doing. */
#include "scenario.h"

#include <unistd.h>

enum { CHILDREN = 12, PAUSE_MICROSECONDS = 5000 };

static bool before_use(void)
{
    return child_succeeds(start_child(right_on_device)) && right_on_device();
}

static bool with_grandchild(void)
{
    return right_off_device() && child_succeeds(start_child(right_off_device));
}

static bool after_use(void)
{
    if (!right_on_device())
        return false;
    const pid_t child = start_child(with_grandchild);
    const bool parent_right = right_on_device();
    return child_succeeds(child) && parent_right;
}

static bool fork_repeatedly(void)
{
    for (int i = 0; i < CHILDREN; i++) {
        if (!child_succeeds(start_child(right_off_device)))
            return false;
        usleep(PAUSE_MICROSECONDS);
    }
    return true;
}

static bool during_use(void)
{
    keep_calling();
    await_driver_loading();
    if (!fork_repeatedly())
        return false;
    await_device_call();
    return fork_repeatedly() && right_on_device();
}

const scenario fork_scenarios[] = {
    {"fork-before", before_use}, {"fork-after", after_use}, {"fork-during", during_use}, {0}};
