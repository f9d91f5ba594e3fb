#include "device/spawn.h"

#include "base/arithmetic.h"
#include "base/node.h"
#include "base/text.h"
#include "base/thread.h"
#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMMAND "shuntblas"
#define STACK_BYTES (64 * KIB)

/* The two new processes share our memory, and run on stacks that the sanitizers do not know. */
#define IN_CLONE __attribute__((no_sanitize("address", "thread"), no_stack_protector))

/* The C library's other name for clone. In a program that is built with ThreadSanitizer, the usual
   name leads to a wrapper that takes the call for a fork and wrecks the state that we share. */
int plain_clone(int (*body)(void *), void *stack, int flags, void *argument,
                ...) __asm__("__clone");

struct launch {
    char *const *arguments, *const *environment;
    int listener;
    cpu_set_t cores;
    char *stack;
    bool intermediate_stays;
    int error;
    atomic_int is_done;
};

/* The file that this code was loaded from, to be freed. The loader would have to be locked to tell,
   and knows only the path as it was given, which may be relative. */
static char *own_file(void)
{
    FILE *const maps = fopen("/proc/self/maps", "re");
    char *line = NULL;
    char *found = NULL;
    for (size_t size = 0; maps && !found && getline(&line, &size, maps) > 0;) {
        char *rest;
        const uintptr_t begin = strtoull(line, &rest, 16);
        const uintptr_t address = (uintptr_t)own_file;
        if (begin <= address && address < strtoull(rest + 1, NULL, 16) && strchr(line, '/'))
            found = strndup(strchr(line, '/'), strcspn(strchr(line, '/'), "\n"));
    }
    free(line);
    if (maps)
        fclose(maps);
    return found;
}

/* The command lies at a fixed place relative to the library, so that an installed tree can be
   moved. */
static char *command_path(void)
{
    char *const folder = own_file();
    if (!folder)
        return NULL;
    char *const slash = strrchr(folder, '/');
    *slash = '\0';
    const char *const last = strrchr(folder, '/');
    const char *const way = strcmp(slash + 1, COMMAND) == 0       ? "."
                            : last && strcmp(last, "/.libs") == 0 ? ".." /* the build tree */
                                                                  : LIBDIR_TO_BINDIR;
    char *const path = text_format("%s/%s/" COMMAND, folder, way);
    free(folder);
    return path;
}

/* Drivers and layers need the environment, but not what was preloaded for the program. The
   environment of a set-uid program is not to be trusted at all. */
static char **server_environment(void)
{
    size_t count = 0;
    while (environ && environ[count] && !getauxval(AT_SECURE))
        count++;
    char **const kept = calloc(count + 1, sizeof *kept);
    for (size_t i = 0, at = 0; kept && i < count; i++)
        if (strncmp(environ[i], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0)
            kept[at++] = environ[i];
    return kept;
}

IN_CLONE static int run_server(void *argument)
{
    struct launch *const launch = argument;
    syscall(SYS_execve, launch->arguments[0], launch->arguments, launch->environment);
    launch->error = errno;
    return EXIT_FAILURE;
}

/* A process with no exit signal is invisible to wait() and SIGCHLD, but only until it runs exec. So
   it starts the server and exits, and process 1 adopts that. Where the program itself would adopt
   the orphan, it stays. It shares the caller's errno, and so then makes no call that can fail. */
IN_CLONE static int run_intermediate(void *argument)
{
    static const uint64_t default_action[4] = {0};
    struct launch *const launch = argument;
    const bool stays = launch->intermediate_stays;
    syscall(SYS_setsid);
    syscall(SYS_sched_setaffinity, 0, sizeof launch->cores, &launch->cores);
    syscall(SYS_rt_sigaction, SIGCHLD, default_action, NULL, sizeof(uint64_t));
    syscall(SYS_dup3, launch->listener, INHERITED_LISTENER, 0);
    syscall(SYS_fcntl, INHERITED_LISTENER, F_SETFD, 0);
    closefrom(INHERITED_LISTENER + 1);
    for (int stream = 0; stream < INHERITED_LISTENER; stream++) {
        syscall(SYS_close, stream);
        syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR);
    }
    const pid_t server =
        plain_clone(run_server, launch->stack, CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
    if (server < 0)
        launch->error = errno;
    if (stays) {
        syscall(SYS_close, INHERITED_LISTENER);
        launch->is_done = true;
        syscall(SYS_futex, &launch->is_done, FUTEX_WAKE_PRIVATE, 1);
    }
    if (stays && server > 0)
        syscall(SYS_wait4, server, NULL, 0, NULL);
    return EXIT_SUCCESS;
}

/* Returns 0 or an error number. */
static int start(struct launch *launch)
{
    char *const stacks = mmap(NULL, 2 * STACK_BYTES, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stacks == MAP_FAILED)
        return errno;
    int is_subreaper = 0;
    prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper);
    const bool stays = launch->intermediate_stays = is_subreaper || getpid() == 1;
    launch->stack = stacks + STACK_BYTES;
    node_cpu_set(&launch->cores);

    /* The program's handlers must not run in processes that share its memory. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t intermediate = plain_clone(run_intermediate, stacks + 2 * STACK_BYTES,
                                           stays ? CLONE_VM : CLONE_VM | CLONE_VFORK, launch);
    if (intermediate < 0)
        launch->error = errno;
    else if (!stays)
        waitpid(intermediate, NULL, (int)__WCLONE);
    while (intermediate > 0 && stays && !launch->is_done)
        syscall(SYS_futex, &launch->is_done, FUTEX_WAIT_PRIVATE, false, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (intermediate < 0 || !stays)
        munmap(stacks, 2 * STACK_BYTES);
    return launch->error;
}

const char *spawn_server(int listener, bool is_owned)
{
    static char problem[512];
    char option[48];
    snprintf(option, sizeof option, "--private=%d", is_owned ? getpid() : 0);
    char *const path = command_path();
    char **const environment = server_environment();
    struct launch launch = {.arguments = (char *[]){path, "serve", option, NULL},
                            .environment = environment,
                            .listener = listener};
    const int error = !path ? ENOENT : !environment ? ENOMEM : start(&launch);
    if (error)
        snprintf(problem, sizeof problem, "the server, %s, cannot be started: %s",
                 path ? path : COMMAND, strerror(error));
    free(environment);
    free(path);
    return error ? problem : NULL;
}
