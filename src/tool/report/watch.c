#include "tool/report/watch.h"

#include "tool/command.h"
#include "tool/report/outcome.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct totals_file {
    char *path;
    const struct totals *totals;
};

/* Makes the file that the library adds to, and names it in the environment. */
static struct totals_file share_totals(void)
{
    const char *const given = getenv("TMPDIR");
    /* The program may change its working directory, so the path must be absolute. */
    const char *const folder = given && given[0] == '/' ? given : P_tmpdir;
    char *const path = allocated(text_format("%s/shuntblas-report-XXXXXX", folder));
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        quit(EXIT_FAILURE, "cannot make a file for the report in %s: %s", folder, strerror(errno));
    /* On a full disk, a sparse file would kill the program at its first call. */
    const int error = posix_fallocate(descriptor, 0, sizeof(struct totals));
    const struct totals *const totals =
        mmap(NULL, sizeof *totals, PROT_READ, MAP_SHARED, descriptor, 0);
    if (error || totals == MAP_FAILED) {
        const char *const cause = strerror(error ? error : errno);
        unlink(path);
        quit(EXIT_FAILURE, "cannot make a file for the report in %s: %s", folder, cause);
    }
    close(descriptor);
    setenv(TOTALS_VARIABLE, path, true);
    return (struct totals_file){path, totals};
}

static sigset_t awaited_signals(void)
{
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&set, numbers[i]);
    return set;
}

static int wait_for(pid_t program, const sigset_t *awaited)
{
    int status = 0;
    while (waitpid(program, &status, WNOHANG) == 0) {
        siginfo_t received;
        const int number = sigwaitinfo(awaited, &received);
        /* A key at the terminal signals the whole process group, and so the program already. */
        const bool is_from_key =
            (number == SIGINT || number == SIGQUIT) && received.si_code == SI_KERNEL;
        if (number > 0 && number != SIGCHLD && !is_from_key && received.si_pid != program)
            kill(program, number);
    }
    return status;
}

static _Noreturn void end_like(int status)
{
    if (WIFEXITED(status))
        exit(WEXITSTATUS(status));
    /* A core file of this process would replace that of the program. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    sigset_t none;
    sigemptyset(&none);
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    sigprocmask(SIG_SETMASK, &none, NULL);
    exit(EXIT_FAILURE);
}

void watch_and_report(void)
{
    const struct totals_file file = share_totals();
    const sigset_t awaited = awaited_signals();
    sigset_t inherited_mask;
    sigprocmask(SIG_BLOCK, &awaited, &inherited_mask);
    /* Where SIGCHLD is ignored, the program's status would be lost. */
    const sighandler_t inherited_handler = signal(SIGCHLD, SIG_DFL);

    const nanoseconds start = clock_now();
    const pid_t program = fork();
    if (program == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that cannot be passed on */
        signal(SIGCHLD, inherited_handler);
        sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
        free(file.path);
        return;
    }
    const int error = errno;
    const int status = program > 0 ? wait_for(program, &awaited) : 0;
    const double wall_seconds = seconds_since(start);
    unlink(file.path);
    free(file.path);
    if (program < 0)
        quit(EXIT_FAILURE, "cannot start a process: %s", strerror(error));

    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    signal(SIGPIPE, SIG_IGN); /* A reader that has gone must not change the status. */
    if (file.totals->processes > 0 || (code != EXIT_CANNOT_RUN && code != EXIT_NOT_FOUND))
        outcome_print(stderr, file.totals, wall_seconds);
    end_like(status);
}
