/* MOCK_WIDE: the plain names take 64-bit integers.   MOCK_PLAIN_ONLY: there are no other names. */
#include "blas.h"

static mock_record record;

const mock_record *mock_blas_record(void)
{
    return &record;
}

/* Takes all that any routine can be given: invoke.h says why one prototype does for all. */
#define PARAMETERS                                                                                 \
    double r0, double r1, uint64_t w0, uint64_t w1, uint64_t w2, uint64_t w3, uint64_t w4,         \
        uint64_t w5, uint64_t w6, uint64_t w7, uint64_t w8, uint64_t w9, uint64_t w10,             \
        uint64_t w11, uint64_t w12, uint64_t w13, uint64_t w14
#define SYMBOL(name)                                                                               \
    void name(PARAMETERS);                                                                         \
    void name(PARAMETERS)                                                                          \
    {                                                                                              \
        record = (mock_record){record.calls + 1,                                                   \
                               #name,                                                              \
                               {r0, r1},                                                           \
                               {w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14}}; \
    }

// clang-format off
#ifdef MOCK_PLAIN_ONLY
#define ROUTINE(name) SYMBOL(cblas_##name) SYMBOL(name##_)
#else
#define ROUTINE(name)                                       \
    SYMBOL(cblas_##name)            SYMBOL(name##_)         \
    SYMBOL(cblas_##name##64_)       SYMBOL(name##_64_)      \
    SYMBOL(cblas_##name##_64)       SYMBOL(name##_64)       \
    SYMBOL(scipy_cblas_##name)      SYMBOL(scipy_##name##_) \
    SYMBOL(scipy_cblas_##name##64_) SYMBOL(scipy_##name##_64_)
#endif
#define COMPLEX(operation) ROUTINE(c##operation) ROUTINE(z##operation)
#define ALL(operation) ROUTINE(s##operation) ROUTINE(d##operation) COMPLEX(operation)

ALL(gemm) ALL(symm) ALL(syrk) ALL(syr2k) ALL(trmm) ALL(trsm)
COMPLEX(hemm) COMPLEX(herk) COMPLEX(her2k)

#ifdef MOCK_WIDE
typedef int64_t integer;
#else
typedef int32_t integer;
#endif
// clang-format on

/* The routine by which shuntblas tells the width of integers. */
double ddot_(const integer *n, const double *x, const integer *incx, const double *y,
             const integer *incy);
double ddot_(const integer *n, const double *x, const integer *incx, const double *y,
             const integer *incy)
{
    double sum = 0;
    for (int64_t i = 0; i < *n; i++)
        sum += x[i * *incx] * y[i * *incy];
    return sum;
}

#ifndef MOCK_PLAIN_ONLY
__typeof__(ddot_) scipy_ddot_ __attribute__((alias("ddot_")));
#endif
