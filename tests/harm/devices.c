/* One device that is unreliable, short of memory or inexact. These run under the layer. */
#include "injection.h"
#include "scenario.h"

#include <float.h>
#include <math.h>
#include <unistd.h>

enum { PATIENCE_CALLS = 10, SETTLING_MICROSECONDS = 100000 };

static bool rescued_once(void)
{
    const call_counts before = count_calls();
    return right_anywhere() && calls_since(before, (call_counts){.rescued = 1});
}

static bool is_kept_after_lapses(void)
{
    bool right = right_on_device();
    for (int i = 0; right && i < PATIENCE_CALLS; i++) {
        layer_set("late=1");
        right = rescued_once() && right_on_device();
    }
    return right && (layer_count().servers == 1 || complain("the server was replaced"));
}

static bool is_dropped_if_it_keeps_failing(void)
{
    bool right = right_on_device();
    layer_set("late=1,lasting");
    for (int i = 0; right && i < PATIENCE_CALLS; i++)
        right = right_off_device();
    layer_clear();
    const call_counts before = count_calls();
    return right && right_anywhere() && calls_since(before, (call_counts){.cpu = 1}) &&
           (layer_count().calls == 0 || complain("the device is still in use"));
}

/* The server that hung must be gone, and not just replaced. */
static bool hung_server_is_replaced(void)
{
    if (!right_on_device())
        return false;
    layer_set("block=1,call=clEnqueueNDRangeKernel");
    return rescued_once() && servers_end() && right_on_device();
}

/* Another job fills the device for a moment. */
static bool recovers_from_shortage(void)
{
    const blas_case small = square_case("dgemm", 300), large = square_case("dgemm", 600);
    if (!right_on_device())
        return false;
    layer_set("fail=1,shortage,call=clCreateBuffer");
    if (!oracle_run(&small) || (layer_count().faults == 0 && !complain("no allocation failed")))
        return false;
    return oracle_run_on_device(&large) &&
           (layer_count().bytes >= large.n * large.n * (long)sizeof(double) ||
            complain("a later call still keeps to %ld bytes", layer_count().bytes));
}

/* Arguments: routine and order. TEST_LAYER leaves less room than the operands take. */
static bool works_in_less_memory(void)
{
    const blas_case test = square_case(text_argument(0), number_argument(1));
    const bool first = oracle_run_on_device(&test);
    return first && oracle_run_on_device(&test);
}

static bool memory_runs_out(void)
{
    const blas_case test = square_case("dgemm", 300);
    if (!right_on_device())
        return false;
    layer_set("memory=1");
    const call_counts before = count_calls();
    return oracle_run(&test) && calls_since(before, (call_counts){.rescued = 1});
}

/* Argument: bytes. Covers all clients of the server so far. */
static bool peak_is_within(void)
{
    const long peak = layer_count().peak_bytes;
    return (peak > 0 && peak <= number_argument(0)) || complain("the peak was %ld", peak);
}

/* Argument: SHUNTBLAS_MEMORY in bytes. */
static bool driver_sees_the_budget(void)
{
    const blas_case test = square_case("dgemm", 700);
    return oracle_run_on_device(&test) && peak_is_within() &&
           (layer_count().bytes == (long)read_counter(SHUNTBLAS_DEVICE_MEMORY) ||
            complain("the counter misses some of the %ld bytes", layer_count().bytes));
}

static bool has_no_context(void)
{
    const layer_counts counts = layer_count();
    return (counts.servers > 0 && counts.objects == 0) ||
           complain("%ld servers have %ld objects", counts.servers, counts.objects);
}

static bool card_is_left_alone(void)
{
    return right_off_device() && has_no_context();
}

/* Under `shuntblas run`, whose server looks at the card at once, as its loading of CUDA shows. */
static bool card_is_taken_on_need(void)
{
    await_server();
    while (!process_maps(the_server(), "libcuda") && layer_count().objects == 0)
        usleep(1000);
    usleep(SETTLING_MICROSECONDS);
    return has_no_context() && right_on_device();
}

static bool no_objects_pile_up(void)
{
    bool right = right_on_device();
    const long objects = layer_count().objects;
    for (int i = 0; right && i < 50; i++)
        right = right_on_device();
    return right && (layer_count().objects == objects || complain("the number of objects changed"));
}

/* Powers of two keep small integers exact, as subnormals too. */
static bool scaled_product_is_right(int a_exponent, int b_exponent)
{
    blas_case test = square_case("sgemm", 70);
    test.beta = 0;
    blas_problem problem = problem_make(&test);
    storage_scale(&problem.a, ldexp(1, a_exponent));
    storage_scale(&problem.b, ldexp(1, b_exponent));
    problem_call(&problem);
    const bool right = oracle_check(&problem);
    problem_free(&problem);
    return right || complain("with factors of 2^%d and 2^%d", a_exponent, b_exponent);
}

static bool flushing_spoils_nothing(void)
{
    const int subnormal = FLT_MIN_EXP - 10;
    const blas_case solve = square_case("strsm", 70);
    const call_counts before = count_calls();
    return scaled_product_is_right(0, 0) && scaled_product_is_right(-20, -20) &&
           calls_since(before, (call_counts){.device = 2}) &&
           scaled_product_is_right(subnormal, 40) && scaled_product_is_right(40, subnormal) &&
           scaled_product_is_right(subnormal / 2, subnormal / 2) && oracle_run(&solve) &&
           scaled_product_is_right(0, 0) &&
           (count_calls().device == before.device + 3 || complain("the wrong calls were declined"));
}

const scenario device_scenarios[] = {{"lapses", is_kept_after_lapses},
                                     {"keeps-failing", is_dropped_if_it_keeps_failing},
                                     {"hangs", hung_server_is_replaced},
                                     {"brief-shortage", recovers_from_shortage},
                                     {"less-memory", works_in_less_memory},
                                     {"no-memory", memory_runs_out},
                                     {"budget", driver_sees_the_budget},
                                     {"peak-within", peak_is_within},
                                     {"no-context", card_is_left_alone},
                                     {"no-early-context", card_is_taken_on_need},
                                     {"objects", no_objects_pile_up},
                                     {"subnormals", flushing_spoils_nothing},
                                     {0}};
