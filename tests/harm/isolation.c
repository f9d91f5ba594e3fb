/* The program sees nothing of its server or driver, and the server holds nothing of the program's.
 */
#include "scenario.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_FREE_DESCRIPTOR = 3, REUSED_DESCRIPTORS = 24, HIGH_DESCRIPTOR = 900 };

static bool driver_stays_outside(void)
{
    return right_on_device() &&
           (process_maps(the_server(), "libOpenCL") || complain("the server has no ICD loader")) &&
           (!process_maps(getpid(), "libOpenCL") || complain("the program has an ICD loader"));
}

static atomic_int signals_seen;

static void count_signal(int number)
{
    (void)number;
    signals_seen++;
}

static bool has_no_child(void)
{
    return (waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD) || complain("wait finds a child");
}

static bool do_nothing(void)
{
    return true;
}

/* Argument: "subreaper", or "ordinary" also for process 1. Both of those adopt orphans. The program
   sees a server start, build, die and be replaced, and then gets the status of a child of its own.
 */
static bool sees_no_child(void)
{
    if (strcmp(text_argument(0), "subreaper") == 0)
        require(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0, "PR_SET_CHILD_SUBREAPER");
    signal(SIGCHLD, count_signal);
    return right_on_device() && has_no_child() && kill_server() && has_no_child() &&
           regains_device() && has_no_child() &&
           (signals_seen == 0 || complain("the program got SIGCHLD")) &&
           child_succeeds(start_child(do_nothing));
}

static bool reader_sees_end(int reader)
{
    struct pollfd watch = {.fd = reader, .events = POLLIN};
    return (poll(&watch, 1, 0) == 1 && watch.revents & POLLHUP) || complain("a pipe is held open");
}

/* Argument: as above, since whatever stays between the program and its server must let go too. */
static bool holds_nothing(void)
{
    if (strcmp(text_argument(0), "subreaper") == 0)
        require(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0, "PR_SET_CHILD_SUBREAPER");
    const int writers[] = {STDIN_FILENO, STDOUT_FILENO, HIGH_DESCRIPTOR};
    const char *locked_path = getenv("TEST_LAYER_FILE");
    int ends[2];
    require(pipe(ends) == 0 && locked_path, "a pipe");
    for (size_t i = 0; i < sizeof writers / sizeof *writers; i++)
        dup2(ends[1], writers[i]);
    const int locked = open(locked_path, O_RDONLY);
    require(flock(locked, LOCK_EX) == 0, "a lock");
    if (!right_on_device())
        return false;

    for (size_t i = 0; i < sizeof writers / sizeof *writers; i++)
        close(writers[i]);
    close(ends[1]);
    close(locked);
    return reader_sees_end(ends[0]) &&
           (flock(open(locked_path, O_RDONLY), LOCK_EX | LOCK_NB) == 0 ||
            complain("a lock is held"));
}

/* A terminal sends these to the whole process group. */
static bool survives_terminal_signals(void)
{
    const int numbers[] = {SIGINT, SIGQUIT, SIGHUP, SIGTSTP};
    require(setpgid(0, 0) == 0, "a process group");
    if (!right_on_device())
        return false;
    const pid_t server = the_server();
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        signal(numbers[i], count_signal);
        kill(0, numbers[i]);
    }
    return right_on_device() && (the_server() == server || complain("the server was replaced"));
}

static bool terminal_signals(void)
{
    return child_succeeds(start_child(survives_terminal_signals));
}

/* Each descriptor is one end of a pair, and has one byte waiting to be read. */
static bool sockets_are_untouched(void)
{
    for (int end = FIRST_FREE_DESCRIPTOR; end < FIRST_FREE_DESCRIPTOR + REUSED_DESCRIPTORS; end++) {
        char bytes[2];
        if (recv(end, bytes, sizeof bytes, MSG_PEEK | MSG_DONTWAIT) != 1 || bytes[0] != 'x' ||
            send(end, "", 0, MSG_NOSIGNAL) != 0)
            return complain("the program's descriptor %d was read, written or closed", end);
    }
    return true;
}

/* Argument: 1 to reuse the numbers for sockets, which would accept whatever the library sent. */
static bool closes_descriptors(void)
{
    const bool reuses = number_argument(0);
    if (!right_on_device())
        return false;
    closefrom(FIRST_FREE_DESCRIPTOR);
    for (int pair = 0, ends[2]; reuses && pair < REUSED_DESCRIPTORS / 2; pair++)
        require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && write(ends[0], "x", 1) == 1 &&
                    write(ends[1], "x", 1) == 1,
                "sockets");
    return (!reuses || child_succeeds(start_child(sockets_are_untouched))) && regains_device() &&
           (!reuses || sockets_are_untouched());
}

/* A program without standard streams must not find the library's descriptors in their place. */
static bool without_standard_streams(void)
{
    for (int stream = 0; stream < FIRST_FREE_DESCRIPTOR; stream++)
        close(stream);
    bool right = right_on_device();
    for (int stream = 0; stream < FIRST_FREE_DESCRIPTOR; stream++)
        right = right && write(stream, "text\n", strlen("text\n")) < 0 && errno == EBADF;
    return right && right_on_device();
}

const scenario isolation_scenarios[] = {{"no-opencl", driver_stays_outside},
                                        {"no-child", sees_no_child},
                                        {"holds-nothing", holds_nothing},
                                        {"terminal-signals", terminal_signals},
                                        {"closes-descriptors", closes_descriptors},
                                        {"no-streams", without_standard_streams},
                                        {0}};
