/* This process's share of the machine. */
#ifndef SHUNTBLAS_BASE_NODE_H
#define SHUNTBLAS_BASE_NODE_H

#include <sched.h>
#include <stdint.h>

struct local_rank {
    int index, count;
    int gpus; /* how many Slurm gave all those ranks, which may each see only their own; or 0 */
};

/* Its place among the ranks that Open MPI, MPICH or Slurm started here; 0 of 1 outside them. */
struct local_rank node_local_rank(void);

/* The cores that the process was given, even if OpenMP has since bound its threads to one each. */
void node_cpu_set(cpu_set_t *cores);

/* How many cores it may keep busy, given that set, its cgroup's quota and the other ranks. */
int node_cores(void);

/* The threads that the user's environment allows a BLAS, counting the caller; INT_MAX if it does
   not say. */
int node_thread_limit(void);

/* The host memory that all ranks together may use: the machine's, or their cgroup's limit. */
int64_t node_memory_bytes(void);

#endif
