#include "profile/kernel.h"

#include "base/arithmetic.h"
#include "profile/modular.h"

#include <stddef.h>

enum { WARP = 32, LARGEST_TILE = 256, MOST_SUMS_PER_ITEM = 256 };

const char *const class_names[CLASS_COUNT + 1] = {"large", "small", "thin", "deep", NULL};

bool shape_is_deep(const struct shape *shape)
{
    enum { DEEP_RATIO = 4 };
    return shape->k / DEEP_RATIO >= larger(shape->m, shape->n);
}

enum shape_class shape_classify(const struct shape *shape)
{
    enum { THIN_UP_TO = 64 };
    const int64_t narrow = smaller(shape->m, shape->n);
    const int64_t wide = larger(shape->m, shape->n);
    if (shape_is_deep(shape) && narrow > THIN_UP_TO)
        return CLASS_DEEP;
    if (narrow <= THIN_UP_TO && larger(wide, shape->k) > LEAST_LARGE_EDGE)
        return CLASS_THIN;
    return shape->m < divide_up((int64_t)LEAST_LARGE_EDGE * LEAST_LARGE_EDGE, shape->n)
               ? CLASS_SMALL
               : CLASS_LARGE;
}

int64_t kernel_tile(const struct kernel_code *code, enum side side)
{
    return side == LEFT ? code->group_rows * code->item_rows : code->group_cols * code->item_cols;
}

int64_t kernel_cut_unit(const struct kernel_code *code)
{
    if (kernel_family(code)->is_modular)
        return MODULAR_CELL;
    return larger(larger(kernel_tile(code, LEFT), kernel_tile(code, RIGHT)), code->depth_step);
}

int64_t kernel_group_size(const struct kernel_code *code)
{
    return code->group_rows * code->group_cols * (kernel_family(code)->fragment.rows ? WARP : 1);
}

int64_t kernel_packed_bytes(const struct kernel_code *code, enum precision precision)
{
    return element_bytes(kernel_family(code)->packs_doubles ? DOUBLE : real_precision(precision));
}

int64_t kernel_packed_factor_bytes(const struct kernel_code *code, enum precision precision,
                                   enum side side, int64_t rows, int64_t pitch)
{
    /* A complex element becomes 2 x 2 reals on the left, and 1 x 2 on the right. */
    const int64_t parts = reals_per_element(precision);
    return round_up(side == LEFT ? rows * parts : rows, kernel_tile(code, side)) * pitch * parts *
           kernel_packed_bytes(code, precision);
}

bool kernel_is_direct(const struct kernel_choice *kernel, const struct shape *shape)
{
    const uint64_t edge = (uint64_t)kernel->direct_below;
    return shape_multiply_adds(shape) < edge * edge * edge;
}

int64_t kernel_full_launch(const struct kernel_choice *kernel, int64_t compute_units)
{
    return kernel->groups_per_unit * compute_units * kernel_tile(&kernel->code, LEFT) *
           kernel_tile(&kernel->code, RIGHT);
}

int64_t kernel_slab_depth(const struct kernel_code *code)
{
    const struct family_description *const family = kernel_family(code);
    return family->vectors_run_along_k ? code->vector_rows : larger(family->fragment.depth, 1);
}

int64_t kernel_pack_vector(const struct kernel_code *code, enum precision precision, enum side side)
{
    if (kernel_family(code)->right_in_image && side == RIGHT)
        return PIXEL_BYTES / kernel_packed_bytes(code, precision);
    return smaller(code->pack_vector, kernel_tile(code, side) * kernel_slab_depth(code));
}

static const char *fragment_problem(const struct kernel_code *code)
{
    const struct family_description *const family = kernel_family(code);
    if (code->item_rows < family->fragment.rows || code->item_cols < family->fragment.cols ||
        code->depth_step < family->fragment.depth)
        return "the tensor family needs item_rows of 16, item_cols of 8 and depth_step of 8, or "
               "more";
    return NULL;
}

static const char *family_problem(const struct kernel_code *code, enum precision precision,
                                  const struct traits *traits)
{
    const struct family_description *const family = kernel_family(code);
    const int64_t size = kernel_packed_bytes(code, precision);
    const int64_t sums = code->item_rows * code->item_cols;
    if (traits->identity.compute_capability < family->least_capability)
        return "the tensor family needs an NVIDIA device of compute capability 8.0 or more";
    if (family->is_modular && real_precision(precision) != DOUBLE)
        return "the modular family is only for double precision";
    if (family->is_modular &&
        larger(kernel_tile(code, LEFT), kernel_tile(code, RIGHT)) > MODULAR_CELL)
        return "the modular family needs tiles of at most 128";
    if (family->is_modular && modular_group(traits) > traits->largest_group)
        return "the modular family needs work-groups of 128";
    if (family->fragment.rows)
        return fragment_problem(code);
    if (sums * kernel_slab_depth(code) > MOST_SUMS_PER_ITEM)
        return "a work-item would hold more than 256 sums";
    if (family->vectors_run_along_k)
        return code->depth_step < code->vector_rows ? "depth_step is less than vector_rows" : NULL;
    if (code->vector_rows > code->item_rows || code->vector_cols > code->item_cols)
        return "a vector is longer than item_rows or item_cols";
    if (family->right_in_image && traits->image_width == 0)
        return "the device has no images";
    if (family->right_in_image && code->vector_cols * size != PIXEL_BYTES)
        return "the image family needs vector_cols of 4 in single precision and 2 in double";
    const int64_t local_reals = code->local_buffers * code->depth_step *
                                (kernel_tile(code, LEFT) + kernel_tile(code, RIGHT));
    if (family->keys & USES_LOCAL_BUFFERS && local_reals * size > traits->local_memory_bytes)
        return "the tiles need more local memory than the device has";
    return NULL;
}

const char *kernel_problem(const struct kernel_code *code, enum precision precision,
                           const struct traits *traits)
{
    const int64_t direct_tile = code->direct_group * code->direct_items;
    const int64_t largest_group =
        larger(larger(kernel_group_size(code), code->direct_group * code->direct_group),
               larger(code->pack_group, code->solve_rows));
    if (largest_group > traits->largest_group)
        return "a work-group is larger than the device allows";
    if (larger(kernel_tile(code, LEFT), kernel_tile(code, RIGHT)) > LARGEST_TILE)
        return "a work-group's tile is larger than 256";
    if (code->solve_rows < larger(code->depth_step, code->solve_cols))
        return "solve_rows is less than depth_step or solve_cols";
    if (2 * code->direct_group * (direct_tile + 1) * element_bytes(real_precision(precision)) >
        traits->local_memory_bytes)
        return "the direct kernel needs more local memory than the device has";
    return family_problem(code, precision, traits);
}
