/* A forked child uses the device, whatever its parent was doing, and leaves the parent's use alone.
 */
#include "scenario.h"

#include <stdlib.h>
#include <unistd.h>

enum { CHILDREN = 2 };

static bool before_use(void)
{
    return child_succeeds(start_child(right_on_device)) && right_on_device();
}

static bool with_grandchild(void)
{
    return right_on_device() && child_succeeds(start_child(right_on_device));
}

static bool after_use(void)
{
    if (!right_on_device())
        return false;
    const pid_t child = start_child(with_grandchild);
    const bool parent_right = right_on_device();
    return child_succeeds(child) && parent_right && right_on_device();
}

static bool fork_repeatedly(void)
{
    for (int i = 0; i < CHILDREN; i++)
        if (!child_succeeds(start_child(right_on_device)))
            return false;
    return true;
}

static bool during_use(void)
{
    const call_counts before = count_calls();
    keep_calling();
    await_server();
    if (!fork_repeatedly())
        return false;
    await_device_call();
    return fork_repeatedly() && right_on_device() && device_ran_since(before);
}

static bool call_with_other_device(void)
{
    setenv("POCL_DEVICES", "basic", true);
    return right_off_device();
}

/* The child must not take its own server's first device for the one that its parent described. */
static bool child_sees_other_devices(void)
{
    return right_on_device() && child_succeeds(start_child(call_with_other_device));
}

static pid_t parent;

static bool call_as_orphan(void)
{
    while (getppid() == parent)
        usleep(1000);
    return right_on_device() && write(STDOUT_FILENO, "right\n", sizeof "right\n" - 1) > 0;
}

/* As a daemon starts. The child prints "right" if it is. */
static bool parent_leaves(void)
{
    parent = getpid();
    return right_on_device() && start_child(call_as_orphan) > 0;
}

const scenario fork_scenarios[] = {
    {"fork-before", before_use}, {"fork-after", after_use},
    {"fork-during", during_use}, {"fork-other-devices", child_sees_other_devices},
    {"daemon", parent_leaves},   {0}};
