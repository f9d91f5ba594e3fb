/* The launches of the level-3 kernels, which blas.h and the streamed schedules share. Sizes are in
   elements. */
#ifndef SHUNTBLAS_DEVICE_PRODUCT_H
#define SHUNTBLAS_DEVICE_PRODUCT_H

#include "device/programs.h"
#include "matrix/screen.h"

/* Display drivers reset a device whose kernel runs for long. */
#define LONGEST_LAUNCH_NANOSECONDS 100000000

/* Storing and adding up one more plane costs about as much as this many steps of k. */
enum { LEAST_SLICE_DEPTH = 128 };

/* As in a call record, both factors have k as their column index. */
struct factor {
    struct device_matrix matrix;
    struct scalar scale; /* applied after any conjugation */
};

/* Each is a list of tiles, `pitch` deep. */
struct packed_factors {
    struct device_matrix buffers[SIDE_COUNT];
    int64_t pitch;
    int64_t reused_rows[SIDE_COUNT]; /* how many they hold, if several products use them; else 0 */
};

/* Packs a piece of a factor at `first_row` and `first_depth`. Writes whole tiles of rows and whole
   steps of depth, padding both with zeros. */
void product_pack(struct device *device, const struct product_kernels *kernels, enum side side,
                  const struct factor *piece, const struct packed_factors *packed,
                  int64_t first_row, int64_t first_depth);

/* output = left * transpose(right) + beta * earlier, over `depth`. */
struct product {
    const struct factor *unpacked; /* both factors, or NULL if they are packed */
    const struct packed_factors *packed;
    int64_t first_rows[SIDE_COUNT]; /* of the packed factors; multiples of their tiles */
    struct range depth;
    struct device_matrix output;
    struct device_matrix earlier; /* may be the output itself; not read if beta is 0 */
    double beta;
    enum triangle triangle; /* of the output, outside which nothing is touched */
    int64_t diagonal;       /* the column in which the output's first row meets the diagonal */
    struct device_matrix partial_sums; /* room for splitting k; may be empty */
    struct device_matrix verdicts; /* if not empty, limits the modular family's FP64 kernel to the
                                      cells that failed */
};

static inline int64_t product_first_real_row(const struct product *product, enum side side)
{
    return product->first_rows[side] *
           (side == LEFT ? reals_per_element(product->output.precision) : 1);
}

void product_multiply(struct device *device, const struct product_kernels *kernels,
                      const struct product *product);

/* The memory that product_multiply may allocate for itself, beside reused packed factors. */
int64_t product_scratch_bytes(const struct device *device, const struct product_kernels *kernels);

/* As product_multiply, but always with the floating-point kernel. */
void product_multiply_natively(struct device *device, const struct product_kernels *kernels,
                               const struct product *product);

/* For a triangle of at most `solve_rows`, whose right-hand sides are the rows of `given`:
   output = inverse(triangle) * (alpha * given - output), or without the last term. */
struct block_solve {
    struct device_matrix triangle, given;
    struct device_matrix output; /* laid out like `given`, which it may be */
    struct scalar alpha;
    bool subtracts_output, is_lower, is_unit;
    /* Unless the screen is zeroed, a solution that it catches sets this real to NaN. */
    struct screen screen;
    struct device_matrix alarm;
};

void product_solve(struct device *device, const struct product_kernels *kernels,
                   const struct block_solve *solve);

#endif
