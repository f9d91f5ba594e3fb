/* The tunable parameters of one set of kernels. kernels/ says what each one does. */
#ifndef SHUNTBLAS_PROFILE_KERNEL_H
#define SHUNTBLAS_PROFILE_KERNEL_H

#include "matrix/call.h"
#include "profile/family.h"
#include "profile/traits.h"

enum shape_class { CLASS_LARGE, CLASS_SMALL, CLASS_THIN, CLASS_DEEP, CLASS_COUNT };

enum {
    LEAST_LARGE_EDGE = 1536, /* of a square output in the large class */
    ALWAYS_DIRECT = 1000000  /* the largest direct_below */
};

/* The image family's packed factor: rows of as many pixels as OpenCL guarantees. */
enum { PACKED_IMAGE_WIDTH = 2048, PIXEL_BYTES = 16 };

extern const char *const class_names[CLASS_COUNT + 1];

/* What the compiler sees: two classes with equal code share one program. */
struct kernel_code {
    int64_t family;
    int64_t group_rows, group_cols, item_rows, item_cols, vector_rows, vector_cols;
    int64_t depth_step, local_buffers, band;
    int64_t pack_group, pack_vector, pack_items;
    int64_t direct_group, direct_items;
    int64_t solve_rows, solve_cols;
};

/* When the modular family multiplies with integers. */
enum modular_use { MODULAR_ALWAYS, MODULAR_IF_FASTER, MODULAR_NEVER };

struct kernel_choice {
    struct kernel_code code;
    int64_t direct_below;        /* calls of under N^3 multiply-adds skip packing */
    int64_t launch_depth;        /* the most of k that one launch may walk */
    int64_t groups_per_unit;     /* k is split until each compute unit has this many work-groups */
    int64_t head_start_quarters; /* of k, multiplied in slices before the first strip */
    int64_t panels;              /* how many panels each operand is cut into, */
    int64_t panel_least_kib, panel_most_mib; /* as far as these bounds allow */
    int64_t modular;
};

/* Whether k is so much longer than the output's sides that the download is too short to overlap. */
bool shape_is_deep(const struct shape *shape);

enum shape_class shape_classify(const struct shape *shape);

static inline const struct family_description *kernel_family(const struct kernel_code *code)
{
    return &families[code->family];
}

/* The extent of a work-group's tile of the output, in reals. */
int64_t kernel_tile(const struct kernel_code *code, enum side side);

/* Cuts at multiples of this fall on tiles of either side and on steps of depth. */
int64_t kernel_cut_unit(const struct kernel_code *code);

int64_t kernel_group_size(const struct kernel_code *code);

/* The size of a packed real. */
int64_t kernel_packed_bytes(const struct kernel_code *code, enum precision precision);

/* How many steps along k lie together for each row of a packed tile. */
int64_t kernel_slab_depth(const struct kernel_code *code);

/* How many reals one store of a packing kernel holds. */
int64_t kernel_pack_vector(const struct kernel_code *code, enum precision precision,
                           enum side side);

/* The bytes of a packed factor that has `rows` rows and is `pitch` deep, in elements. */
int64_t kernel_packed_factor_bytes(const struct kernel_code *code, enum precision precision,
                                   enum side side, int64_t rows, int64_t pitch);

/* Whether a product is so small that it skips packing. */
bool kernel_is_direct(const struct kernel_choice *kernel, const struct shape *shape);

/* A launch that fills the device this many times gains little from splitting k. */
enum { SPLIT_ROUNDS = 6 };

/* How many reals of the output it takes to keep the whole device busy. */
int64_t kernel_full_launch(const struct kernel_choice *kernel, int64_t compute_units);

/* Why these parameters cannot work on the device, or NULL if they can. */
const char *kernel_problem(const struct kernel_code *code, enum precision precision,
                           const struct traits *traits);

#endif
