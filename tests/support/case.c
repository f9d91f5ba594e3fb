#include "case.h"

#include "tap.h"

#include <inttypes.h>
#include <string.h>

const char *const all_routines[ROUTINE_COUNT] = {
    "sgemm",  "dgemm",  "cgemm", "zgemm", "ssymm", "dsymm", "csymm",  "zsymm",  "chemm",  "zhemm",
    "ssyrk",  "dsyrk",  "csyrk", "zsyrk", "cherk", "zherk", "ssyr2k", "dsyr2k", "csyr2k", "zsyr2k",
    "cher2k", "zher2k", "strmm", "dtrmm", "ctrmm", "ztrmm", "strsm",  "dtrsm",  "ctrsm",  "ztrsm"};

static routine_family family_of(const char *operation)
{
    if (strstr(operation, "2k"))
        return FAMILY_RANK_2K;
    if (strstr(operation, "rk"))
        return FAMILY_RANK_K;
    if (strstr(operation, "tr"))
        return FAMILY_TRIANGULAR;
    return strstr(operation, "ge") ? FAMILY_GENERAL : FAMILY_SYMMETRIC;
}

routine_traits traits_of(const char *routine)
{
    const routine_family family = family_of(routine + 1);
    routine_traits traits = {
        .family = family,
        .is_single = routine[0] == 's' || routine[0] == 'c',
        .is_complex = routine[0] == 'c' || routine[0] == 'z',
        .is_hermitian = routine[1] == 'h',
        .solves = strcmp(routine + 1, "trsm") == 0,
        .updates_triangle = family == FAMILY_RANK_K || family == FAMILY_RANK_2K,
        .has_side = family == FAMILY_SYMMETRIC || family == FAMILY_TRIANGULAR,
        .has_b = family != FAMILY_RANK_K && family != FAMILY_TRIANGULAR,
    };
    traits.real_alpha = !traits.is_complex || (traits.is_hermitian && family == FAMILY_RANK_K);
    traits.real_beta = !traits.is_complex || (traits.is_hermitian && traits.updates_triangle);
    return traits;
}

/* SplitMix64. */
uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

int64_t random_between(uint64_t *state, int64_t lowest, int64_t highest)
{
    return lowest + (int64_t)(next_random(state) % (uint64_t)(highest - lowest + 1));
}

blas_case square_case(const char *routine, int64_t n)
{
    return (blas_case){.routine = routine, .m = n, .n = n, .k = n, .alpha = 2, .beta = 3};
}

blas_case awkward_case(const char *routine)
{
    return (blas_case){.routine = routine,
                       .m = 37,
                       .n = 21,
                       .k = 13,
                       .alpha = 2 - I,
                       .beta = -1 + 3 * I,
                       .padding = {1, 2, 3}};
}

/* Half of all sizes are the smallest ones or lie at the edge of a tile, where bugs gather. */
static int64_t random_size(uint64_t *state, int64_t lowest, int64_t highest)
{
    const int64_t any = random_between(state, lowest, highest);
    const int64_t near = random_between(state, -1, 1);
    const int64_t choices[] = {any, any, any / 16 * 16 + near, lowest + near};
    const int64_t size = choices[random_between(state, 0, 3)];
    return size >= lowest && size <= highest ? size : any;
}

static double complex random_scalar(uint64_t *state, bool rounded, bool may_be_zero)
{
    const double complex special[] = {0, 1, -1};
    const double complex exact[] = {2, -0.5, 3 - I, -2 + 0.5 * I};
    if (next_random(state) % 2)
        return special[random_between(state, !may_be_zero, 2)];
    return exact[random_between(state, 0, 3)] * (rounded ? 0.7 : 1);
}

static const char *valid_trans_a(routine_traits traits)
{
    if (traits.family == FAMILY_SYMMETRIC)
        return "N";
    if (traits.updates_triangle && traits.is_complex)
        return traits.is_hermitian ? "NC" : "NT";
    return "NTC";
}

