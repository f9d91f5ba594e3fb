/* Many callers at once, starting together so that they race for the first use. */
#include "scenario.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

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

static size_t count_copy_threads(void)
{
    glob_t names;
    size_t count = 0;
    require(glob("/proc/self/task/*/comm", 0, NULL, &names) == 0, "/proc");
    for (size_t i = 0; i < names.gl_pathc; i++) {
        char name[32] = "";
        FILE *file = fopen(names.gl_pathv[i], "r");
        if (!file)
            continue;
        count += fgets(name, sizeof name, file) && strcmp(name, "shuntblas-copy\n") == 0;
        fclose(file);
    }
    globfree(&names);
    return count;
}

/* Argument: how many cores the program keeps to. One of them goes to the device's own thread. */
static bool follows_affinity(void)
{
    cpu_set_t mask;
    const int cores = (int)number_argument(0);
    sched_getaffinity(0, sizeof mask, &mask);
    for (size_t core = 0; CPU_COUNT(&mask) > cores; core++)
        CPU_CLR(core, &mask);
    require(sched_setaffinity(0, sizeof mask, &mask) == 0, "an affinity mask");
    return right_on_device() &&
           (count_copy_threads() < (size_t)cores || complain("there are too many copy threads"));
}

const scenario thread_scenarios[] = {
    {"small-stacks", small_stacks}, {"openmp", openmp}, {"affinity", follows_affinity}, {0}};
