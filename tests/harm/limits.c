/* Restrictions that a program has to put on itself, because no shell command can. */
#include "scenario.h"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

enum { UNUSED_USER = 61234 };

static void *do_nothing(void *unused)
{
    return unused;
}

static void allow_threads(long spare)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NPROC, &limit);
    limit.rlim_cur = (rlim_t)(process_status(getpid(), "Threads:") + spare);
    require(setrlimit(RLIMIT_NPROC, &limit) == 0, "a limit on threads");
}

/* Argument: how many more threads or processes may be started. The limit does not bind root. */
static bool few_threads(void)
{
    pthread_t thread;
    if (getuid() == 0 && setuid(UNUSED_USER) != 0)
        skip_scenario("there is no other user to become");
    allow_threads(0);
    if (pthread_create(&thread, NULL, do_nothing, NULL) == 0)
        skip_scenario("this system does not enforce RLIMIT_NPROC");
    allow_threads(number_argument(0));
    return right_off_device();
}

/* Argument: the library, since a privileged program ignores LD_PRELOAD. The caller sets gpu mode.
 */
static bool privileged(void)
{
    if (!getauxval(AT_SECURE))
        skip_scenario("set-id programs have no effect here");
    void *library = dlopen(text_argument(0), RTLD_NOW | RTLD_GLOBAL);
    require(library != NULL, text_argument(0));
    const blas_case test = usual_case();
    blas_problem problem = problem_make(&test);
    problem_call_function(&problem, (any_function)dlsym(library, "cblas_dgemm"));
    const bool right = oracle_check(&problem);
    problem_free(&problem);
    const shuntblas_mode mode = ((shuntblas_mode(*)(void))find_function("shuntblas_get_mode"))();
    return right && (mode == SHUNTBLAS_MODE_AUTO || complain("SHUNTBLAS_MODE was obeyed"));
}

const scenario limit_scenarios[] = {{"few-threads", few_threads}, {"privileged", privileged}, {0}};
