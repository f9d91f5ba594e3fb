/* A fault at each of the server's OpenCL calls in turn. */
#include "injection.h"
#include "scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Arguments of all these scenarios: a kind of fault such as "fail" or "late,lasting", then
   routine, flags (side, uplo, trans), m, n and k. */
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

static bool rerun_is_right(void *context)
{
    const rerun *call = context;
    blas_arguments arguments;
    char name[SYMBOL_SIZE];
    memcpy(call->problem.c.data, call->input, call->bytes);
    arguments_of(&call->problem, &arguments);
    symbol_of(&call->problem.test, name);
    invoke(find_function(name), &arguments);
    return (call->result && memcmp(call->result, call->problem.c.data, call->bytes) == 0) ||
           oracle_check(&call->problem);
}

/* Further argument: how many positions to try, or 0 for all. */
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
    right = right && sweep_faults(text_argument(0), number_argument(6), rerun_is_right, &call);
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
    layer_arm(text_argument(0), number_argument(6));
    const bool first = oracle_run(&test), second = oracle_run(&test);
    const layer_counts counts = layer_count();
    if (counts.faults > 0)
        printf("%s %s\n", counts.first_fault,
               count_calls().device == before.device + 2 ? "harmless" : "harmful");
    return first && second;
}

const scenario sweep_scenarios[] = {
    {"sweep", sweep_call}, {"first-call", fault_in_first_call}, {0}};
