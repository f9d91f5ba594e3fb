/* A linear system in the caller's arrays: what getrf, getrs, gesv, potrf, potrs, posv and trtrs
   have in common. Each factors a matrix, solves with its factors, or does both. */
#ifndef SHUNTBLAS_LAPACK_SYSTEM_H
#define SHUNTBLAS_LAPACK_SYSTEM_H

#include "lapack/arguments.h"
#include "lapack/job.h"

enum factors { LU_FACTORS, CHOLESKY_FACTOR, ONE_TRIANGLE };

struct system {
    const struct lapack_call *call;
    enum factors factors;
    bool must_factor;    /* otherwise `a` holds the factors already */
    char trans;          /* 'N', 'T' or 'C' */
    struct view a, b;    /* `b` has no columns if there is nothing to solve */
    int pivots_at;       /* which argument ipiv is, or 0 */
    int64_t first_pivot; /* where in it those of `a` start; `a` may be part of the call's matrix */
};

/* The given factors of a square matrix, with no pivots and nothing to solve. A triangle is the one
   that the call's first argument names. */
struct system system_of_factors(const struct lapack_call *call, enum factors factors, int n_at,
                                int a_at, bool has_unit_diagonal);

/* One solve with a triangle of `a`. */
struct substitution {
    enum triangle stored;
    enum structure structure;
    char trans;
};

struct substitutions {
    int count;
    struct substitution steps[2];
};

/* The solves that turn `b` into the solution, apart from LU's interchanges. */
struct substitutions system_substitutions(const struct system *system);

static inline int64_t system_pivot_count(const struct system *system)
{
    const int64_t rows = range_length(system->a.rows), cols = range_length(system->a.cols);
    return system->factors != LU_FACTORS ? 0 : rows < cols ? rows : cols;
}

/* Whether the values that can be checked at a glance are ones for a device: the scale, the diagonal
   and given pivots. */
bool system_is_ordinary(const struct system *system);

/* A system in a device's memory. */
struct device_system {
    struct device_matrix a, b, pivots;
};

/* Whether a job can hold `a`, `b` and this many more elements. */
bool system_fits(const struct device *device, const struct system *system, int64_t more_elements);

/* Allocates the system, and uploads `a`, any given pivots and `b`. */
struct device_system system_upload(struct job *job, const struct system *system);

/* Replaces `b` by the solution, given the factors. */
void system_solve(struct job *job, const struct system *system, struct device_system on_device);

/* How far a job came. The caller's columns past those counted here are as they came. */
struct system_progress {
    enum outcome outcome;
    int64_t factored; /* columns of `a` that hold their factors; if any do, all pivots are stored */
    int64_t solved;   /* columns of `b` that hold their solutions */
};

/* Does it all in one job. With `all_or_nothing`, the arrays are set aside and put back on failure.
 */
struct system_progress system_run_job(struct device *device, const struct system *system,
                                      bool all_or_nothing);

#endif
