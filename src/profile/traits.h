/* What a device says about itself. */
#ifndef SHUNTBLAS_PROFILE_TRAITS_H
#define SHUNTBLAS_PROFILE_TRAITS_H

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>

enum { NAME_SIZE = 160, REAL_PRECISION_COUNT = 2 };

/* The key of a tuned profile. In a built-in one, a pattern: see profile_matches. */
struct identity {
    char platform[NAME_SIZE], vendor[NAME_SIZE], name[NAME_SIZE];
    int64_t compute_units;
    int64_t compute_capability; /* NVIDIA's, times ten; 0 on other devices */
};

struct arithmetic {
    bool is_ieee; /* present, with rounding to nearest, Inf and NaN */
    bool has_subnormals;
};

struct traits {
    struct identity identity;
    char driver[NAME_SIZE];
    bool is_cpu, shares_memory, divides_exactly;
    struct arithmetic arithmetic[REAL_PRECISION_COUNT]; /* by SINGLE and DOUBLE */
    int64_t vector_width[REAL_PRECISION_COUNT];         /* native; likewise */
    int64_t clock_mhz;
    int64_t memory_bytes, largest_buffer_bytes, local_memory_bytes;
    int64_t largest_group;
    int64_t image_width, image_height; /* 0 without images */
};

/* Intel's runtime for CPUs also offers an emulated FPGA, which calls itself an accelerator. */
static inline bool traits_are_of_emulator(const struct traits *traits)
{
    return text_contains(traits->identity.platform, "FPGA Emulation");
}

#endif
