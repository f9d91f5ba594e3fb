#include "lapack/hermitian_eigen.h"

#include "base/arithmetic.h"
#include "device/blas.h"
#include "device/transfer.h"
#include "lapack/cholesky.h"
#include "lapack/screen.h"
#include "lapack/system_cost.h"
#include "lapack/tridiagonal_eigen.h"
#include "lapack/tridiagonalise.h"

#include <stdlib.h>

bool eigenproblem_prepare(struct device *device, enum precision precision)
{
    return tridiagonalise_prepare(device, precision) && reflectors_prepare(device, precision);
}

/* The CPU's figures are fitted to OpenBLAS and MKL, in which the reduction runs at a small part of
   a product's speed and much of the tridiagonal solver runs on one thread. */
void eigenproblem_cost(const struct lapack_call *call, const struct eigenproblem *problem,
                       struct lapack_work *work)
{
    const int64_t order = problem->a.cols.end;
    *work = (struct lapack_work){.m = order, .n = order, .k = problem->vectors.cols.end};
    const double n = (double)order, size = (double)element_bytes(call->precision);
    /* How many values lie within bounds is not known beforehand. */
    const double k = (double)work->k / (problem->has_bounds ? 2 : 1);
    add_products(call, n * n * n / 3 + n * n * k, work);
    work->cpu_flops += 5 * real_multiply_adds(call->precision) * n * n * n +
                       serial_flops(call, 1000 * n * n + 1500 * n * k);
    work->device_flops += k > 0 ? n * n * (n / 3 + k) : 0;
    work->device_bytes = size * n * n * n / 6;
    work->transfer_bytes = size * n * (n / 2 + k);
    work->steps = n / 16 + 150;
    work->meetings = 3 * n;
    if (problem->form != A_X_IS_LAMBDA_X) {
        add_products(call, n * n * (n + k / 2), work);
        work->transfer_bytes += size * n * n;
        work->steps += n / 4;
    }
}

static bool fits(const struct device *device, const struct eigenproblem *problem)
{
    const enum precision precision = problem->a.precision;
    const int64_t n = problem->a.cols.end, count = problem->vectors.cols.end;
    const int64_t parts = reals_per_element(precision);
    const int64_t a = n * n + tridiagonalise_workspace(device, precision, n);
    const int64_t b = problem->form == A_X_IS_LAMBDA_X ? 0 : n * n;
    const int64_t product = problem->form >= A_B_X_IS_LAMBDA_X ? n * n : 0;
    const int64_t solver =
        (tridiagonal_eigen_workspace(n, count) + (parts - 1) * n * count) / parts;
    const int64_t reflectors = count ? 3 * n * smaller(lapack_choice(device).block, n) : 0;
    return elements_fit(device, precision,
                        a + b + n * count + larger(larger(solver, reflectors), product), a);
}

/* With B = L L', replaces all of `a` by the matrix of the standard form. */
static void to_standard_form(struct device *device, enum eigen_form form, struct device_matrix l,
                             struct device_matrix a)
{
    if (form == A_X_IS_LAMBDA_B_X) {
        device_trsm(device, LEFT, LOWER, TRIANGULAR, l, a);
        device_trsm(device, RIGHT, UPPER, TRIANGULAR, device_adjoint(l), a);
        return;
    }
    const struct device_matrix product = device_allocate(device, a.precision, a.rows, a.cols);
    device_gemm(device, 1, a, l, 0, product);
    device_gemmt(device, LOWER, 1, device_adjoint(l), product, 0, a);
    device_free(device, product);
}

/* Returns the matrix that holds the generalised vectors: `vectors`, or a part of `room`. */
static struct device_matrix from_standard_form(struct device *device, enum eigen_form form,
                                               struct device_matrix l, struct device_matrix vectors,
                                               struct device_matrix room)
{
    if (form == B_A_X_IS_LAMBDA_X) {
        room = device_columns(room, 0, vectors.cols);
        device_gemm(device, 1, l, vectors, 0, room);
        return room;
    }
    device_trsm(device, LEFT, UPPER, TRIANGULAR, device_adjoint(l), vectors);
    return vectors;
}

/* The tridiagonal solver gives the same values with vectors as without, so a first pass over a copy
   can tell which vectors are wanted. */
static struct range values_within_bounds(struct device *device, const struct tridiagonal_form *form,
                                         const struct eigenproblem *problem)
{
    const int64_t n = form->diagonal.rows;
    const struct device_matrix values = device_allocate(device, form->diagonal.precision, n, 1);
    struct tridiagonal_form copy = *form;
    copy.diagonal = values;
    device_copy(device, form->diagonal, values);
    tridiagonal_form_solve(device, &copy, 0, device_columns(values, 0, 0));
    const struct view host =
        view_of_array(malloc((size_t)n * sizeof(double)), values.precision, n, 1);
    struct range within = {0, 0};
    if (!host.origin || !device_read(device, host.origin, values))
        device_decline(device);
    for (int64_t i = 0; i < n && device_is_going(device); i++) {
        const double value = scalar_load(host.precision, view_address(&host, i, 0)).real;
        within.begin += value <= problem->above;
        within.end += value <= problem->up_to;
    }
    free(host.origin);
    return within;
}

enum outcome eigenproblem_solve(struct device *device, struct eigenproblem *problem)
{
    const enum precision precision = problem->a.precision;
    const int64_t n = problem->a.cols.end;
    const bool has_b = problem->form != A_X_IS_LAMBDA_X;
    if (!lapack_has_ordinary_scale(problem->a) || (has_b && !lapack_has_ordinary_scale(problem->b)))
        return OUTCOME_DECLINED;
    if (!fits(device, problem))
        return OUTCOME_SHORT_OF_MEMORY;

    struct job job = job_begin(device);
    const struct device_matrix a = tridiagonalise_allocate(device, precision, n);
    const struct device_matrix b = device_allocate(device, precision, n, has_b ? n : 0);
    const struct device_matrix l = problem->a.stored == LOWER ? b : device_adjoint(b);
    struct device_matrix vectors = device_allocate(device, precision, n, problem->vectors.cols.end);
    if (has_b) {
        job_upload(&job, b, problem->b);
        cholesky_factor(&job, problem->b.stored, b);
        device_expand(device, problem->b.stored, TRIANGULAR, b, b);
    }
    job_upload(&job, a, problem->a);
    device_expand(device, problem->a.stored, problem->a.structure, a, a);
    if (vectors.cols > 0 && problem->vectors.origin == problem->a.origin)
        job_set_aside(&job, problem->a);
    else if (vectors.cols > 0 && !problem->has_bounds)
        device_expect_output(device, problem->vectors);
    if (has_b) {
        job_set_aside(&job, problem->b);
        to_standard_form(device, problem->form, l, a);
    }

    const struct tridiagonal_form form = tridiagonalise(&job, a);
    if (problem->has_bounds)
        problem->wanted = values_within_bounds(device, &form, problem);
    const int64_t first = problem->wanted.begin, count = range_length(problem->wanted);
    vectors.cols = problem->vectors.cols.end = smaller(vectors.cols, count);
    tridiagonal_form_solve(device, &form, first, vectors);
    if (has_b) {
        vectors = from_standard_form(device, problem->form, l, vectors, a);
        job_download(&job, problem->b, b);
    }
    job_download(&job, view_of_array(problem->values, form.diagonal.precision, count, 1),
                 device_rows(form.diagonal, first, count));
    job_download(&job, problem->vectors, vectors);
    return job_end(&job);
}
