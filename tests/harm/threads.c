/* Many callers at once, starting together so that they race for the first use. */
#include "scenario.h"

#include <dlfcn.h>
#include <stdatomic.h>

enum { MOST_CALLERS = 64, SMALL_STACK_BYTES = 128 << 10 };

static pthread_barrier_t starting_line;
static atomic_int callers_started, wrong_results;

/* Arguments of both scenarios: callers, and calls for each. */
static void make_calls(void *unused)
{
    static const char *const routines[] = {"dgemm", "sgemm", "dsyrk", "dtrsm"};
    (void)unused;
    const int caller = callers_started++;
    blas_case test = square_case(routines[caller % 4], 40 + caller);
    pthread_barrier_wait(&starting_line);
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
    typedef void (*parallel_region)(void (*body)(void *), void *data, unsigned team,
                                    unsigned flags);
    if (!dlopen("libgomp.so.1", RTLD_NOW | RTLD_GLOBAL))
        skip_scenario("libgomp is not installed");
    ((parallel_region)find_function("GOMP_parallel"))(make_calls, NULL, callers, 0);
}

static bool all_run_on_device(void (*run_team)(unsigned callers))
{
    const unsigned callers = (unsigned)number_argument(0);
    require(callers <= MOST_CALLERS, "a smaller team");
    const call_counts before = count_calls();
    pthread_barrier_init(&starting_line, NULL, callers);
    run_team(callers);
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

const scenario thread_scenarios[] = {{"small-stacks", small_stacks}, {"openmp", openmp}, {0}};
