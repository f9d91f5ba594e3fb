/* A private server lives as long as it has a client, and a client outlives any server. */
#include "injection.h"
#include "scenario.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_FAILURES_IN_A_ROW = 3, PATIENCE_MS = 10000 };

static bool ends_as(const char *way)
{
    return strcmp(text_argument(0), way) == 0;
}

/* It stops itself so that its parent can see the server. */
static bool client(void)
{
    if (ends_as("kill-in-start")) {
        keep_calling();
        await_server();
    } else if (ends_as("kill-in-call")) {
        keep_calling();
        await_device_call();
    } else if (!right_on_device()) {
        return false;
    }
    raise(SIGSTOP);
    if (ends_as("exec"))
        execlp("sleep", "sleep", "60", NULL);
    if (ends_as("_exit"))
        _exit(EXIT_SUCCESS);
    return true;
}

/* Argument: "exit", "_exit", "exec", "kill-in-start" or "kill-in-call". */
static bool server_ends_with_client(void)
{
    int status = 0;
    const pid_t child = start_child(client);
    waitpid(child, &status, WUNTRACED);
    if (!WIFSTOPPED(status))
        return complain("the client ended early");
    const bool had_server = find_servers().count > 0 || complain("there was no server");
    kill(child, strncmp(text_argument(0), "kill", strlen("kill")) == 0 ? SIGKILL : SIGCONT);
    const bool ended = servers_end();
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    return had_server && ended;
}

static bool sleep_for_ever(void)
{
    pause();
    return false;
}

static bool leave_sleeping_child(void)
{
    return right_on_device() && start_child(sleep_for_ever) > 0;
}

static bool in_own_group(void)
{
    return setpgid(0, 0) == 0 && leave_sleeping_child();
}

/* A forked child that never calls is no client. */
static bool child_keeps_no_server(void)
{
    const pid_t parent = start_child(in_own_group);
    const bool right = child_succeeds(parent) && servers_end();
    kill(-parent, SIGKILL);
    return right;
}

static bool server_is_killed(void)
{
    return right_on_device() && kill_server() && regains_device();
}

/* Under the layer, where every server now crashes at its first launch. */
static bool servers_keep_crashing(void)
{
    bool right = right_on_device();
    layer_set("crash=1,lasting,call=clEnqueueNDRangeKernel");
    for (int i = 0; right && i < 2 * MOST_FAILURES_IN_A_ROW; i++)
        right = right_off_device();
    const long servers = layer_count().servers;
    return right && (servers == MOST_FAILURES_IN_A_ROW || complain("%ld servers started", servers));
}

/* Under the layer. The program is gone before the library would give up on the call. */
static bool leave_while_driver_hangs(void)
{
    layer_set("block=1,call=%s", text_argument(0));
    keep_calling();
    while (layer_count().faults == 0)
        usleep(1000);
    return true;
}

/* Argument: the OpenCL function that never returns. */
static bool hung_server_ends(void)
{
    return child_succeeds(start_child(leave_while_driver_hangs)) && servers_end();
}

static bool die_in_call(void)
{
    keep_calling();
    await_device_call();
    return raise(SIGKILL);
}

/* Waits for the server to be back to that many OpenCL objects and descriptors. */
static bool server_returns_to(long objects, long descriptors)
{
    for (int turn = 0; turn < PATIENCE_MS; turn++, usleep(1000))
        if (layer_count().objects <= objects && process_entries(the_server(), "fd") <= descriptors)
            return true;
    return complain("the server has kept %ld objects and %ld descriptors",
                    layer_count().objects - objects,
                    process_entries(the_server(), "fd") - descriptors);
}

/* Under the layer, with a new standing server, which keeps its context and programs. */
static bool killed_client_leaves_nothing(void)
{
    const long descriptors = process_entries(the_server(), "fd");
    int status = 0;
    waitpid(start_child(die_in_call), &status, 0);
    return (WIFSIGNALED(status) || complain("the client ended early")) &&
           server_returns_to(1 + layer_count().builds, descriptors);
}

const scenario lifetime_scenarios[] = {{"killed-client", killed_client_leaves_nothing},
                                       {"server-ends", server_ends_with_client},
                                       {"idle-child", child_keeps_no_server},
                                       {"server-killed", server_is_killed},
                                       {"keeps-crashing", servers_keep_crashing},
                                       {"hung-server-ends", hung_server_ends},
                                       {0}};
