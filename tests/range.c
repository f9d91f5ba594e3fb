/* Values at the ends of the range give the CPU's results and exceptions. Runs with the device
   forced, over a BLAS with one thread. */
#include "support/counters.h"
#include "support/oracle.h"
#include "support/tap.h"

#include <fenv.h>
#include <math.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { WATCHED_EXCEPTIONS = FE_OVERFLOW | FE_INVALID };

/* Powers of two for A, for the other factor and for alpha. They keep integer data exact. */
typedef struct {
    int a, b, alpha;
} exponents;

static int largest_exponent(const char *routine)
{
    return traits_of(routine).is_single ? 127 : 1023;
}

static blas_case small_case(const char *routine, char side, char trans)
{
    blas_case test = square_case(routine, 9);
    const routine_traits traits = traits_of(routine);
    test.side = side;
    test.trans_a = trans;
    if (trans == 'T' && traits.is_hermitian)
        test.trans_a = 'C';
    test.alpha = 1 + I;
    test.beta = 0;
    return test;
}

static blas_problem scaled_problem(blas_case test, exponents scale)
{
    test.alpha *= ldexp(1, scale.alpha);
    blas_problem problem = problem_make(&test);
    storage_scale(&problem.a, ldexp(1, scale.a));
    if (problem.traits.family != FAMILY_RANK_K)
        storage_scale(problem.traits.has_b ? &problem.b : &problem.c, ldexp(1, scale.b));
    return problem;
}

/* Returns the exceptions that the call raised. */
static int call_in_mode(blas_problem *problem, shuntblas_mode mode)
{
    set_mode(mode);
    feclearexcept(FE_ALL_EXCEPT);
    problem_call(problem);
    return fetestexcept(WATCHED_EXCEPTIONS);
}

static int result_exponent(routine_traits traits, exponents scale)
{
    return scale.alpha + (traits.solves ? -scale.a : scale.a) +
           (traits.family == FAMILY_RANK_K ? scale.a : scale.b);
}

static bool exact_where_the_cpu_is(const blas_problem *plain, exponents scale)
{
    const int exponent = result_exponent(plain->traits, scale);
    if (exponent < -largest_exponent(plain->test.routine) + 12 ||
        exponent > largest_exponent(plain->test.routine) - 12)
        return true;
    blas_problem on_cpu = scaled_problem(plain->test, scale);
    blas_problem ours = scaled_problem(plain->test, scale);
    call_in_mode(&on_cpu, SHUNTBLAS_MODE_CPU);
    call_in_mode(&ours, SHUNTBLAS_MODE_GPU);
    bool right = true;
    for (int64_t i = 0; right && i < plain->c.rows * plain->c.columns; i++) {
        const int64_t row = i % plain->c.rows, column = i / plain->c.rows;
        const double complex exact = storage_get(&plain->c, row, column) * ldexp(1, exponent);
        right = storage_get(&on_cpu.c, row, column) != exact ||
                storage_get(&ours.c, row, column) == exact ||
                complain("%s is wrong with 2^%d in A, 2^%d in B and 2^%d in alpha",
                         plain->test.routine, scale.a, scale.b, scale.alpha);
    }
    problem_free(&on_cpu);
    problem_free(&ours);
    return right;
}

static bool every_scale_is_right(const char *routine)
{
    static const int tenths[] = {-6, -4, 0, 4, 6};
    bool right = true;
    for (int variant = 0; right && variant < 2; variant++) {
        const blas_case test = small_case(routine, "LR"[variant], "NT"[variant]);
        blas_problem plain = problem_make(&test);
        call_in_mode(&plain, SHUNTBLAS_MODE_CPU);
        right = oracle_check(&plain);
        const int tenth = largest_exponent(routine) / 10;
        for (int i = 0; right && i < 125; i++)
            right = exact_where_the_cpu_is(&plain, (exponents){tenth * tenths[i % 5],
                                                               tenth * tenths[i / 5 % 5],
                                                               tenth * tenths[i / 25]});
        problem_free(&plain);
    }
    return right;
}

