/* The memory of the modular family, and the blocks that it cuts a product into. Sizes count reals.
 */
#ifndef SHUNTBLAS_DEVICE_MODULAR_SCRATCH_H
#define SHUNTBLAS_DEVICE_MODULAR_SCRATCH_H

#include "device/product.h"
#include "profile/modular.h"

enum {
    MODULAR_PLANES = MODULI + 1,
    MODULAR_DEPTH_UNIT = 64 /* a multiple of every depth_step, and of a turn of the kernel's loop */
};

/* Rows are padded to whole cells, and the depth to whole units. */
struct blocking {
    int64_t rows[SIDE_COUNT], depth;
};

/* The parts of one buffer, as matrices of words with a column for each plane. */
struct modular_scratch {
    struct device_matrix planes[SIDE_COUNT], products, summaries[SIDE_COUNT], verdicts;
    int64_t bytes;
    struct blocking block;
    /* Whether the planes have room for all the packed rows, and outlast the product. It is then one
       block, and `planes` and `summaries` start at its first rows. */
    bool is_kept;
};

/* The most memory that it takes, beside packed factors that are reused. */
int64_t modular_scratch_bytes(const struct device *device);

struct modular_scratch modular_scratch_for(struct device *device,
                                           const struct kernel_choice *choice,
                                           const struct product *product);

/* The rows of a block of a factor, counted from the product's first, that have yet to be split. The
   caller must split them. */
struct range modular_rows_to_split(struct device *device, const struct modular_scratch *scratch,
                                   const struct product *product, enum side side,
                                   struct range rows);

/* For packed rows that are about to change, from `first` on. */
void modular_forget_rows(struct device *device, enum side side, int64_t first);

/* How many planes of a block may be multiplied in one launch. */
int64_t modular_planes_in_time(const struct device *device, const struct blocking *block);

/* `summaries` and `planes` from a multiple of the cell on. */
void modular_skip_rows(struct modular_scratch *scratch, enum side side, int64_t rows);

#endif
