/* Every merge multiplies by a whole matrix, in which deflated vectors are mere columns. That costs
   more operations than LAPACK's way, but no size depends on the values, so the host never waits. */
#include "lapack/tridiagonal_eigen.h"

#include "base/arithmetic.h"
#include "device/blas.h"
#include "device/transfer.h"
#include "lapack/choice.h"

#include <math.h>

/* The columns of `reals` and `integers` in tridiagonal_eigen.cl. */
enum { REAL_COLUMNS = 13, INTEGER_COLUMNS = 4 };
enum { PRODUCT_COLS = 8, LARGEST_GROUP = 64 };

/* A work-group shares the sums of one root, and most of those are short. */
static int64_t group_size(const struct device *device)
{
    return smaller(lapack_choice(device).group, LARGEST_GROUP);
}

static void define(const struct device *device, enum precision precision,
                   struct macro macros[MOST_MODULE_MACROS])
{
    lapack_define(device, precision, macros);
    macros[0] = (struct macro){"GROUP", group_size(device)};
    macros[LAPACK_MACRO_COUNT] = (struct macro){"PRODUCT_COLS", PRODUCT_COLS};
}

/* The matrix with ones beside a zero diagonal has cosines as values and sines as vectors. Its
   halves mirror each other, so merging them deflates. */
static enum outcome check(struct device *device, enum precision precision)
{
    const int64_t n = group_size(device) + 2;
    double host[LARGEST_GROUP + 2][2];
    const struct view results = view_of_array(host, precision, n, 2);
    device_begin(device);
    const struct device_matrix both = device_allocate(device, precision, n, 2);
    const struct device_matrix ones = device_allocate(device, precision, n - 1, 1);
    device_fill(device, 0, 0, both);
    device_fill(device, 1, 1, ones);
    tridiagonal_eigenvectors(device, device_columns(both, 0, 1), ones, n - 1,
                             device_columns(both, 1, 1));
    device_download(device, results, both);
    enum outcome outcome = device_end(device);
    for (int64_t i = 0; i < n && outcome == OUTCOME_DONE; i++) {
        const double angle = M_PI * (double)(i + 1) / (double)(n + 1);
        const double value = scalar_load(precision, view_address(&results, i, 0)).real;
        const double entry = scalar_load(precision, view_address(&results, i, 1)).real;
        if (!(fabs(value + 2 * cos(angle)) < 1e-4 &&
              fabs(fabs(entry) - sqrt(2.0 / (double)(n + 1)) * sin(angle)) < 1e-3))
            outcome = OUTCOME_DECLINED;
    }
    return outcome;
}

static const struct module module = {"tridiagonal eigenproblem",
                                     {"meeting.cl", "secular.cl", "tridiagonal_eigen.cl"},
                                     define,
                                     check};

bool prepare_tridiagonal_eigen(struct device *device, enum precision precision)
{
    return device_prepare_blas(device, precision) && device_prepare(device, &module, precision);
}

/* The nodes of one level of the tree. The root is level 0. */
struct level {
    struct device *device;
    int64_t n, number;
    struct device_matrix values, couplings, reals, integers;
};

#define LEVEL_ARGUMENTS(level, ...)                                                                \
    ARGUMENTS(int_argument((level)->n), int_argument((level)->number), writes((level)->reals),     \
              __VA_ARGS__)

static int64_t largest_node(int64_t n, int64_t level)
{
    return divide_up(n, INT64_C(1) << level);
}

static void launch(const struct level *level, const char *kernel, int64_t groups, int64_t across,
                   const struct kernel_argument *arguments)
{
    device_launch(level->device,
                  (struct kernel_launch){&module,
                                         level->values.precision,
                                         kernel,
                                         {groups, across},
                                         {group_size(level->device), 1}},
                  arguments);
}

static int64_t groups_for_rows(const struct level *level)
{
    return divide_up(level->n, group_size(level->device));
}

/* Leaves the nodes' eigenvalues in `values`, and in `update` the columns from number `first` on of
   the matrices that turn the vectors of their halves into their own. */
