/* What the library and its server hold on to: memory, descriptors, threads and the processor. */
#include "injection.h"
#include "scenario.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <malloc.h>
#include <unistd.h>

enum {
    SETTLING_CALLS = 500,
    HEAP_SLACK_BYTES = 256 << 10, /* less than one allocation in every other call would take */
    RESIDENT_SLACK_KIB = 8 << 10,
    LONGEST_IDLE_SECONDS = 30
};

typedef struct {
    long heap_bytes, resident_kib, descriptors, threads;
    uint64_t device_bytes, pinned_bytes;
} resources;

/* Of the program and its server together, but for the heap, which is the program's. */
static resources measure_resources(void)
{
    const pid_t server = the_server();
    resources held = {
        .descriptors = process_entries(getpid(), "fd") + process_entries(server, "fd"),
        .threads = process_entries(getpid(), "task") + process_entries(server, "task"),
        .device_bytes = read_counter(SHUNTBLAS_DEVICE_MEMORY),
        .pinned_bytes = read_counter(SHUNTBLAS_PINNED_MEMORY)};

    /* A sanitizer has a heap of its own, and keeps freed memory resident on purpose. */
    void *sanitizer_heap = dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");
    held.heap_bytes =
        (long)(sanitizer_heap ? ((size_t(*)(void))sanitizer_heap)() : mallinfo2().uordblks);
    held.resident_kib =
        sanitizer_heap ? 0 : process_status(getpid(), "VmRSS:") + process_status(server, "VmRSS:");
    return held;
}

static bool grew_at_most(long growth, long allowed, const char *what)
{
    return growth <= allowed || complain("%s grew by %ld", what, growth);
}

/* Argument: the number of calls. With beta = 0 each one leaves the same result. */
static bool no_growth(void)
{
    blas_case test = square_case("dgemm", 8);
    test.beta = 0;
    blas_problem problem = problem_make(&test);
    for (int i = 0; i < SETTLING_CALLS; i++)
        problem_call(&problem);

    blas_arguments arguments;
    arguments_of(&problem, &arguments);
    const any_function dgemm = find_function("cblas_dgemm");
    const long calls = number_argument(0);
    const call_counts counts = count_calls();
    const resources before = measure_resources();
    for (long i = 0; i < calls; i++)
        invoke(dgemm, &arguments);
    const resources after = measure_resources();

    const bool right = oracle_check(&problem);
    problem_free(&problem);
    return right && calls_since(counts, (call_counts){.device = (uint64_t)calls}) &&
           grew_at_most(after.heap_bytes - before.heap_bytes, HEAP_SLACK_BYTES, "the heap") &&
           grew_at_most(after.resident_kib - before.resident_kib, RESIDENT_SLACK_KIB, "VmRSS") &&
           grew_at_most(after.descriptors - before.descriptors, 0, "the set of open files") &&
           grew_at_most(after.threads - before.threads, 0, "the number of threads") &&
           grew_at_most((long)(after.device_bytes - before.device_bytes), 0, "device memory") &&
           grew_at_most((long)(after.pinned_bytes - before.pinned_bytes), 0, "pinned memory");
}

static bool idle_for_a_second(pid_t server)
{
    const double before = process_cpu_seconds(getpid()) + process_cpu_seconds(server);
    sleep(1);
    const double used = process_cpu_seconds(getpid()) + process_cpu_seconds(server) - before;
    return used < 0.01 || complain("an idle second took %.3f s of processor time", used);
}

/* Under the layer, which sees the server's buffers. */
static bool idle(void)
{
    if (!right_on_device())
        return false;
    if (layer_count().bytes == 0)
        return complain("no buffer is kept for the next call");
    for (long seconds = 0; layer_count().bytes > 0; seconds++) {
        if (seconds == LONGEST_IDLE_SECONDS)
            return complain("device memory is not given back");
        sleep(1);
    }
    return idle_for_a_second(the_server()) &&
           (read_counter(SHUNTBLAS_DEVICE_MEMORY) == 0 ||
            complain("the counter still has memory")) &&
           (other_threads() == 0 || complain("the library still has threads")) && right_on_device();
}

/* Argument: SHUNTBLAS_MEMORY in bytes. Each case has operands of over ten times that. */
static bool within_budget(void)
{
    static const char *const routines[] = {"dgemm", "dsymm", "dsyr2k", "dtrmm", "dtrsm"};
    const long budget = number_argument(0);
    long order = 1;
    while (order * order * 3 / 2 * (long)sizeof(double) < 10 * budget)
        order++;
    for (size_t i = 0; i < sizeof routines / sizeof *routines; i++) {
        const blas_case test = square_case(routines[i], order);
        if (!oracle_run_on_device(&test))
            return false;
    }
    const uint64_t peak = read_counter(SHUNTBLAS_DEVICE_MEMORY_PEAK);
    return (peak > 0 && peak <= (uint64_t)budget) || complain("the peak was %" PRIu64, peak);
}

const scenario memory_scenarios[] = {
    {"no-growth", no_growth}, {"idle", idle}, {"within-budget", within_budget}, {0}};
