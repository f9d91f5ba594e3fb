#include "device/gemm.h"

#include "base/arithmetic.h"
#include "device/blas.h"
#include "device/memory.h"

/* A product whose packed factors do not fit is halved, down to about this size. */
enum { LEAST_HALVED = 256 };

static void halve(struct device *device, const struct product_kernels *kernels,
                  const struct gemm *whole)
{
    const int64_t depth = whole->factors[LEFT].matrix.cols;
    const int64_t longest = larger(larger(whole->c.rows, whole->c.cols), depth);
    const int64_t half = round_up(longest / 2, LEAST_HALVED / 2);
    for (int64_t first = 0; first < longest; first += half) {
        const int64_t length = smaller(half, longest - first);
        struct gemm part = *whole;
        struct device_matrix *const left = &part.factors[LEFT].matrix;
        struct device_matrix *const right = &part.factors[RIGHT].matrix;
        if (longest == depth) {
            *left = device_columns(*left, first, length);
            *right = device_columns(*right, first, length);
            part.beta = first > 0 ? 1 : part.beta;
        } else if (longest == whole->c.rows) {
            *left = device_rows(*left, first, length);
            part.c = device_rows(part.c, first, length);
            part.diagonal += first;
        } else {
            *right = device_rows(*right, first, length);
            part.c = device_columns(part.c, first, length);
            part.diagonal -= first;
        }
        gemm_with(device, kernels, &part);
    }
}

/* Only an output that leaves compute units idle gains from splitting k. */
static struct device_matrix room_for_partial_sums(struct device *device,
                                                  const struct kernel_choice *choice,
                                                  const struct gemm *gemm)
{
    const struct device_matrix reals = device_as_reals(gemm->c);
    const int64_t plane = reals.rows * reals.cols;
    const int64_t depth = gemm->factors[LEFT].matrix.cols * reals_per_element(gemm->c.precision);
    const int64_t useful =
        SPLIT_ROUNDS * kernel_full_launch(choice, device_traits(device)->identity.compute_units);
    const int64_t size = element_bytes(reals.precision);
    const int64_t bytes = smaller(smaller(useful, plane * (depth / LEAST_SLICE_DEPTH)) * size,
                                  memory_largest_scratch(device, false));
    if (bytes < 2 * plane * size)
        return (struct device_matrix){0};
    /* The split, and so the rounding, must not depend on how large the buffer happens to be. */
    return device_rows(memory_scratch(device, SCRATCH_PARTIAL_SUMS, bytes, false), 0,
                       bytes / element_bytes(SINGLE));
}

void gemm_with(struct device *device, const struct product_kernels *kernels,
               const struct gemm *gemm)
{
    const struct kernel_code *const code = &kernels->choice.code;
    const struct shape shape = {GEMM, gemm->c.precision, gemm->c.rows, gemm->c.cols,
                                gemm->factors[LEFT].matrix.cols};
    struct packed_factors packed = {.pitch = round_up(shape.k, code->depth_step)};
    const bool in_image[SIDE_COUNT] = {false, kernel_family(code)->right_in_image};
    int64_t bytes[SIDE_COUNT];
    bool fits = true;
    for (enum side side = LEFT; side < SIDE_COUNT; side++) {
        bytes[side] = kernel_packed_factor_bytes(code, shape.precision, side,
                                                 gemm->factors[side].matrix.rows, packed.pitch);
        fits &= bytes[side] <= memory_largest_scratch(device, in_image[side]);
    }
    const bool is_direct = kernel_is_direct(&kernels->choice, &shape);
    if (!is_direct && !fits && larger(larger(shape.m, shape.n), shape.k) > LEAST_HALVED) {
        halve(device, kernels, gemm);
        return;
    }
    for (enum side side = LEFT; side < SIDE_COUNT && !is_direct && fits; side++) {
        packed.buffers[side] = memory_scratch(device, side == LEFT ? SCRATCH_LEFT : SCRATCH_RIGHT,
                                              bytes[side], in_image[side]);
        product_pack(device, kernels, side, &gemm->factors[side], &packed, 0, 0);
    }
    product_multiply(
        device, kernels,
        &(struct product){.unpacked = is_direct || !fits ? gemm->factors : NULL,
                          .packed = &packed,
                          .depth = {0, shape.k},
                          .output = gemm->c,
                          .earlier = gemm->c,
                          .beta = gemm->beta,
                          .triangle = gemm->triangle,
                          .diagonal = gemm->diagonal,
                          .partial_sums = room_for_partial_sums(device, &kernels->choice, gemm)});
}
