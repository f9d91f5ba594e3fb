#include "tool/tune/worker.h"

#include "device/connection.h"
#include "tool/command.h"
#include "tool/machine.h"
#include "tool/tune/measure.h"
#include "tool/tune/progress.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REDRAW_MS = 200, MOST_MS_TO_DIE = 3000 };

static _Noreturn void serve(int socket)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    struct device *const device = machine_require_device();
    /* Candidates are expected to fail, so there are no warnings; the debug log says how. */
    device_use_profile(device, device_profile(device));
    send(socket, device_traits(device), sizeof(struct traits), MSG_NOSIGNAL);
    struct trial trial;
    while (TEMP_FAILURE_RETRY(recv(socket, &trial, sizeof trial, 0)) == sizeof trial) {
        const struct result result = measure_trial(device, &trial);
        send(socket, &result, sizeof result, MSG_NOSIGNAL);
    }
    _exit(EXIT_SUCCESS);
}

static enum ending receive(const struct worker *worker, void *message, size_t size,
                           double patience_seconds)
{
    /* Counting polls leaves out any time for which the whole job was suspended. */
    for (int polls = 0; polls * REDRAW_MS < patience_seconds * 1000; polls++) {
        progress_draw();
        if (poll(&(struct pollfd){worker->socket, POLLIN, 0}, 1, REDRAW_MS) > 0)
            return recv(worker->socket, message, size, 0) == (ssize_t)size ? ENDED_WELL
                                                                           : ENDED_IN_CRASH;
    }
    return ENDED_LATE;
}

/* Returns its wait status. One that is stuck inside a driver is left behind. */
static int end_process(struct worker *worker)
{
    int status = -1;
    kill(worker->process, SIGKILL);
    for (int i = 0; i < MOST_MS_TO_DIE && waitpid(worker->process, &status, WNOHANG) == 0; i++)
        nanosleep(&(struct timespec){0, MILLISECOND}, NULL);
    close(worker->socket);
    worker->process = 0;
    return status;
}

void worker_start(struct worker *worker)
{
    int sockets[2];
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */
    fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0 ||
        (worker->process = fork()) < 0)
        quit(EXIT_FAILURE, "cannot start a process: %s", strerror(errno));
    close(sockets[worker->process == 0 ? 0 : 1]);
    if (worker->process == 0)
        serve(sockets[1]);
    worker->socket = sockets[0];
    const enum ending ending =
        receive(worker, &worker->traits, sizeof worker->traits, to_seconds(SET_UP_PATIENCE));
    if (ending == ENDED_WELL)
        return;
    progress_clear();
    if (WIFEXITED(end_process(worker))) /* so it has said why */
        exit(EXIT_FAILURE);
    quit(EXIT_FAILURE, "the OpenCL driver %s while starting",
         ending == ENDED_LATE ? "hung" : "crashed");
}

struct result worker_run(struct worker *worker, const struct trial *trial, double patience_seconds)
{
    if (!worker->process)
        worker_start(worker);
    send(worker->socket, trial, sizeof *trial, MSG_NOSIGNAL);
    struct result result;
    const enum ending ending = receive(worker, &result, sizeof result, patience_seconds);
    if (ending != ENDED_WELL)
        result = (struct result){.ending = ending};
    if (result.ending != ENDED_WELL)
        worker_stop(worker);
    return result;
}

void worker_stop(struct worker *worker)
{
    if (worker->process)
        end_process(worker);
}
