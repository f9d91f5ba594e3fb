#include "base/node.h"

#include "base/arithmetic.h"
#include "base/files.h"
#include "base/text.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_RANKS = 65536 };

static int number_in(const char *variable)
{
    const char *const text = secure_getenv(variable);
    int64_t number;
    return text && text_to_integer(text, 0, MOST_RANKS, &number) ? (int)number : -1;
}

/* Slurm lists the tasks of every node, with runs shortened: "4(x2),3". */
static int slurm_tasks_here(void)
{
    const char *list = secure_getenv("SLURM_STEP_TASKS_PER_NODE");
    for (int64_t node = larger(number_in("SLURM_NODEID"), 0); list;) {
        char *rest;
        const int64_t tasks = strtol(list, &rest, 10);
        const int64_t nodes = strncmp(rest, "(x", 2) == 0 ? strtol(rest + 2, &rest, 10) : 1;
        if (node < nodes)
            return (int)clamp(tasks, 0, MOST_RANKS);
        node -= larger(nodes, 0);
        list = strchr(rest, ',');
        list = list ? list + 1 : NULL;
    }
    return -1;
}

struct local_rank node_local_rank(void)
{
    /* Slurm comes last: under mpirun, its variables describe the launcher's daemons. */
    const struct local_rank claims[] = {
        {number_in("OMPI_COMM_WORLD_LOCAL_RANK"), number_in("OMPI_COMM_WORLD_LOCAL_SIZE")},
        {number_in("MPI_LOCALRANKID"), number_in("MPI_LOCALNRANKS")},
        {number_in("SLURM_LOCALID"), slurm_tasks_here()},
    };
    for (int i = 0; i < COUNT_OF(claims); i++)
        if (claims[i].index >= 0)
            return (struct local_rank){claims[i].index,
                                       (int)larger(claims[i].count, claims[i].index + 1)};
    return (struct local_rank){0, 1};
}

/* The tightest CPU quota of our cgroup (version 2) and those above it, in cores. */
static int64_t quota_cores(void)
{
    int64_t cores = INT_MAX;
    char *const groups = file_read("/proc/self/cgroup", 64 * KIB, NULL);
    char *group = groups ? strstr(groups, "0::/") : NULL;
    if (group) {
        group += strlen("0::");
        group[strcspn(group, "\n")] = '\0';
    }
    while (group) {
        char *const path = text_format("/sys/fs/cgroup%s/cpu.max", group);
        char *const limit = path ? file_read(path, KIB, NULL) : NULL;
        char *rest = NULL;
        const int64_t quota = limit ? strtol(limit, &rest, 10) : 0;
        if (quota > 0)
            cores = smaller(cores, divide_up(quota, larger(strtol(rest, NULL, 10), 1)));
        free(limit);
        free(path);
        char *const last_slash = strrchr(group, '/');
        if (!last_slash)
            break;
        *last_slash = '\0';
    }
    free(groups);
    return cores;
}

int node_cores(void)
{
    const int64_t online = sysconf(_SC_NPROCESSORS_ONLN);
    cpu_set_t mask;
    const int64_t allowed = sched_getaffinity(0, sizeof mask, &mask) ? online : CPU_COUNT(&mask);
    const int64_t per_rank = smaller(online, quota_cores()) / node_local_rank().count;
    return (int)larger(smaller(allowed, per_rank), 1);
}
