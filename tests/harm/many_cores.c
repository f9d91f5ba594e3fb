/* When preloaded, makes the machine seem to have six cores, so that copy threads start on any. */
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CORES = 6 };

/* Sanitizers call sysconf before they or dlsym work, so the original is reached by its other name.
 */
long real_sysconf(int name) __asm__("__sysconf");

__attribute__((no_sanitize("address", "thread"))) long sysconf(int name)
{
    return name == _SC_NPROCESSORS_ONLN ? CORES : real_sysconf(name);
}

/* The real cores stay in the set, since the system refuses one that has none of them. */
__attribute__((no_sanitize("address", "thread"))) int
sched_getaffinity(pid_t pid, size_t cpusetsize, cpu_set_t *cpuset)
{
    CPU_ZERO_S(cpusetsize, cpuset);
    if (syscall(SYS_sched_getaffinity, pid, cpusetsize, cpuset) < 0)
        return -1;
    for (size_t core = 0; CPU_COUNT_S(cpusetsize, cpuset) < CORES; core++)
        CPU_SET_S(core, cpusetsize, cpuset);
    return 0;
}
