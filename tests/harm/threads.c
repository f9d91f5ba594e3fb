/* Many callers at once, starting together so that they race for the first use. */
#include "scenario.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_CALLERS = 64, SMALL_STACK_BYTES = 128 << 10 };

static pthread_barrier_t start_barrier;
static atomic_int callers_started, wrong_results;

/* Arguments of both scenarios: callers, and calls for each. */
static void make_calls(void *unused)
{
    static const char *const routines[] = {"dgemm", "sgemm", "dsyrk", "dtrsm"};
    (void)unused;
    const int caller = callers_started++;
    blas_case test = square_case(routines[caller % 4], 40 + caller);
    pthread_barrier_wait(&start_barrier);
    for (long i = 0; i < number_argument(1); i++) {
        test.seed = (uint64_t)(i * MOST_CALLERS + caller);
        wrong_results += !oracle_run(&test);
    }
}

static void *caller_thread(void *unused)
{
    make_calls(unused);
    return NULL;
}

static void run_on_small_stacks(unsigned callers)
{
    pthread_t threads[MOST_CALLERS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK_BYTES);
    for (unsigned i = 0; i < callers; i++)
        require(pthread_create(&threads[i], &attributes, caller_thread, NULL) == 0, "a thread");
    for (unsigned i = 0; i < callers; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&attributes);
}

/* GCC turns `#pragma omp parallel` into this call; making it directly needs no compiler support. */
static void run_in_openmp_region(unsigned callers)
{
    typedef void (*parallel_region)(void (*body)(void *), void *data, unsigned threads,
                                    unsigned flags);
    if (!dlopen("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL))
        skip_scenario("libgomp is not installed");
    ((parallel_region)find_function("GOMP_parallel"))(make_calls, NULL, callers, 0);
}

static bool all_run_on_device(void (*run_callers)(unsigned callers))
{
    const unsigned callers = (unsigned)number_argument(0);
    require(callers <= MOST_CALLERS, "fewer callers");
    const call_counts before = count_calls();
    pthread_barrier_init(&start_barrier, NULL, callers);
    run_callers(callers);
    return wrong_results == 0 &&
           calls_since(before, (call_counts){.device = callers * (uint64_t)number_argument(1)});
}

static bool small_stacks(void)
{
    return all_run_on_device(run_on_small_stacks);
}

static bool openmp(void)
{
    return all_run_on_device(run_in_openmp_region);
}

/* Arguments: the least and the most. */
static bool has_copy_threads(void)
{
    const blas_case test = square_case("dgemm", 400);
    if (!right_on_device() || !oracle_run_on_device(&test))
        return false;
    const long count = other_threads();
    return (count >= number_argument(0) && count <= number_argument(1)) ||
           complain("there are %ld copy threads", count);
}

/* Counts the threads of a process that may run on just these cores, and the others. */
static void count_masks(pid_t process, const cpu_set_t *cores, int *same, int *other)
{
    char pattern[64];
    glob_t threads;
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*", process);
    require(glob(pattern, 0, NULL, &threads) == 0, "/proc");
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        const long thread = strtol(strrchr(threads.gl_pathv[i], '/') + 1, NULL, 10);
        cpu_set_t mask;
        CPU_ZERO(&mask);
        if (syscall(SYS_sched_getaffinity, thread, sizeof mask, &mask) > 0)
            ++*(CPU_EQUAL(&mask, cores) ? same : other);
    }
    globfree(&threads);
}

/* Binds the main thread to one core. Argument: 1 if that stands for OpenMP's binding, which our
   threads must not inherit, or 0 for the program's own wish, which they must keep to. */
static bool binds_main_thread(void)
{
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET((size_t)sched_getcpu(), &core);
    require(sched_setaffinity(0, sizeof core, &core) == 0, "an affinity mask");
    if (!right_on_device())
        return false;
    int bound = 0, unbound = 0;
    count_masks(getpid(), &core, &bound, &unbound);
    count_masks(the_server(), &core, &bound, &unbound);
    return (number_argument(0) ? bound == 1 : unbound == 0) ||
           complain("%d threads are bound and %d are not", bound, unbound);
}

const scenario thread_scenarios[] = {{"small-stacks", small_stacks},
                                     {"openmp", openmp},
                                     {"copy-threads", has_copy_threads},
                                     {"bind", binds_main_thread},
                                     {0}};
