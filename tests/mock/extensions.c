#include "extensions.h"

#include <stdbool.h>
#include <stddef.h>

enum { ROW_MAJOR = 101, FIRST_TRANS = 111, UPPER = 121 };

struct matrix {
    double *reals;
    int stride;
    char trans;
};

struct product {
    int parts; /* reals in an element */
    bool is_row_major;
    char uplo; /* 0 for all of C */
    int m, n, k;
    const double *alpha, *beta;
    struct matrix a, b, c;
};

static double complex value_at(const struct product *p, const double *element)
{
    return element[0] + (p->parts == 2 ? element[1] * I : 0);
}

static double *address(const struct product *p, struct matrix x, ptrdiff_t row, ptrdiff_t col)
{
    const bool is_across = (x.trans != 'N') != p->is_row_major;
    return x.reals + (is_across ? col + row * x.stride : row + col * x.stride) * p->parts;
}

static double complex element(const struct product *p, struct matrix x, int row, int col)
{
    const double complex value = value_at(p, address(p, x, row, col));
    return x.trans == 'C' ? conj(value) : value;
}

static void multiply(const struct product *p)
{
    for (int j = 0; j < p->n; j++)
        for (int i = p->uplo == 'L' ? j : 0; i < (p->uplo == 'U' ? j + 1 : p->m); i++) {
            double complex sum = 0;
            for (int l = 0; l < p->k; l++)
                sum += element(p, p->a, i, l) * element(p, p->b, l, j);
            sum = value_at(p, p->alpha) * sum + value_at(p, p->beta) * element(p, p->c, i, j);
            address(p, p->c, i, j)[0] = creal(sum);
            if (p->parts == 2)
                address(p, p->c, i, j)[1] = cimag(sum);
        }
}

static char letter(int trans)
{
    return (char)(trans < FIRST_TRANS ? trans : "NTC"[trans - FIRST_TRANS]);
}

#define GROUP_LOOP(parts, is_row_major, groups)                                                    \
    for (ptrdiff_t g = 0, at = 0; g < (groups); g++)                                               \
        for (int i = 0; i < sizes[g]; i++, at++)                                                   \
    multiply(&(struct product){parts,                                                              \
                               is_row_major,                                                       \
                               0,                                                                  \
                               m[g],                                                               \
                               n[g],                                                               \
                               k[g],                                                               \
                               (const double *)alpha + g * (parts),                                \
                               (const double *)beta + g * (parts),                                 \
                               {a[at], lda[g], letter(trans_a[g])},                                \
                               {b[at], ldb[g], letter(trans_b[g])},                                \
                               {c[at], ldc[g], 'N'}})

void cblas_dgemm_batch(int layout, GROUPS(int), int groups, const int *sizes)
{
    GROUP_LOOP(1, layout == ROW_MAJOR, groups);
}

void cblas_zgemm_batch(int layout, GROUPS(int), int groups, const int *sizes)
{
    GROUP_LOOP(2, layout == ROW_MAJOR, groups);
}

void dgemm_batch_(GROUPS(char), const int *groups, const int *sizes)
{
    GROUP_LOOP(1, false, *groups);
}

static void multiply_strided(struct product p, ptrdiff_t stride_a, ptrdiff_t stride_b,
                             ptrdiff_t stride_c, int count)
{
    for (int i = 0; i < count; i++) {
        multiply(&p);
        p.a.reals += stride_a * p.parts;
        p.b.reals += stride_b * p.parts;
        p.c.reals += stride_c * p.parts;
    }
}

void cblas_dgemm_batch_strided(int layout, int trans_a, int trans_b, int m, int n, int k,
                               double alpha, void *a, int lda, int stride_a, void *b, int ldb,
                               int stride_b, double beta, void *c, int ldc, int stride_c, int count)
{
    multiply_strided((struct product){1,
                                      layout == ROW_MAJOR,
                                      0,
                                      m,
                                      n,
                                      k,
                                      &alpha,
                                      &beta,
                                      {a, lda, letter(trans_a)},
                                      {b, ldb, letter(trans_b)},
                                      {c, ldc, 'N'}},
                     stride_a, stride_b, stride_c, count);
}

void zgemm_batch_strided_(const char *trans_a, const char *trans_b, const int *m, const int *n,
                          const int *k, const void *alpha, void *a, const int *lda,
                          const int *stride_a, void *b, const int *ldb, const int *stride_b,
                          const void *beta, void *c, const int *ldc, const int *stride_c,
                          const int *count)
{
    multiply_strided((struct product){2,
                                      false,
                                      0,
                                      *m,
                                      *n,
                                      *k,
                                      alpha,
                                      beta,
                                      {a, *lda, *trans_a},
                                      {b, *ldb, *trans_b},
                                      {c, *ldc, 'N'}},
                     *stride_a, *stride_b, *stride_c, *count);
}

void cblas_zgemmt(int layout, int uplo, int trans_a, int trans_b, int n, int k, const void *alpha,
                  void *a, int lda, void *b, int ldb, const void *beta, void *c, int ldc)
{
    multiply(&(struct product){2,
                               layout == ROW_MAJOR,
                               uplo == UPPER ? 'U' : 'L',
                               n,
                               n,
                               k,
                               alpha,
                               beta,
                               {a, lda, letter(trans_a)},
                               {b, ldb, letter(trans_b)},
                               {c, ldc, 'N'}});
}

void dgemmtr_(const char *uplo, const char *trans_a, const char *trans_b, const int *n,
              const int *k, const void *alpha, void *a, const int *lda, void *b, const int *ldb,
              const void *beta, void *c, const int *ldc)
{
    multiply(&(struct product){1,
                               false,
                               *uplo,
                               *n,
                               *n,
                               *k,
                               alpha,
                               beta,
                               {a, *lda, *trans_a},
                               {b, *ldb, *trans_b},
                               {c, *ldc, 'N'}});
}
