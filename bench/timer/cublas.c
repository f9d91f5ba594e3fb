/* cuBLAS with copies: upload what the routine reads, run it, download what it writes. The handle
   and the device memory are kept between calls. */
#include "../support.h"
#include "backend.h"
#include "cudart.h"

#include <ctype.h>
#include <stdio.h>

/* A triangle travels as a staircase of panels this many columns wide. */
enum { PANEL_COLUMNS = 512 };

/* The values of cublasOperation_t, cublasSideMode_t, cublasFillMode_t and cublasDiagType_t. */
enum { OP_N, OP_T, OP_C };
enum { SIDE_LEFT, SIDE_RIGHT };
enum { FILL_LOWER, FILL_UPPER };
enum { DIAG_NON_UNIT };

/* Scalars are passed by address, so one prototype serves all precisions. */
typedef const void *in;
typedef int gemm_routine(void *, int, int, int, int, int, in, in, int, in, int, in, void *, int);
typedef int symm_routine(void *, int, int, int, int, in, in, int, in, int, in, void *, int);
typedef int syrk_routine(void *, int, int, int, int, in, in, int, in, void *, int);
typedef symm_routine syr2k_routine;
typedef int trmm_routine(void *, int, int, int, int, int, int, in, in, int, in, int, void *, int);
typedef int trsm_routine(void *, int, int, int, int, int, int, in, in, int, void *, int);

typedef struct {
    char *data;
    size_t capacity;
} device_buffer;

static void *library, *handle, *routine;
static device_buffer device_a, device_b, device_c;

static void reserve(device_buffer *buffer, size_t bytes)
{
    if (bytes <= buffer->capacity)
        return;
    cuda_free(buffer->data);
    *buffer = (device_buffer){cuda_allocate(bytes), bytes};
}

static void prepare(const blas_call *call)
{
    if (!library) {
        cuda_open();
        library = require_library("libcublas.so");
        int (*create)(void **) = require_symbol(library, "cublasCreate_v2");
        cuda_require(create(&handle), "cublasCreate");
    }
    char name[32];
    snprintf(name, sizeof name, "cublas%c%s_v2", toupper(call->routine[0]), call->routine + 1);
    routine = require_symbol(library, name);
    reserve(&device_a, matrix_bytes(call, &call->a));
    reserve(&device_b, matrix_bytes(call, call->family == TRMM ? &call->c : &call->b));
    reserve(&device_c, matrix_bytes(call, &call->c));
}

/* Copies a whole matrix, or of a triangle the panels that cover it, or only their square blocks on
   the diagonal. */
static void copy(const blas_call *call, const matrix *x, const device_buffer *buffer,
                 copy_direction direction, bool diagonal_only)
{
    const size_t size = element_size(call), rows = (size_t)x->rows, columns = (size_t)x->columns;
    const size_t width = x->triangle ? PANEL_COLUMNS : columns;
    for (size_t left = 0; left < columns; left += width) {
        const size_t right = left + width < columns ? left + width : columns;
        const size_t top = diagonal_only || x->triangle == 'L' ? left : 0;
        const size_t bottom = diagonal_only || x->triangle == 'U' ? right : rows;
        const size_t offset = (left * rows + top) * size;
        cuda_copy(direction, (char *)x->data + offset, buffer->data + offset, (bottom - top) * size,
                  rows * size, right - left);
    }
}

static int operation(char flag)
{
    return flag == 'N' ? OP_N : flag == 'T' ? OP_T : OP_C;
}

static int launch(const blas_call *call)
{
    const scalar alpha = call_scalar(call, call->alpha), beta = call_scalar(call, call->beta);
    const int side = call->side == 'L' ? SIDE_LEFT : SIDE_RIGHT;
    const int uplo = call->uplo == 'L' ? FILL_LOWER : FILL_UPPER;
    const int trans = operation(call->trans_a), m = call->m, n = call->n, k = call->k;
    const int lda = call->a.rows, ldb = call->b.rows, ldc = call->c.rows;
    void *a = device_a.data, *b = device_b.data, *c = device_c.data;
    switch (call->family) {
    case GEMM:
        return ((gemm_routine *)routine)(handle, trans, operation(call->trans_b), m, n, k, &alpha,
                                         a, lda, b, ldb, &beta, c, ldc);
    case SYMM:
        return ((symm_routine *)routine)(handle, side, uplo, m, n, &alpha, a, lda, b, ldb, &beta, c,
                                         ldc);
    case SYRK:
        return ((syrk_routine *)routine)(handle, uplo, trans, n, k, &alpha, a, lda, &beta, c, ldc);
    case SYR2K:
        return ((syr2k_routine *)routine)(handle, uplo, trans, n, k, &alpha, a, lda, b, ldb, &beta,
                                          c, ldc);
    case TRMM: /* out of place, which is its faster form */
        return ((trmm_routine *)routine)(handle, side, uplo, trans, DIAG_NON_UNIT, m, n, &alpha, a,
                                         lda, b, ldc, c, ldc);
    default:
        return ((trsm_routine *)routine)(handle, side, uplo, trans, DIAG_NON_UNIT, m, n, &alpha, a,
                                         lda, c, ldc);
    }
}

static double run(const blas_call *call)
{
    copy(call, &call->a, &device_a, TO_DEVICE, false);
    copy(call, &call->b, &device_b, TO_DEVICE, false);
    if (call_reads_output(call))
        copy(call, &call->c, call->family == TRMM ? &device_b : &device_c, TO_DEVICE, false);
    else if (call->c.triangle) /* the download overwrites these parts of the other triangle */
        copy(call, &call->c, &device_c, TO_DEVICE, true);
    cuda_wait();
    const double start = now();
    cuda_require(launch(call), call->routine);
    cuda_wait();
    const double kernel_seconds = now() - start;
    copy(call, &call->c, &device_c, TO_HOST, false);
    return kernel_seconds;
}

const backend cublas_backend = {"cublas", prepare, run};
