/* A fault at each of the library's OpenCL calls in turn. */
#include "injection.h"
#include "scenario.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Arguments of all these scenarios: a kind of fault such as "fail" or "late,lasting", then
   routine, flags (side, uplo, trans), m, n and k. */
static void arm(long position)
{
    layer_arm(text_argument(0), position);
}

static blas_case named_case(void)
{
    const char *flags = text_argument(2);
    require(strlen(flags) == 3, "three flags");
    return (blas_case){.routine = text_argument(1),
                       .side = flags[0],
                       .uplo = flags[1],
                       .trans_a = flags[2],
                       .m = number_argument(3),
                       .n = number_argument(4),
                       .k = number_argument(5),
                       .alpha = 2,
                       .beta = 3,
                       .padding = {1, 2, 3}};
}

/* The same call over and over. Comparing with a result that it has passed spares the oracle. */
typedef struct {
    blas_problem problem;
    size_t bytes;
    char *input, *result;
} rerun;

static char *copy_output(const rerun *call)
{
    char *copy = malloc(call->bytes);
    require(copy != NULL, "memory");
    return memcpy(copy, call->problem.c.data, call->bytes);
}

static bool rerun_is_right(rerun *call)
{
    blas_arguments arguments;
    char name[SYMBOL_SIZE];
    memcpy(call->problem.c.data, call->input, call->bytes);
    arguments_of(&call->problem, &arguments);
    symbol_of(&call->problem.test, name);
    invoke(find_function(name), &arguments);
    return (call->result && memcmp(call->result, call->problem.c.data, call->bytes) == 0) ||
           oracle_check(&call->problem);
}

static bool small_call_is_right(const rerun *call, bool (*oracle)(const blas_case *test))
{
    const blas_case test = square_case(call->problem.traits.is_complex ? "zgemm" : "dgemm", 2);
    return oracle(&test);
}

/* A fault makes the library let go of its queues and buffers. Returns the objects that remain. */
static long start_afresh(const rerun *call)
{
    layer_set("fail=1,call=clEnqueueNDRangeKernel");
    require(small_call_is_right(call, oracle_run), "a right result after a failed launch");
    return layer_count().objects;
}

/* Each call makes its queues and buffers anew, so the sweep covers that too. The sound call in
   between shows that the device has recovered, and keeps it from being dropped. */
static bool sweep_positions(rerun *call)
{
    const long objects = start_afresh(call);
    long rescues = 0;
    for (long position = 1, faults = 1; faults > 0; position++) {
        const call_counts before = count_calls();
        arm(position);
        const bool right = rerun_is_right(call);
        const layer_counts counts = layer_count();
        faults = counts.faults;
        rescues += count_calls().rescued > before.rescued;
        layer_clear();
        if (!right || !small_call_is_right(call, oracle_run_on_device) ||
            (start_afresh(call) != objects && !complain("OpenCL objects have leaked")))
            return complain("with the fault at position %ld, in %s", position,
                            faults ? counts.first_fault : "no function");
    }
    printf("%ld rescues\n", rescues);
    return rescues > 0 || complain("the faults made no difference");
}

static bool sweep_call(void)
{
    const blas_case test = named_case();
    rerun call = {.problem = problem_make(&test)};
    const test_matrix *output = &call.problem.c;
    problem_seal(&call.problem);
    call.bytes =
        (size_t)(storage_address(output, output->rows - 1, output->columns - 1) - output->data) +
        storage_element_bytes(output);
    call.input = copy_output(&call);
    bool right = rerun_is_right(&call);
    call.result = copy_output(&call);
    right = right && sweep_positions(&call);
    free(call.input);
    free(call.result);
    problem_free(&call.problem);
    return right;
}

/* Further argument: the position. Prints the function that was hit, if the fault was reached, and
   whether the device did all the work in spite of it. */
static bool fault_in_first_call(void)
{
    const blas_case test = named_case();
    const call_counts before = count_calls();
    arm(number_argument(6));
    const bool first = oracle_run(&test), second = oracle_run(&test);
    const layer_counts counts = layer_count();
    if (counts.faults > 0)
        printf("%s %s\n", counts.first_fault,
               count_calls().device == before.device + 2 ? "harmless" : "harmful");
    return first && second;
}

static void forbid_access(const test_matrix *matrix)
{
    if (matrix->mapping)
        mprotect(matrix->mapping, matrix->mapped_bytes, PROT_NONE);
}

/* Further argument: how far through the call the device stops, in per cent. */
static bool device_goes_silent(void)
{
    const blas_case test = named_case();
    if (!oracle_run_on_device(&test))
        return false;
    arm(LONG_MAX);
    if (!oracle_run_on_device(&test))
        return false;
    arm(1 + (layer_count().calls - 1) * number_argument(6) / 100);

    blas_problem problem = problem_make(&test);
    const call_counts before = count_calls();
    problem_call(&problem);
    if (!oracle_check(&problem) || !calls_since(before, (call_counts){.rescued = 1}))
        return false;

    /* The device wakes up, and would now crash the process if it touched the operands. */
    forbid_access(&problem.a);
    forbid_access(&problem.b);
    forbid_access(&problem.c);
    layer_clear();
    for (long calls = -1; calls != layer_count().all_calls; usleep(200000))
        calls = layer_count().all_calls;
    problem_free(&problem);
    return right_off_device();
}

const scenario sweep_scenarios[] = {{"sweep", sweep_call},
                                    {"first-call", fault_in_first_call},
                                    {"silent-device", device_goes_silent},
                                    {0}};
