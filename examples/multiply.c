/* Times the product of two N x N matrices through plain CBLAS.

   multiply N [--save FILE | --compare FILE] [--warm-up SECONDS]

   --save keeps the product, and --compare prints how far this one is from a saved one, and fails
   if that is more than rounding. --warm-up repeats the product for so long before timing it. */
#include "example.h"

#include <cblas.h>
#include <float.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>

enum { LARGEST_SIZE = 32768, TIMED_CALLS = 3 };

static double time_product(int n, const double *a, const double *b, double *c)
{
    const double start = seconds_now();
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 0, c, n);
    return seconds_now() - start;
}

static void save(const char *path, const double *product, size_t count)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(product, sizeof *product, count, file) != count || fclose(file) != 0)
        err(EXIT_FAILURE, "cannot write %s", path);
}

static void compare(const char *path, const double *product, size_t count, double tolerance)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        err(EXIT_FAILURE, "cannot read %s", path);
    double *saved = zeroed(count, sizeof *saved);
    if (fread(saved, sizeof *saved, count, file) != count || fgetc(file) != EOF)
        errx(EXIT_FAILURE, "%s does not hold a product of this size", path);
    fclose(file);
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        const double difference = fabs(product[i] - saved[i]);
        largest = isnan(difference) ? INFINITY : fmax(largest, difference);
    }
    free(saved);
    printf("largest difference: %.2g (rounding allows %.2g)\n", largest, tolerance);
    if (largest > tolerance)
        errx(EXIT_FAILURE, "the products differ");
}

static _Noreturn void usage(void)
{
    errx(EXIT_FAILURE, "usage: multiply N [--save FILE | --compare FILE] [--warm-up SECONDS]");
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"save", required_argument, NULL, 's'},
                                            {"compare", required_argument, NULL, 'c'},
                                            {"warm-up", required_argument, NULL, 'w'},
                                            {0}};
    const char *save_path = NULL, *compare_path = NULL;
    int warm_up_seconds = 0;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 's')
            save_path = optarg;
        else if (option == 'c')
            compare_path = optarg;
        else if (option == 'w')
            warm_up_seconds = number_argument("--warm-up", optarg, 3600);
        else
            usage();
    }
    if (optind != argc - 1)
        usage();
    const int n = number_argument("N", argv[optind], LARGEST_SIZE);
    const size_t count = (size_t)n * (size_t)n;
    double *a = zeroed(3 * count, sizeof *a), *b = a + count, *c = b + count;
    for (size_t i = 0; i < 2 * count; i++)
        a[i] = next_random() * 0x1p-31 - 1;

    for (double spent = time_product(n, a, b, c); spent < warm_up_seconds;)
        spent += time_product(n, a, b, c);
    double best = INFINITY;
    for (int call = 0; call < TIMED_CALLS; call++)
        best = fmin(best, time_product(n, a, b, c));
    printf("dgemm, n = %d: %.2f ms, %.1f GFLOP/s\n", n, best * 1e3, 2e-9 * n * n * n / best);

    /* Each entry sums n terms of at most 1, with a relative error of at most n * epsilon / 2. */
    if (compare_path)
        compare(compare_path, c, count, DBL_EPSILON * n * n);
    if (save_path)
        save(save_path, c, count);
    free(a);
    return EXIT_SUCCESS;
}