/* Treats the number as digits, one for each flag. What is left over is the interface. */
static blas_case numbered_variant(blas_case test, size_t number)
{
    const routine_traits traits = traits_of(test.routine);
    const bool general = traits.family == FAMILY_GENERAL;
    const struct {
        char *flag;
        const char *letters;
    } digits[] = {{&test.side, traits.has_side ? "LR" : "L"},
                  {&test.uplo, general ? "U" : "UL"},
                  {&test.trans_a, valid_trans_a(traits)},
                  {&test.trans_b, general ? "NTC" : "N"},
                  {&test.diag, traits.family == FAMILY_TRIANGULAR ? "NU" : "N"}};
    for (size_t i = 0; i < sizeof digits / sizeof *digits; i++) {
        *digits[i].flag = digits[i].letters[number % strlen(digits[i].letters)];
        number /= strlen(digits[i].letters);
    }
    test.via = (blas_interface)number;
    return test;
}

bool all_variants_pass(const blas_case *test, bool (*passes)(const blas_case *variant))
{
    for (size_t number = 0;; number++) {
        const blas_case variant = numbered_variant(*test, number);
        if (variant.via == INTERFACE_COUNT)
            return true;
        if (!passes(&variant))
            return false;
    }
}

bool all_routines_pass(bool (*passes)(const char *routine))
{
    bool passed = true;
    for (int i = 0; i < ROUTINE_COUNT; i++)
        if (!passes(all_routines[i]))
            passed = complain("%s failed", all_routines[i]);
    return passed;
}

blas_case random_case(const char *routine, uint64_t *state, int64_t min_size, int64_t max_size)
{
    blas_case test = {.routine = routine, .seed = next_random(state)};
    test = numbered_variant(test, (uint16_t)next_random(state));
    test.via %= INTERFACE_COUNT;
    test.lower_case = next_random(state) % 2;
    test.m = random_size(state, min_size, max_size);
    test.n = random_size(state, min_size, max_size);
    test.k = random_size(state, min_size, max_size);
    /* Large results are checked as sums, in which a tolerance would hide one wrong element. */
    test.rounded = next_random(state) % 2 && test.m <= 128 && test.n <= 128;
    test.alpha = random_scalar(state, test.rounded, false);
    test.beta = random_scalar(state, test.rounded, true);
    for (int i = 0; i < 3; i++)
        test.padding[i] = next_random(state) % 3 ? random_between(state, 1, 19) : 0;
    return test;
}

static double complex as_passed(double complex scalar, bool is_real, bool is_single)
{
    if (is_real)
        scalar = creal(scalar);
    return is_single ? (float complex)scalar : scalar;
}

blas_case completed_case(const blas_case *test)
{
    const routine_traits traits = traits_of(test->routine);
    blas_case full = *test;
    char *const flags[] = {&full.side, &full.uplo, &full.trans_a, &full.trans_b, &full.diag};
    for (int i = 0; i < 5; i++)
        if (!*flags[i])
            *flags[i] = "LUNNN"[i];
    if (traits.updates_triangle)
        full.m = full.n;
    if (traits.has_side)
        full.k = full.side == 'L' ? full.m : full.n;
    if (traits.family == FAMILY_TRIANGULAR)
        full.beta = 0;
    full.alpha = as_passed(full.alpha, traits.real_alpha, traits.is_single);
    full.beta = as_passed(full.beta, traits.real_beta, traits.is_single);
    return full;
}

void print_case(const blas_case *test)
{
    static const char *const interfaces[] = {"column-major", "row-major", "Fortran"};
    const blas_case full = completed_case(test);
    complain("in %s, %s, side=%c uplo=%c trans=%c%c diag=%c m=%" PRId64 " n=%" PRId64 " k=%" PRId64
             " alpha=%g%+gi beta=%g%+gi padding=%" PRId64 ",%" PRId64 ",%" PRId64
             " rounded=%d seed=%" PRIu64,
             full.routine, interfaces[full.via], full.side, full.uplo, full.trans_a, full.trans_b,
             full.diag, full.m, full.n, full.k, creal(full.alpha), cimag(full.alpha),
             creal(full.beta), cimag(full.beta), full.padding[0], full.padding[1], full.padding[2],
             full.rounded, full.seed);
}
