/* Prints every element of some results from GSL, one number to a line. */
#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

int main(void)
{
    enum { ORDER = 80 };
    gsl_matrix *a = gsl_matrix_alloc(ORDER, ORDER), *c = gsl_matrix_alloc(ORDER, ORDER);
    for (size_t i = 0; i < (size_t)ORDER * ORDER; i++)
        a->data[i] = sin((double)(i * i));
    gsl_matrix_set_identity(c);
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 0.7, a, a, ORDER, c);
    gsl_matrix_fprintf(stdout, c, "%.17g");
    /* A recursive factorisation, made of dtrsm and dsyrk. */
    gsl_linalg_cholesky_decomp1(c);
    gsl_matrix_fprintf(stdout, c, "%.17g");
    gsl_matrix_free(a);
    gsl_matrix_free(c);
    return 0;
}
