/* The limits that cgroups, the environment and the affinity mask set. */
#include "base/node.h"
#include "base/cgroup.h"
#include "base/files.h"
#include "base/text.h"
#include "unit.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

/* `files` holds pairs of a path and its text, and ends with NULL. */
static void assert_limits(const char *const *files, int64_t cores, int64_t memory_bytes)
{
    char root[] = "cgroup-XXXXXX";
    assert_non_null(mkdtemp(root));
    for (; *files; files += 2) {
        char *const path = text_format("%s/%s", root, files[0]);
        assert_true(file_replace(path, files[1], strlen(files[1]), false));
        free(path);
    }
    const int64_t found[] = {cgroup_cores(root), cgroup_memory_bytes(root)};
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    assert_int_equal(found[0], cores);
    assert_int_equal(found[1], memory_bytes);
}

UNIT_TEST(the_tightest_group_of_version_2_counts)
{
    assert_limits((const char *[]){"proc/self/cgroup", "0::/job/step\n",                //
                                   "sys/fs/cgroup/job/step/cpu.max", "max 100000\n",    //
                                   "sys/fs/cgroup/job/cpu.max", "250000 100000\n",      //
                                   "sys/fs/cgroup/job/step/memory.max", "5000000000\n", //
                                   "sys/fs/cgroup/job/memory.max", "max\n", NULL},
                  3, 5000000000);
}

UNIT_TEST(version_1_counts_also_in_a_container)
{
    assert_limits((const char *[]){"proc/self/cgroup",
                                   "5:cpuset:/x\n4:cpuacct,cpu:/a\n3:memory:/docker/b\n0::/\n", //
                                   "sys/fs/cgroup/cpu/x/cpu.cfs_quota_us", "1\n",               //
                                   "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n",                //
                                   "sys/fs/cgroup/cpu/a/cpu.cfs_quota_us", "200000\n",          //
                                   "sys/fs/cgroup/cpu/a/cpu.cfs_period_us", "50000\n",          //
                                   "sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n", NULL},
                  4, 4096);
    assert_limits((const char *[]){NULL}, INT64_MAX, INT64_MAX);
}

UNIT_TEST(a_blas_variable_overrides_that_of_openmp)
{
    clear_environment();
    assert_int_equal(node_thread_limit(), INT_MAX);
    setenv("OMP_NUM_THREADS", "3,2", true);
    setenv("OPENBLAS_NUM_THREADS", "0", true);
    assert_int_equal(node_thread_limit(), 3);
    setenv("MKL_NUM_THREADS", "8", true);
    assert_int_equal(node_thread_limit(), 8);
    setenv("OMP_THREAD_LIMIT", "5", true);
    assert_int_equal(node_thread_limit(), 5);
}

UNIT_TEST(slurm_tells_how_many_gpus_the_ranks_have)
{
    clear_environment();
    setenv("SLURM_LOCALID", "1", true);
    setenv("SLURM_STEP_TASKS_PER_NODE", "4(x2)", true);
    assert_int_equal(node_local_rank().gpus, 0);
    setenv("SLURM_GPUS_ON_NODE", "2", true);
    assert_int_equal(node_local_rank().gpus, 2);
    setenv("SLURM_GPUS_PER_TASK", "1", true);
    assert_int_equal(node_local_rank().gpus, 4);
}

UNIT_TEST(only_the_binding_of_openmp_is_undone)
{
    clear_environment();
    cpu_set_t given, one, found;
    node_cpu_set(&given);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    node_cpu_set(&found);
    assert_true(CPU_EQUAL(&found, &one));
    setenv("OMP_PROC_BIND", "true", true);
    node_cpu_set(&found);
    assert_true(CPU_EQUAL(&found, &given));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tightest_group_of_version_2_counts),
                                       cmocka_unit_test(version_1_counts_also_in_a_container),
                                       cmocka_unit_test(a_blas_variable_overrides_that_of_openmp),
                                       cmocka_unit_test(slurm_tells_how_many_gpus_the_ranks_have),
                                       cmocka_unit_test(only_the_binding_of_openmp_is_undone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
