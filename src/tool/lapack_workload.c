#include "tool/lapack_workload.h"

#include "base/arithmetic.h"
#include "base/hash.h"
#include "cpu/lapack.h"
#include "lapack/arguments.h"
#include "lapack/routines.h"
#include "model/routine.h"
#include "tool/command.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A routine's arguments, with a letter for each:

   capital    that flag
   m, n, k    that size
   0, 1       that integer, of which 0 also serves as a real
   x          a real of 1
   p          integers, which start as pivots that swap nothing
   t          a vector, which starts as the scalars of reflectors
   y, c       workspace; only a complex routine has c

   These stand for an array and the size or leading dimension that follows it:

   a          an m x n matrix, Hermitian where it is square
   d          likewise, and so near the identity that it can serve as a factor
   e, b       like d, with k columns; b has at least n rows
   w, i, r    workspace: of elements, of integers, and of reals in a complex routine only
   u, v       room for the left and the right vectors */
static const struct signature {
    const char *routine, *letters;
} signatures[] = {{"getrf", "mnap0"},        {"getrs", "Nnkdpb0"},
                  {"gesv", "nkapb0"},        {"getri", "ndpw0"},
                  {"potrf", "Lnd0"},         {"potrs", "Lnkdb0"},
                  {"posv", "Lnkdb0"},        {"potri", "Lnd0"},
                  {"trtrs", "LNNnkdb0"},     {"trtri", "LNnd0"},
                  {"gecon", "Ondxxyy0"},     {"pocon", "Lndxxyy0"},
                  {"geqrf", "mnatw0"},       {"orgqr", "mnkdtw0"},
                  {"ormqr", "LNmnketaw0"},   {"gels", "Nmnkabw0"},
                  {"gelsd", "mnkabt00wcp0"}, {"syev", "VLnatwc0"},
                  {"syevd", "VLnatwri0"},    {"syevr", "VALna000000tupwri0"},
                  {"sygv", "1VLnadtwc0"},    {"sygvd", "1VLnadtwri0"},
                  {"gesdd", "Smnatuvwcp0"},  {"gesvd", "SSmnatuvwc0"}};

static const char *letters_of(enum routine routine)
{
    for (int i = 0; i < COUNT_OF(signatures); i++)
        if (strcmp(signatures[i].routine, routine_name(routine, DOUBLE)) == 0)
            return signatures[i].letters;
    return NULL;
}

const char *lapack_workload_objection(const struct shape *shape)
{
    const char *const letters = letters_of(shape->routine);
    if (!letters)
        return "this command cannot make its arguments";
    if (shape->m < 1 || shape->n < 1 || larger(larger(shape->m, shape->n), shape->k) > INT32_MAX)
        return "M and N must be from 1 to 2147483647";
    if (!strchr(letters, 'm') && shape->m != shape->n)
        return "M must equal N";
    if (strstr(letters, "kdt") && (shape->k > shape->n || shape->n > shape->m))
        return "N must be from K to M";
    return strchr(letters, 'e') && shape->k > shape->m ? "K must be at most M" : NULL;
}

static void add_scalar(struct lapack_workload *workload, int64_t value)
{
    struct lapack_argument *const argument = &workload->storage[workload->count];
    /* On a little-endian machine this serves for either width, and for a letter. */
    argument->scalar = value;
    workload->arguments[workload->count++] = &argument->scalar;
}

/* Pages that no routine touches take no memory. */
static struct lapack_argument *add_array(struct lapack_workload *workload, int64_t elements,
                                         bool is_needed)
{
    struct lapack_argument *const argument = &workload->storage[workload->count];
    argument->bytes = (size_t)elements * (size_t)element_bytes(workload->shape.precision);
    argument->array = is_needed ? allocated(calloc(1, argument->bytes)) : NULL;
    workload->arguments[workload->count++] = argument->array;
    return argument;
}

