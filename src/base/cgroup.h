/* The limits that control groups, of version 1 or 2, set on this process. Each function gives the
   tightest limit of the process's group and those above it, or INT64_MAX if there is none. `root`
   is the folder that holds proc and sys: "" for the running system. */
#ifndef SHUNTBLAS_BASE_CGROUP_H
#define SHUNTBLAS_BASE_CGROUP_H

#include <stdint.h>

/* The CPU quota, rounded up to whole cores. */
int64_t cgroup_cores(const char *root);

int64_t cgroup_memory_bytes(const char *root);

#endif
