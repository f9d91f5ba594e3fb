#include "base/node.h"

#include "base/arithmetic.h"
#include "base/cgroup.h"
#include "base/text.h"

#include <limits.h>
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

static int slurm_gpus_here(int ranks)
{
    const int64_t by_task = (int64_t)ranks * number_in("SLURM_GPUS_PER_TASK");
    return (int)clamp(larger(by_task, number_in("SLURM_GPUS_ON_NODE")), 0, MOST_RANKS);
}

struct local_rank node_local_rank(void)
{
    /* Slurm comes last: under mpirun, its variables describe the launcher's daemons. */
    const struct {
        int index, count;
    } claims[] = {
        {number_in("OMPI_COMM_WORLD_LOCAL_RANK"), number_in("OMPI_COMM_WORLD_LOCAL_SIZE")},
        {number_in("MPI_LOCALRANKID"), number_in("MPI_LOCALNRANKS")},
        {number_in("SLURM_LOCALID"), slurm_tasks_here()},
    };
    for (int i = 0; i < COUNT_OF(claims); i++) {
        const int count = (int)larger(claims[i].count, claims[i].index + 1);
        if (claims[i].index >= 0)
            return (struct local_rank){claims[i].index, count, slurm_gpus_here(count)};
    }
    return (struct local_rank){0, 1, 0};
}

static cpu_set_t cores_at_load;

/* libgomp binds the main thread in its own constructor, and the system keeps no record of the mask
   before that. The libraries are linked with -z initfirst so that this runs earlier. */
__attribute__((constructor)) static void remember_cores(void)
{
    sched_getaffinity(0, sizeof cores_at_load, &cores_at_load);
}

static bool openmp_binds_threads(void)
{
    const char *const policy = secure_getenv("OMP_PROC_BIND");
    if (policy)
        return !text_equals(policy, "false");
    return secure_getenv("OMP_PLACES") || secure_getenv("GOMP_CPU_AFFINITY") ||
           secure_getenv("KMP_AFFINITY");
}

/* Without OpenMP's binding, a narrower mask is the wish of the program or of `taskset -p`, and both
   set the main thread's. */
void node_cpu_set(cpu_set_t *cores)
{
    CPU_ZERO(cores);
    if (sched_getaffinity(getpid(), sizeof *cores, cores) != 0)
        for (size_t core = 0; core < (size_t)sysconf(_SC_NPROCESSORS_ONLN); core++)
            CPU_SET(core, cores);
    if (openmp_binds_threads())
        CPU_OR(cores, cores, &cores_at_load);
}

int node_cores(void)
{
    cpu_set_t cores;
    node_cpu_set(&cores);
    const int64_t of_all_ranks = smaller(sysconf(_SC_NPROCESSORS_ONLN), cgroup_cores(""));
    return (int)larger(smaller(CPU_COUNT(&cores), of_all_ranks / node_local_rank().count), 1);
}

/* OMP_NUM_THREADS may be a list, whose first item is for the outermost level. */
static int64_t threads_in(const char *variable)
{
    const char *const text = secure_getenv(variable);
    const int64_t threads = text ? strtol(text, NULL, 10) : 0;
    return threads > 0 ? smaller(threads, INT_MAX) : INT_MAX;
}

/* As in the libraries themselves, a BLAS's own variable overrides OMP_NUM_THREADS. */
int node_thread_limit(void)
{
    static const char *const variables[] = {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS",
                                            "MKL_NUM_THREADS", "BLIS_NUM_THREADS"};
    int64_t limit = INT_MAX;
    for (int i = 0; i < COUNT_OF(variables); i++)
        limit = smaller(limit, threads_in(variables[i]));
    if (limit == INT_MAX)
        limit = threads_in("OMP_NUM_THREADS");
    return (int)smaller(limit, threads_in("OMP_THREAD_LIMIT"));
}

int64_t node_memory_bytes(void)
{
    return smaller(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), cgroup_memory_bytes(""));
}
