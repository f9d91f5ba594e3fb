/* summa SIZE PANEL [WARM_UP_SECONDS]: the product of two matrices spread over a grid of MPI ranks,
   by SUMMA. For each panel, its owners broadcast their parts of A along grid rows and of B along
   grid columns, and every rank adds their product to its block of C. Fails if C is wrong. */
#include "support.h"

#include <err.h>
#include <float.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_SIZE = 32768, LONGEST_WARM_UP = 600, SAMPLES = 16, TIMED_ROUNDS = 3 };

void dgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc, size_t, size_t);

/* This rank's share of A, or of the transpose of B. Either is cut into strips, one for each grid
   row or column, and a strip's panels are dealt out in turn among the ranks that need it. */
typedef struct {
    MPI_Comm sharers;
    int sharer, sharer_count;
    int first_row, rows;
    uint64_t seed;
    double *owned, *received;
} operand;

static int size, panel;

static double entry(const operand *x, int row, int column)
{
    return noise(x->seed + (uint64_t)column * (uint64_t)size + (uint64_t)(x->first_row + row));
}

static double *panel_memory(const operand *x, int index)
{
    if (index % x->sharer_count != x->sharer)
        return x->received;
    return x->owned + (size_t)(index / x->sharer_count) * (size_t)panel * (size_t)x->rows;
}

static operand make_operand(int strip, int strips, int sharer, int sharer_count, uint64_t seed)
{
    operand x = {.sharer = sharer, .sharer_count = sharer_count, .seed = seed};
    MPI_Comm_split(MPI_COMM_WORLD, strip, sharer, &x.sharers);
    x.first_row = size * strip / strips;
    x.rows = size * (strip + 1) / strips - x.first_row;
    const size_t panel_bytes = (size_t)panel * (size_t)x.rows * sizeof(double);
    x.owned = allocate((size_t)(size / panel / sharer_count) + 1, panel_bytes);
    x.received = allocate(1, panel_bytes);
    for (int index = sharer; index < size / panel; index += sharer_count) {
        double *next = panel_memory(&x, index);
        for (int column = index * panel; column < (index + 1) * panel; column++)
            for (int row = 0; row < x.rows; row++)
                *next++ = entry(&x, row, column);
    }
    return x;
}

static const double *share_panel(const operand *x, int index)
{
    double *memory = panel_memory(x, index);
    MPI_Bcast(memory, x->rows * panel, MPI_DOUBLE, index % x->sharer_count, x->sharers);
    return memory;
}

/* Each time is that of the slowest rank. */
typedef struct {
    double seconds, dgemm_seconds;
    int ranks_on_device;
} round_result;

static round_result multiply(const operand *a, const operand *b, double *c)
{
    round_result result = {0};
    const uint64_t device_calls_before = device_calls();
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = now();
    for (int index = 0; index < size / panel; index++) {
        const double *a_panel = share_panel(a, index), *b_panel = share_panel(b, index);
        const double alpha = 1, beta = index > 0, call_start = now();
        dgemm_("N", "T", &a->rows, &b->rows, &panel, &alpha, a_panel, &a->rows, b_panel, &b->rows,
               &beta, c, &a->rows, 1, 1);
        result.dgemm_seconds += now() - call_start;
    }
    result.seconds = now() - start;
    result.ranks_on_device = device_calls() > device_calls_before;
    MPI_Allreduce(MPI_IN_PLACE, &result.seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &result.dgemm_seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &result.ranks_on_device, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return result;
}

static void check_block(const operand *a, const operand *b, const double *c)
{
    for (int s = 0; s <= SAMPLES; s++) {
        const int row = (a->rows - 1) * s / SAMPLES,
                  column = (b->rows - 1) * (SAMPLES - s) / SAMPLES;
        double sum = 0, magnitude = 0;
        for (int p = 0; p < size; p++) {
            const double term = entry(a, row, p) * entry(b, column, p);
            sum += term;
            magnitude += fabs(term);
        }
        const double got = c[(size_t)column * (size_t)a->rows + (size_t)row];
        if (!(fabs(got - sum) <= size * DBL_EPSILON * magnitude))
            errx(EXIT_FAILURE, "wrong product: %.17g, not %.17g", got, sum);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (argc < 3 || argc > 4)
        errx(EXIT_FAILURE, "usage: summa SIZE PANEL [WARM_UP_SECONDS]");
    size = parse_count(argv[1], LARGEST_SIZE);
    panel = parse_count(argv[2], size);
    const int warm_up_seconds = argc == 4 ? parse_count(argv[3], LONGEST_WARM_UP) : 0;
    int rank, ranks, grid[2] = {0, 0};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (size % panel != 0 || size < ranks)
        errx(EXIT_FAILURE, "the size must be a multiple of the panel, and at least the ranks");
    MPI_Dims_create(ranks, 2, grid);
    const int row = rank / grid[1], column = rank % grid[1];
    const operand a = make_operand(row, grid[0], column, grid[1], 0);
    const operand b = make_operand(column, grid[1], row, grid[0], UINT64_C(1) << 40);
    double *c = allocate((size_t)a.rows * (size_t)b.rows, sizeof *c);

    const round_result first = multiply(&a, &b, c);
    round_result best = first;
    for (double spent = first.seconds; best.ranks_on_device < ranks && spent < warm_up_seconds;) {
        best = multiply(&a, &b, c);
        spent += best.seconds;
    }
    /* A round that takes seconds is steady enough to be timed once. */
    for (int round = 0; round < TIMED_ROUNDS && (round == 0 || best.seconds < 1); round++) {
        const round_result next = multiply(&a, &b, c);
        if (round == 0 || next.seconds < best.seconds)
            best = next;
    }
    check_block(&a, &b, c);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("reply first_seconds=%g seconds=%g dgemm_seconds=%g ranks_on_device=%d\n",
               first.seconds, best.seconds, best.dgemm_seconds, best.ranks_on_device);
    free(c);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