static bool wide_scales_stay_on_the_device(const char *routine)
{
    const int eighth = largest_exponent(routine) / 8;
    set_mode(SHUNTBLAS_MODE_GPU);
    for (int sign = -1; sign <= 1; sign += 2) {
        blas_problem problem = scaled_problem(small_case(routine, 'L', 'N'),
                                              (exponents){sign * eighth, sign * eighth, -eighth});
        if (!oracle_finish_on_device(&problem))
            return false;
    }
    return true;
}

typedef enum { ORDINARY, HUGE_FACTORS, HUGE_ALPHA, HUGE_BETA, INF_TIMES_ZERO, HAZARD_COUNT } hazard;

static int exceptions_of(const char *routine, hazard kind, shuntblas_mode mode)
{
    const routine_traits traits = traits_of(routine);
    const int top = largest_exponent(routine);
    const int towards_overflow = traits.solves ? -1 : 1;
    blas_case test = small_case(routine, 'L', 'N');
    exponents scale = {0};
    if (kind == HUGE_FACTORS)
        scale = (exponents){towards_overflow * top * 2 / 3, top * 2 / 3, 0};
    if (kind == HUGE_ALPHA)
        scale = (exponents){towards_overflow * top / 4, top / 4, top * 3 / 4};
    if (kind == HUGE_BETA)
        test.beta = ldexp(1, top);
    blas_problem problem = scaled_problem(test, scale);
    if (kind == INF_TIMES_ZERO) {
        storage_scale(&problem.a, 0);
        storage_set(&problem.a, 0, 1, INFINITY);
        storage_set(&problem.a, 1, 1, 0);
        storage_scale(traits.has_b ? &problem.b : &problem.c, 0);
    }
    const int raised = call_in_mode(&problem, mode);
    problem_free(&problem);
    return raised;
}

static bool exceptions_are_the_cpus(const char *routine)
{
    for (hazard kind = ORDINARY; kind < HAZARD_COUNT; kind++) {
        const int watched = kind == INF_TIMES_ZERO ? FE_INVALID
                            : kind == ORDINARY     ? WATCHED_EXCEPTIONS
                                                   : FE_OVERFLOW;
        const int expected = exceptions_of(routine, kind, SHUNTBLAS_MODE_CPU) & watched;
        const int raised = exceptions_of(routine, kind, SHUNTBLAS_MODE_GPU) & watched;
        if (raised != expected || (kind == HUGE_FACTORS && !raised))
            return complain("%s, hazard %d: flags %#x, but %#x on the CPU", routine, kind, raised,
                            expected);
    }
    return true;
}

/* Sets the mode as interval libraries do, in the vector unit's register alone. */
static void round_vectors_up(bool up)
{
#ifdef __x86_64__
    _MM_SET_ROUNDING_MODE(up ? _MM_ROUND_UP : _MM_ROUND_NEAREST);
#else
    fesetround(up ? FE_UPWARD : FE_TONEAREST);
#endif
}

static bool directed_rounding_is_forwarded(const char *routine)
{
    const blas_case test = small_case(routine, 'L', 'N');
    set_mode(SHUNTBLAS_MODE_GPU);
    const call_counts before = count_calls();
    round_vectors_up(true);
    const bool right = oracle_run(&test);
    round_vectors_up(false);
    return right && calls_since(before, (call_counts){.cpu = 1});
}

int main(void)
{
    tap_result(all_routines_pass(wide_scales_stay_on_the_device),
               "scales that are safe stay on the device");
    tap_result(all_routines_pass(every_scale_is_right), "no scale loses a result that the CPU has");
    tap_result(all_routines_pass(exceptions_are_the_cpus), "overflow and invalid are raised");
    tap_result(all_routines_pass(directed_rounding_is_forwarded),
               "the vector unit's rounding mode is obeyed");
    return tap_finish();
}