static void merge_values(const struct level *level, int64_t first, struct device_matrix update)
{
    const struct kernel_argument integers = writes(level->integers);
    launch(level, "sort_halves", groups_for_rows(level), 1,
           LEVEL_ARGUMENTS(level, integers, reads(level->values), reads(level->couplings)));
    launch(level, "deflate", INT64_C(1) << level->number, 1, LEVEL_ARGUMENTS(level, integers));
    launch(level, "find_roots", level->n, 1, LEVEL_ARGUMENTS(level, integers));
    launch(level, "correct_weights", level->n, 1, LEVEL_ARGUMENTS(level, integers));
    launch(level, "form_vectors", level->n, 1,
           LEVEL_ARGUMENTS(level, integers, writes(level->values), writes(update),
                           int_argument(first), int_argument(update.cols)));
}

/* Each matrix holds a node's block in the node's rows, from column 0 on. */
static void merge_vectors(const struct level *level, struct device_matrix halves,
                          struct device_matrix update, struct device_matrix merged)
{
    const int64_t n = level->n, number = level->number;
    if (largest_node(n, number) <= 2 * lapack_choice(level->device).block) {
        launch(level, "multiply_halves", groups_for_rows(level),
               divide_up(update.cols, PRODUCT_COLS),
               ARGUMENTS(int_argument(n), int_argument(number), reads(halves), reads(update),
                         writes(merged), int_argument(update.cols)));
        return;
    }
    for (int64_t half = 0; half < INT64_C(2) << number; half++) {
        const int64_t top = half * n >> (number + 1), rows = ((half + 1) * n >> (number + 1)) - top;
        const int64_t order = ((half / 2 + 1) * n >> number) - (half / 2 * n >> number);
        const int64_t cols = smaller(order, update.cols);
        device_gemm(level->device, 1, device_block(halves, top, 0, rows, rows),
                    device_block(update, top, 0, rows, cols), 0,
                    device_block(merged, top, 0, rows, cols));
    }
}

int64_t tridiagonal_eigen_workspace(int64_t n, int64_t count)
{
    const int64_t half = largest_node(n, 1), quarter = largest_node(n, 2);
    return n *
           (REAL_COLUMNS + INTEGER_COLUMNS + (count ? larger(count, half) + half + quarter : 0));
}

void tridiagonal_eigenvectors(struct device *device, struct device_matrix diagonal,
                              struct device_matrix off_diagonal, int64_t first,
                              struct device_matrix vectors)
{
    const enum precision precision = diagonal.precision;
    const int64_t n = diagonal.rows, has_vectors = vectors.cols > 0;
    struct level level = {.device = device,
                          .n = n,
                          .values = diagonal,
                          .couplings = off_diagonal,
                          .reals = device_allocate(device, precision, n, REAL_COLUMNS),
                          .integers = device_allocate(device, SINGLE, n, INTEGER_COLUMNS)};
    const struct device_matrix updates = device_allocate(
        device, precision, n, has_vectors * larger(vectors.cols, largest_node(n, 1)));
    /* The vectors of the even levels below the root, and of the odd ones. */
    const struct device_matrix blocks[2] = {
        device_allocate(device, precision, n, has_vectors * largest_node(n, 2)),
        device_allocate(device, precision, n, has_vectors * largest_node(n, 1))};

    while (largest_node(n, level.number) > 2)
        level.number++;
    launch(&level, "tear", groups_for_rows(&level), 1,
           LEVEL_ARGUMENTS(&level, writes(level.integers), writes(diagonal), reads(off_diagonal)));
    device_fill(device, 1, 1, device_columns(blocks[(level.number + 1) % 2], 0, has_vectors));
    for (; level.number >= 0; level.number--) {
        const bool is_root = level.number == 0;
        const struct device_matrix update = device_columns(
            updates, 0, is_root ? vectors.cols : has_vectors * largest_node(n, level.number));
        merge_values(&level, is_root ? first : 0, update);
        if (has_vectors)
            merge_vectors(&level, blocks[(level.number + 1) % 2], update,
                          is_root ? vectors : blocks[level.number % 2]);
    }
    const struct device_matrix used[] = {level.reals, level.integers, updates, blocks[0],
                                         blocks[1]};
    for (int i = 0; i < COUNT_OF(used); i++)
        device_free(device, used[i]);
}
