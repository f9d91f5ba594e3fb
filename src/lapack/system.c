#include "lapack/system.h"

#include "base/arithmetic.h"
#include "device/blas.h"
#include "lapack/cholesky.h"
#include "lapack/lu.h"
#include "lapack/screen.h"

#include <math.h>
#include <stdlib.h>

struct system system_of_factors(const struct lapack_call *call, enum factors factors, int n_at,
                                int a_at, bool has_unit_diagonal)
{
    const int64_t n = lapack_integer(call, n_at);
    struct view a = lapack_matrix(call, a_at, n, n);
    if (factors != LU_FACTORS)
        a = lapack_triangle_of(a, lapack_triangle(call, 0),
                               has_unit_diagonal ? UNIT_TRIANGULAR : TRIANGULAR);
    return (struct system){.call = call,
                           .factors = factors,
                           .trans = 'N',
                           .a = a,
                           .b = view_of_array(NULL, call->precision, n, 0)};
}

struct substitutions system_substitutions(const struct system *system)
{
    const enum triangle stored = system->a.stored;
    const char trans = system->trans;
    const struct substitution l = {LOWER, UNIT_TRIANGULAR, trans}, u = {UPPER, TRIANGULAR, trans};
    const struct substitution plain = {stored, TRIANGULAR, 'N'};
    const struct substitution adjoint = {stored, TRIANGULAR, 'C'};
    if (system->factors == LU_FACTORS)
        return (struct substitutions){2, {trans == 'N' ? l : u, trans == 'N' ? u : l}};
    if (system->factors == CHOLESKY_FACTOR)
        return (struct substitutions){
            2, {stored == LOWER ? plain : adjoint, stored == LOWER ? adjoint : plain}};
    return (struct substitutions){1, {{stored, system->a.structure, trans}}};
}

/* Cholesky needs a positive diagonal, and a solve one without zeros. */
static bool diagonal_is_ordinary(const struct system *system)
{
    const struct view *const a = &system->a;
    for (int64_t i = 0; i < a->rows.end; i++) {
        const struct scalar value = scalar_load(a->precision, view_address(a, i, i));
        if (system->must_factor ? !(value.real > 0) : scalar_is(value, 0))
            return false;
    }
    return true;
}

static bool pivots_are_valid(const struct system *system)
{
    for (int64_t i = 0; i < system_pivot_count(system); i++) {
        const int64_t pivot = lapack_integer_at(system->call, system->pivots_at, i);
        if (pivot < 1 || pivot > system->a.rows.end)
            return false;
    }
    return true;
}

bool system_is_ordinary(const struct system *system)
{
    if (system->a.structure == UNIT_TRIANGULAR)
        return true;
    if (system->factors == LU_FACTORS && system->must_factor)
        return lapack_has_ordinary_scale(system->a);
    return diagonal_is_ordinary(system) && lapack_has_ordinary_scale(system->a) &&
           (system->pivots_at == 0 || pivots_are_valid(system));
}

bool system_fits(const struct device *device, const struct system *system, int64_t more_elements)
{
    const int64_t rows = system->a.rows.end;
    const int64_t a = rows * system->a.cols.end, b = system->b.rows.end * system->b.cols.end;
    /* The LU panel's own matrices, and the pivots, are smaller than two panels and a column. */
    const int64_t panels = rows * (2 * lapack_choice(device).panel + 4);
    return elements_fit(device, system->a.precision, a + b + panels + more_elements, larger(a, b));
}

/* Moves the pivots between the caller's array and the device, which counts them from 0. */
static void move_pivots(struct job *job, const struct system *system, struct device_matrix pivots,
                        bool is_upload)
{
    int32_t *const narrow = malloc((size_t)pivots.rows * sizeof *narrow);
    if (!narrow) {
        device_decline(job->device);
    } else if (is_upload) {
        for (int64_t i = 0; i < pivots.rows; i++)
            narrow[i] = (int32_t)(lapack_integer_at(system->call, system->pivots_at, i) - 1);
        device_write(job->device, pivots, narrow);
    } else if (job_check(job) && device_read(job->device, narrow, pivots)) {
        for (int64_t i = 0; i < pivots.rows; i++)
            lapack_set_integer_at(system->call, system->pivots_at, system->first_pivot + i,
                                  narrow[i] + 1);
    }
    free(narrow);
}

struct device_system system_upload(struct job *job, const struct system *system)
{
    const struct view *const a = &system->a;
    struct device_system on_device = {
        .a = device_allocate(job->device, a->precision, a->rows.end, a->cols.end)};
    if (system->b.cols.end > 0)
        on_device.b = device_allocate(job->device, a->precision, a->rows.end, system->b.cols.end);
    if (system->pivots_at)
        on_device.pivots = device_allocate_integers(job->device, system_pivot_count(system));
    if (system->pivots_at && !system->must_factor)
        move_pivots(job, system, on_device.pivots, true);
    job_upload(job, on_device.a, *a);
    job_upload(job, on_device.b, system->b);
    return on_device;
}

void system_solve(struct job *job, const struct system *system, struct device_system on_device)
{
    const struct substitutions substitutions = system_substitutions(system);
    if (system->pivots_at && system->trans == 'N')
        lu_interchange(job, on_device.b, on_device.pivots, 0, false);
    for (int i = 0; i < substitutions.count; i++) {
        const struct substitution step = substitutions.steps[i];
        const struct device_matrix t = step.trans == 'N'   ? on_device.a
                                       : step.trans == 'T' ? device_transpose(on_device.a)
                                                           : device_adjoint(on_device.a);
        const bool is_lower = (step.stored == LOWER) == (step.trans == 'N');
        device_trsm(job->device, LEFT, is_lower ? LOWER : UPPER, step.structure, t, on_device.b);
    }
    if (system->pivots_at && system->trans != 'N')
        lu_interchange(job, on_device.b, on_device.pivots, 0, true);
}

struct system_progress system_run_job(struct device *device, const struct system *system,
                                      bool all_or_nothing)
{
    if (!system_fits(device, system, 0))
        return (struct system_progress){.outcome = OUTCOME_SHORT_OF_MEMORY};
    const bool has_b = system->b.cols.end > 0;
    struct job job = job_begin(device);
    const struct device_system on_device = system_upload(&job, system);
    if (all_or_nothing && system->must_factor)
        job_set_aside(&job, system->a);
    if (all_or_nothing && has_b)
        job_set_aside(&job, system->b);

    if (system->must_factor && system->factors == LU_FACTORS)
        lu_factor(&job, on_device.a, on_device.pivots);
    else if (system->must_factor)
        cholesky_factor(&job, system->a.stored, on_device.a);
    if (has_b)
        system_solve(&job, system, on_device);

    if (system->must_factor && system->pivots_at)
        move_pivots(&job, system, on_device.pivots, false);
    /* An overflow in the factors would have reached a pivot. */
    if (system->must_factor)
        job_download_finite(&job, system->a, on_device.a);
    job_download(&job, system->b, on_device.b);
    const enum outcome outcome = job_end(&job);

    const int64_t columns = all_or_nothing && outcome != OUTCOME_DONE ? 0 : job_columns(&job);
    const int64_t factored = system->must_factor ? smaller(columns, system->a.cols.end) : 0;
    return (struct system_progress){outcome, factored, columns - factored};
}
