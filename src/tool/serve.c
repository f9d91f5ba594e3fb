/* shuntblas serve: the server's process, which drives the devices for its clients. */
#include "base/arithmetic.h"
#include "base/settings.h"
#include "device/device_set.h"
#include "device/exclusive.h"
#include "device/spawn.h"
#include "model/warm_up.h"
#include "protocol/socket.h"
#include "server/server.h"
#include "server/topics.h"
#include "tool/command.h"
#include "tool/values.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* Deep enough for a driver's compiler, whatever `ulimit -s` says. */
#define STACK_BYTES (16 * MIB)

enum { OPTION_SOCKET, OPTION_PRIVATE };

static const struct command_option options[] = {
    [OPTION_SOCKET] = {"socket", "PATH", "the socket to make, for SHUNTBLAS_SERVER"},
    [OPTION_PRIVATE] = {"private", "PID", "for the library, which starts its own servers this way"},
    {0}};

static struct {
    nanoseconds start;
    int own_socket;
    bool expects_recent_topics;
    const char *path; /* of a standing server's socket */
    char *draft;      /* its name until the server is ready */
} server;

static _Noreturn void end(int status)
{
    /* The draft goes first, because the warm-up thread may be about to rename it. */
    if (server.path && unlink(server.draft) != 0)
        unlink(server.path);
    /* Drivers' exit handlers race with the threads that are still inside them. */
    _exit(status);
}

static void serve_topic(int topic)
{
    model_warm_up(topic);
    topics_finish(topic);
}

static void serve_topics(bool may_wait)
{
    for (int topic; (topic = topics_take(may_wait)) >= 0;)
        serve_topic(topic);
}

static void publish(void)
{
    const struct device_set *const set = device_set_open();
    if (set->count == 0)
        complain("there is nothing to serve: %s", set->problem);
    else if (rename(server.draft, server.path) != 0)
        complain("cannot make the socket %s: %s", server.path, strerror(errno));
    else
        return;
    end(EXIT_FAILURE);
}

/* The server is its own client, so it builds, checks and measures just as a program would. */
static void *warm_up(void *unused)
{
    int recent[WARM_UP_TOPICS];
    const int count =
        server.expects_recent_topics ? model_recent_topics(recent, WARM_UP_TOPICS) : 0;
    for (int i = 0; i < count; i++)
        topics_expect(recent[i]);
    /* With nothing to warm up, starting the driver would only take a core from the program. */
    int first = -1;
    if (!server.path && count == 0 && settings_get()->mode == SHUNTBLAS_MODE_AUTO) {
        first = topics_take(true);
        server.start = clock_now();
    }
    device_set_open_in_server(server.own_socket, server.start);
    if (first >= 0)
        serve_topic(first);
    serve_topics(false);
    if (server.path)
        publish();
    serve_topics(true);
    return unused;
}

static void start_warming_up(void)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);

    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) == 0) {
        server.own_socket = sockets[0];
        if (server_add_own_client(sockets[1]) &&
            thread_start(warm_up, NULL, "shuntblas-warm", NULL) == 0)
            return;
    }
    complain("cannot start the server's threads");
    end(EXIT_FAILURE);
}

/* The process comes with all signals blocked, and with those ignored that the program ignores. */
static _Noreturn void serve_privately(pid_t owner)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    exclusive_set_rule(EXCLUSIVE_NEVER);
    server.expects_recent_topics = owner != 0;
    start_warming_up();
    server_run_private(INHERITED_LISTENER, owner);
    end(EXIT_SUCCESS);
}

/* A socket that nothing listens on is left from a server that was killed. */
static void require_free(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return;
    if (!S_ISSOCK(status.st_mode))
        quit(EXIT_FAILURE, "%s exists and is not a socket", path);
    if (socket_connect(path) >= 0 || errno != ECONNREFUSED)
        quit(EXIT_FAILURE, "%s is in use by another server", path);
    unlink(path);
}

static _Noreturn void serve_at(const char *given)
{
    /* A leading "@" would name an abstract socket. */
    char *const path = allocated(text_format("%s%s", given[0] == '@' ? "./" : "", given));
    server.draft = allocated(text_format("%s~", path));
    require_free(path);
    require_free(server.draft);
    sigset_t stopping;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGTERM);
    sigaddset(&stopping, SIGINT);
    sigaddset(&stopping, SIGHUP);
    sigprocmask(SIG_BLOCK, &stopping, NULL);
    signal(SIGCHLD, SIG_DFL);
    const int stop = signalfd(-1, &stopping, SFD_CLOEXEC);
    const mode_t mask = umask(S_IRWXG | S_IRWXO);
    const int listener = stop < 0 ? -1 : socket_listen(server.draft);
    if (listener < 0)
        quit(EXIT_FAILURE, "cannot make the socket %s: %s", path, strerror(errno));
    umask(mask);
    server.path = path;
    server.expects_recent_topics = true;
    start_warming_up();
    server_run_until(listener, stop);
    end(EXIT_SUCCESS);
}

static int serve(const struct invocation *invocation)
{
    const char *const path = invocation->values[OPTION_SOCKET];
    server.start = clock_now();
    if (path && *path)
        serve_at(path);
    int listens = 0;
    socklen_t size = sizeof listens;
    getsockopt(INHERITED_LISTENER, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size);
    if (!invocation->values[OPTION_PRIVATE] || !listens)
        quit(EXIT_USAGE, "--socket PATH is missing; see 'shuntblas serve --help'");
    serve_privately((pid_t)option_integer(invocation, OPTION_PRIVATE, 0, INT_MAX, 0));
}

const struct command serve_command = {
    .name = "serve",
    .summary = "Keep a server warm for the programs that have SHUNTBLAS_SERVER",
    .options = options,
    .run = serve};
