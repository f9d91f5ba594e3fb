/* The end of the program, or of its hold on the library, at awkward moments. */
#include "scenario.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Argument: milliseconds from the server's start to the exit. This thread never calls BLAS. */
static bool exit_during_start(void)
{
    keep_calling();
    await_server();
    usleep((useconds_t)number_argument(0) * 1000);
    return true;
}

static bool exit_during_call(void)
{
    keep_calling();
    await_device_call();
    return true;
}

static void *call_and_exit(void *unused)
{
    (void)unused;
    exit(right_on_device() && exit_during_call() ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool exit_from_thread(void)
{
    pthread_join(start_thread(call_and_exit, NULL), NULL);
    return false;
}

static void call_in_handler(void)
{
    if (!right_anywhere())
        _exit(EXIT_FAILURE);
}

/* One handler runs before any that the first call has registered, and one after them. */
static bool handlers_around_use(void)
{
    return atexit(call_in_handler) == 0 && right_on_device() && atexit(call_in_handler) == 0;
}

static bool first_use_in_handler(void)
{
    return atexit(call_in_handler) == 0;
}

static pthread_t worker;
static atomic_bool worker_must_stop;

static void *work_until_stopped(void *unused)
{
    while (!worker_must_stop)
        call_in_handler();
    call_in_handler();
    return unused;
}

static void stop_worker(void)
{
    worker_must_stop = true;
    pthread_join(worker, NULL);
}

/* As the destructor of a static thread pool does. */
static bool handler_joins_caller(void)
{
    atexit(stop_worker);
    worker = start_thread(work_until_stopped, NULL);
    await_device_call();
    return true;
}

static void *call_through_handle(void *right)
{
    void *library = dlopen(text_argument(0), RTLD_NOW);
    require(library != NULL, text_argument(0));
    uint64_t (*counter)(shuntblas_counter) =
        (uint64_t(*)(shuntblas_counter))dlsym(library, "shuntblas_read_counter");
    const uint64_t before = counter(SHUNTBLAS_DEVICE_CALLS);
    const blas_case test = usual_case();
    blas_problem problem = problem_make(&test);
    problem_call_function(&problem, (any_function)dlsym(library, "cblas_dgemm"));
    *(bool *)right = oracle_check(&problem) && counter(SHUNTBLAS_DEVICE_CALLS) == before + 1;
    problem_free(&problem);
    dlclose(library);
    return NULL;
}

/* Argument: the library, which is not preloaded. Its threads outlive the handle. */
static bool open_and_close(void)
{
    bool right = true;
    for (int round = 0; right && round < 3; round++)
        pthread_join(start_thread(call_through_handle, &right), NULL);
    return right;
}

static void *call_last(void *unused)
{
    if (!right_on_device())
        _exit(EXIT_FAILURE);
    return unused;
}

/* The process then ends only when all of the library's threads have. */
static bool last_thread_exits(void)
{
    if (!right_on_device())
        return false;
    pthread_detach(start_thread(call_last, NULL));
    pthread_exit(NULL);
}

const scenario exit_scenarios[] = {{"pthread-exit", last_thread_exits},
                                   {"exit-during-start", exit_during_start},
                                   {"exit-during-call", exit_during_call},
                                   {"exit-from-thread", exit_from_thread},

                                   {"exit-handlers", handlers_around_use},
                                   {"first-use-in-exit-handler", first_use_in_handler},
                                   {"handler-joins-caller", handler_joins_caller},
                                   {"dlclose", open_and_close},
                                   {0}};
