/* Runs an algorithm's own kernels on device matrices. */
#ifndef SHUNTBLAS_DEVICE_LAUNCH_H
#define SHUNTBLAS_DEVICE_LAUNCH_H

#include "device/matrix.h"
#include "profile/macros.h"

enum { MOST_MODULE_FILES = 6 };

/* Files of kernels/ that are compiled together, after element.cl, once for each precision. */
struct module {
    const char *name; /* for the log */
    const char *files[MOST_MODULE_FILES];
    /* Fills a zeroed list, from the device's profile and traits alone. May be NULL. */
    void (*define)(const struct device *device, enum precision precision,
                   struct macro macros[MOST_MODULE_MACROS]);
    /* Compilers for GPUs have bugs, so this runs a small job of its own after each build, and
       returns OUTCOME_DECLINED if the result is wrong. May be NULL. */
    enum outcome (*check)(struct device *device, enum precision precision);
};

/* Builds and checks a module unless that is done, outside any job. Returns whether it works. */
bool device_prepare(struct device *device, const struct module *module, enum precision precision);

/* Likewise for all the kernels behind blas.h. */
bool device_prepare_blas(struct device *device, enum precision precision);

/* Likewise for those that level 3 needs. */
bool device_prepare_products(struct device *device, enum precision precision);

/* A matrix is three parameters of the kernel: see MATRIX in kernels/element.cl. Its view must cover
   all that the kernel touches, because the order of operations follows from that. */
struct kernel_argument {
    enum argument_kind {
        ARGUMENT_END,
        ARGUMENT_READ,
        ARGUMENT_WRITTEN,
        ARGUMENT_INT,
        ARGUMENT_REAL,
        ARGUMENT_PAIR /* a real2 */
    } kind;
    bool is_pointer_only; /* whether a matrix comes without its other two parameters */
    union {
        struct device_matrix matrix;
        int64_t integer;
        double real;
        struct scalar pair;
    };
};

static inline struct kernel_argument reads(struct device_matrix matrix)
{
    return (struct kernel_argument){.kind = ARGUMENT_READ, .matrix = matrix};
}

/* The kernel may read the matrix too. */
static inline struct kernel_argument writes(struct device_matrix matrix)
{
    return (struct kernel_argument){.kind = ARGUMENT_WRITTEN, .matrix = matrix};
}

/* For a parameter of type `int`. */
static inline struct kernel_argument int_argument(int64_t value)
{
    return (struct kernel_argument){.kind = ARGUMENT_INT, .integer = value};
}

/* For a parameter of type `real`. */
static inline struct kernel_argument real_argument(double value)
{
    return (struct kernel_argument){.kind = ARGUMENT_REAL, .real = value};
}

/* They may come to at most 48 parameters of the kernel. */
#define ARGUMENTS(...) ((const struct kernel_argument[]){__VA_ARGS__, {.kind = ARGUMENT_END}})

struct kernel_launch {
    const struct module *module;
    enum precision precision;
    const char *kernel;
    int64_t groups[2]; /* how many work-groups; a launch with none does nothing */
    int64_t group[2];  /* work-items in each; PoCL compiles a kernel again for every such size */
};

/* The module must be prepared, or be the one under check. */
void device_launch(struct device *device, struct kernel_launch launch,
                   const struct kernel_argument *arguments);

#endif
