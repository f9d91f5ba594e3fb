/* This process's share of the machine. */
#ifndef SHUNTBLAS_BASE_NODE_H
#define SHUNTBLAS_BASE_NODE_H

struct local_rank {
    int index, count;
};

/* Its place among the ranks that Open MPI, MPICH or Slurm started here; 0 of 1 outside them. */
struct local_rank node_local_rank(void);

/* The cores it may keep busy, given its affinity mask, cgroup quota and fellow ranks. */
int node_cores(void);

#endif
