/* The CPU's figures are fitted to OpenBLAS and MKL. */
#include "lapack/orthogonal_cost.h"

#include "base/arithmetic.h"
#include "lapack/svd.h"
#include "lapack/system_cost.h"

#include <math.h>

/* CPU libraries work in blocks of 32 reflectors, too thin for the full speed of a product. */
static void add_thin_products(const struct lapack_call *call, double multiply_adds,
                              struct lapack_work *work)
{
    add_products(call, multiply_adds, work);
    work->cpu_flops += 0.5 * multiply_adds * real_multiply_adds(call->precision);
}

void add_reflector_cost(const struct lapack_call *call, int64_t length, int64_t count, int64_t cols,
                        struct lapack_work *work)
{
    const double elements = (double)count * ((double)length - (double)count / 2);
    add_thin_products(call, 2 * elements * (double)cols, work);
    work->cpu_flops += serial_flops(call, 100 * elements * real_multiply_adds(call->precision));
    work->device_flops += 512 * elements * real_multiply_adds(call->precision);
    work->steps += 10 + (double)count / 16;
}

void add_qr_cost(const struct lapack_call *call, int64_t rows, int64_t cols,
                 struct lapack_work *work)
{
    const double m = (double)rows, n = (double)cols, k = (double)smaller(rows, cols);
    const double elements = k * (m - k / 2);
    add_thin_products(call, 2 * k * (m * n - (m + n) * k / 2 + k * k / 3), work);
    work->cpu_flops +=
        serial_flops(call, 300 * elements * (double)reals_per_element(call->precision));
    work->device_bytes += 50 * elements * (double)element_bytes(call->precision);
    work->steps += 20 + k / 4;
    work->meetings += 1.5 * k;
}

void add_singular_value_cost(const struct lapack_call *call, int64_t rows, int64_t cols,
                             struct lapack_work *work)
{
    if (svd_begins_with_qr(rows, cols)) {
        add_qr_cost(call, rows, cols, work);
        rows = cols;
    }
    const double n = (double)cols, elements = n * n * ((double)rows - n / 3);
    add_thin_products(call, elements, work);
    /* The other half of the reduction is bound by memory, and gains little from more threads. */
    work->cpu_flops +=
        12 * elements * (double)reals_per_element(call->precision) * sqrt(serial_flops(call, 1));
    work->cpu_flops += serial_flops(call, 800 * n * n);
    work->device_bytes += elements * (double)element_bytes(call->precision);
    work->steps += 20 + n / 2;
    work->meetings += 6 * n;
}

void add_singular_vector_cost(const struct lapack_call *call, int64_t cols,
                              struct lapack_work *work)
{
    const double n = (double)cols;
    work->cpu_flops += 3 * n * n * n + serial_flops(call, 2500 * n * n);
    work->device_flops += 16 * n * n * n;
    work->steps += 200 + n / 8;
}

void add_rotation_cost(const struct lapack_call *call, int64_t cols, int sides,
                       struct lapack_work *work)
{
    const double n = (double)cols, parts = (double)reals_per_element(call->precision);
    work->cpu_flops += serial_flops(call, 30 * sides * parts * n * n * n);
}