static void add_matrix(struct lapack_workload *workload, int64_t rows, int64_t cols, bool is_factor)
{
    const enum precision precision = workload->shape.precision;
    struct lapack_argument *const matrix = add_array(workload, rows * cols, workload->call.library);
    add_scalar(workload, rows);
    if (!matrix->array)
        return;
    matrix->original = allocated(malloc(matrix->bytes));
    const double scale = 0x1p-31 * (is_factor ? 0.25 / sqrt((double)larger(rows, cols)) : 1);
    char *element = matrix->original;
    for (int64_t col = 0; col < cols; col++) {
        for (int64_t row = 0; row < rows; row++, element += element_bytes(precision)) {
            const int64_t place[] = {smaller(row, col), larger(row, col)};
            const uint64_t bits = hash_bytes((uint64_t)workload->count, place, sizeof place);
            const struct scalar value = {scale * (int32_t)bits + (is_factor && row == col),
                                         scale * (int32_t)(bits >> 32) * (row > col ? 1 : -1) *
                                             (row != col)};
            scalar_store(precision, element, value);
        }
    }
}

static void add_argument(struct lapack_workload *workload, char letter)
{
    const struct shape *const shape = &workload->shape;
    const int64_t m = shape->m, n = shape->n, k = shape->k, least = smaller(m, n);
    const bool has_arrays = workload->call.library;
    /* This is more than any routine needs to run at its best. */
    const double ample = 2.0 * (double)m * (double)n + 5.0 * (double)least * (double)least +
                         512.0 * (double)(m + n + k) + 8192;
    const int64_t room = (int64_t)fmin(ample, INT32_MAX);
    if (strchr("rc", letter) && !is_complex(shape->precision))
        return;
    if (isupper(letter) || isdigit(letter)) {
        add_scalar(workload, isupper(letter) ? letter : letter - '0');
    } else if (letter == 'x') {
        add_scalar(workload, 0);
        scalar_store(real_precision(shape->precision), workload->arguments[workload->count - 1],
                     SCALAR_ONE);
    } else if (strchr("mnk", letter)) {
        add_scalar(workload, letter == 'm' ? m : letter == 'n' ? n : k);
    } else if (strchr("adeb", letter)) {
        add_matrix(workload, letter == 'b' ? larger(m, n) : m, strchr("ad", letter) ? n : k,
                   letter != 'a');
    } else if (letter == 'p') {
        add_array(workload, (has_arrays ? 512 : 1) * least + 8192, true);
        for (int64_t i = 0; i < least; i++)
            lapack_set_integer_at(&workload->call, workload->count - 1, i, i + 1);
    } else if (letter == 't') {
        char *const vector = add_array(workload, larger(least, k), has_arrays)->array;
        for (int64_t i = 0; vector && i < larger(least, k); i++)
            scalar_store(shape->precision, vector + i * element_bytes(shape->precision),
                         (struct scalar){1.9, 0});
    } else {
        add_array(workload, room, has_arrays);
        if (!strchr("yc", letter))
            add_scalar(workload, letter == 'u' ? m : letter == 'v' ? least : room);
    }
}

void lapack_workload_open(struct lapack_workload *workload, const struct shape *shape,
                          struct cpu_library *library)
{
    *workload = (struct lapack_workload){
        .call = {.routine = lapack_routines[shape->routine - ROUTINE_COUNT],
                 .precision = shape->precision,
                 .arguments = workload->arguments,
                 .has_wide_integers = library && library->width == WIDTH_64,
                 .library = library},
        .shape = *shape};
    for (const char *letter = letters_of(shape->routine); *letter; letter++)
        add_argument(workload, *letter);
}

void lapack_workload_reset(const struct lapack_workload *workload)
{
    for (int i = 0; i < workload->count; i++)
        if (workload->storage[i].original)
            memcpy(workload->storage[i].array, workload->storage[i].original,
                   workload->storage[i].bytes);
}

void lapack_workload_forward(const struct lapack_workload *workload)
{
    const enum precision precision = workload->shape.precision;
    int strings = 0;
    for (const char *letter = letters_of(workload->shape.routine); *letter; letter++)
        strings += isupper(*letter) != 0;
    cpu_lapack_call(workload->call.library, precision,
                    routine_name(workload->shape.routine, precision), workload->arguments,
                    workload->count, strings);
}

void lapack_workload_close(const struct lapack_workload *workload)
{
    for (int i = 0; i < workload->count; i++) {
        free(workload->storage[i].array);
        free(workload->storage[i].original);
    }
}
