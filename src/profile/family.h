/* The families of multiply kernels. families.def lists them, and all other code asks that table. */
#ifndef SHUNTBLAS_PROFILE_FAMILY_H
#define SHUNTBLAS_PROFILE_FAMILY_H

#include <stdbool.h>
#include <stdint.h>

enum family {
#define FAMILY(identifier, ...) FAMILY_##identifier,
#include "profile/families.def"
#undef FAMILY
    FAMILY_COUNT
};

enum { MOST_FAMILY_FILES = 6 };

/* The keys of a profile that only some families read. */
enum { USES_VECTOR_ROWS = 1, USES_VECTOR_COLS = 2, USES_LOCAL_BUFFERS = 4 };

/* Sizes in a seed that depend on the device or the precision. */
enum { ONE_VECTOR = -1, TWO_VECTORS = -2, ONE_PIXEL = -3 };

/* The turn of a family that the tuner tries only if it is named. */
enum { ON_REQUEST = FAMILY_COUNT };

/* Where the tuner starts. A GPU wants many work-items with square blocks of sums. A CPU runs the
   work-items of a group one after another, and wants each to fill its vector registers. */
struct family_seed {
    int turn; /* 1 for the family that is tried first; 0 if it is not tried */
    int64_t group_rows, group_cols, item_rows, item_cols, vector_rows, vector_cols, depth_step;
};

struct family_description {
    const char *files[MOST_FAMILY_FILES + 1]; /* of kernels/; NULL ends the list */
    int64_t least_capability;                 /* NVIDIA's compute capability, times ten */
    /* The shape of a tensor-core instruction. With one, the profile's items are warps. */
    struct {
        int64_t rows, cols, depth;
    } fragment;
    unsigned keys;
    bool packs_doubles;       /* single precision too is packed and summed in double */
    bool right_in_image;      /* the packed right factor is an image */
    bool vectors_run_along_k; /* and not down the rows of a tile */
    bool is_modular;          /* it makes double precision from integer products: see modular.h */
    struct family_seed for_gpus, for_cpus;
};

extern const char *const family_names[FAMILY_COUNT + 1];
extern const struct family_description families[FAMILY_COUNT];

#endif
