/* A CBLAS program as a user would write it, for linking with -lshuntcblas alone. It prints one
   result from each level and the library's counters. With an argument, it makes an invalid call. */
#include <cblas.h>
#include <inttypes.h>
#include <shuntblas.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    (void)argv;
    const double counting[] = {1, 2, 3, 4, 5, 6};
    double vector[] = {1, 1}, product[] = {1, 2, 3, 4};
    if (argc > 1)
        cblas_xerbla(2, "my_routine", "the value %d is %s\n", 7, "100%s wrong");
    shuntblas_read_counter(SHUNTBLAS_CPU_CALLS);

    printf("ddot %g\n", cblas_ddot(6, counting, 1, counting, 1));
    cblas_dgemv(CblasRowMajor, CblasNoTrans, 2, 3, 1, counting, 3, counting, 1, 10, vector, 1);
    printf("dgemv %g %g\n", vector[0], vector[1]);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 2, 3, 2, counting, 2, counting, 3, 3,
                product, 2);
    printf("dgemm %g %g %g %g\n", product[0], product[1], product[2], product[3]);
    printf("device %" PRIu64 " cpu %" PRIu64 " version %s\n",
           shuntblas_read_counter(SHUNTBLAS_DEVICE_CALLS),
           shuntblas_read_counter(SHUNTBLAS_CPU_CALLS), shuntblas_version());
    return 0;
}
