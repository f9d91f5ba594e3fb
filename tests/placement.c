/* Operands in awkward places in memory. Runs with the device forced. */
#include "support/counters.h"
#include "support/oracle.h"
#include "support/tap.h"

#include <sys/mman.h>
#include <unistd.h>

/* Takes away every page of a column-major matrix that holds no element in use. */
static void protect_unused_pages(operand matrix, int access)
{
    const test_matrix *stored = matrix.stored;
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    if (!stored->mapping)
        return;
    require(mprotect(stored->mapping, stored->mapped_bytes, PROT_NONE) == 0, "mprotect");
    for (int64_t column = 0; column < stored->columns; column++) {
        const bool whole = matrix.form == FORM_GENERAL;
        const int64_t first = whole || matrix.upper ? 0 : column + matrix.unit_diagonal;
        const int64_t end = whole || !matrix.upper ? stored->rows : column + !matrix.unit_diagonal;
        const uintptr_t start = (uintptr_t)storage_address(stored, first, column) / page * page;
        const uintptr_t stop = (uintptr_t)storage_address(stored, end, column);
        require(first == end || mprotect((void *)start, stop - start, access) == 0, "mprotect");
    }
}

static bool right_without_unused_pages(const blas_case *test)
{
    blas_problem problem = problem_make(test);
    blas_arguments arguments;
    char name[SYMBOL_SIZE];
    symbol_of(test, name);
    problem_seal(&problem);
    arguments_of(&problem, &arguments);
    protect_unused_pages(problem_a(&problem), PROT_READ);
    protect_unused_pages((operand){.stored = &problem.b}, PROT_READ);
    protect_unused_pages(problem_output(&problem, &problem.c), PROT_READ | PROT_WRITE);
    const call_counts before = count_calls();
    invoke(find_function(name), &arguments);
    storage_set_writable(&problem.c, true);
    const bool right = oracle_check(&problem) && device_ran_since(before);
    problem_free(&problem);
    return right;
}

/* An odd leading dimension of a few pages puts the edges of pages at all sorts of rows. */
static bool unused_elements_are_not_read(const char *routine)
{
    blas_case test = square_case(routine, 150);
    test.padding[0] = test.padding[1] = test.padding[2] = 2053;
    test.diag = 'U';
    if (!right_without_unused_pages(&test))
        return false;
    test.uplo = 'L';
    test.trans_a = traits_of(routine).is_hermitian ? 'C' : 'T';
    return right_without_unused_pages(&test);
}

static bool a_may_be_b(const char *routine)
{
    const routine_traits traits = traits_of(routine);
    if (!traits.has_b)
        return true;
    blas_case test = square_case(routine, 45);
    test.trans_b = 'T';
    blas_problem problem = problem_make(&test);
    storage_free(&problem.a);
    problem.a = problem.b;
    problem.a.mapping = NULL;
    return oracle_finish_on_device(&problem);
}

/* Stacks A, C and B in the columns of one array, as LAPACK's blocks lie. */
static bool operands_may_interleave(const char *routine)
{
    const blas_case test = square_case(routine, 45);
    blas_problem apart = problem_make(&test), together = apart;
    test_matrix whole = apart.c;
    whole.rows = 3 * test.n;
    storage_allocate(&whole, 0, true);
    test_matrix *const views[] = {&together.a, &together.c, &together.b};
    for (int i = 0; i < (apart.traits.has_b ? 3 : 2); i++) {
        const test_matrix original = *views[i];
        views[i]->data = storage_address(&whole, i * test.n, 0);
        views[i]->leading = whole.leading;
        views[i]->mapping = NULL;
        storage_assign(views[i], &original);
    }
    const test_matrix a = together.a, b = together.b;
    const bool right = oracle_finish_on_device(&together) && storage_all_same(&a, &apart.a) &&
                       storage_all_same(&b, &apart.b);
    storage_free(&whole);
    problem_free(&apart);
    return right;
}

/* The last of 40 columns starts 2.3 billion elements in. */
static bool offsets_do_not_wrap(const char *routine)
{
    blas_case test = square_case(routine, 40);
    test.padding[0] = test.padding[1] = test.padding[2] = 60000000;
    for (test.via = 0; test.via < INTERFACE_COUNT; test.via++)
        if (!oracle_run_on_device(&test))
            return false;
    return true;
}

int main(void)
{
    tap_result(all_routines_pass(unused_elements_are_not_read),
               "padding, the other triangle and a unit diagonal may be unmapped");
    tap_result(all_routines_pass(a_may_be_b), "A and B may be the same array");
    tap_result(all_routines_pass(operands_may_interleave), "A and B may interleave with C");
    tap_result(all_routines_pass(offsets_do_not_wrap), "offsets pass 2^31 elements");

    blas_case wide = {.routine = "sgemm", .m = 9, .n = 5, .k = 6000, .alpha = 1, .beta = 1};
    wide.padding[0] = 560000 - wide.m;
    tap_result(oracle_run_on_device(&wide), "6000 columns, 560000 elements apart");
    return tap_finish();
}
