/* Everything that is tuned for a device, and its form as an INI file. */
#ifndef SHUNTBLAS_PROFILE_PROFILE_H
#define SHUNTBLAS_PROFILE_PROFILE_H

#include "profile/kernel.h"

#include <stddef.h>

enum { PROFILE_FORMAT = 1, LARGEST_PROFILE = 65536 };

enum transfer_method { TRANSFER_AUTO, TRANSFER_PINNED, TRANSFER_MAPPED };

struct transfer_choice {
    int64_t method;
    int64_t parcel_kib;   /* the most that one transfer carries */
    int64_t ring_parcels; /* how many can be under way in each direction */
    int64_t streaming;    /* whether staging passes the host's caches by */
    int64_t timeout_seconds;
};

struct profile_rates {
    int64_t gflops[REAL_PRECISION_COUNT]; /* of the kernel alone; bounds the time of a launch */
    int64_t peak_gflops[REAL_PRECISION_COUNT];
    int64_t copy_mb_per_s, upload_mb_per_s, download_mb_per_s;
    int64_t launch_us;
};

enum meeting_choice { MEETING_AUTO, MEETING_NO, MEETING_YES };

/* A key that is 0 is chosen from the device's traits: see lapack/choice.h. */
struct lapack_choice {
    int64_t block;   /* columns that are factored between two updates of the whole matrix */
    int64_t panel;   /* columns that one kernel factors */
    int64_t group;   /* work-items in a group */
    int64_t meeting; /* whether the groups of one launch can wait for each other */
};

struct profile {
    int64_t format, measured;
    struct identity device;
    struct transfer_choice transfer;
    struct profile_rates rates;
    struct lapack_choice lapack;
    /* By SINGLE and DOUBLE: complex products run on the real kernels. */
    struct kernel_choice kernels[REAL_PRECISION_COUNT][CLASS_COUNT];
};

struct profile_error {
    int line; /* 0 if no line is to blame */
    char cause[256];
};

/* The profile that fits any device, and fills the gaps in every other one. */
const struct profile *profile_default(void);

/* With `traits`, also checks the kernels against that device. */
bool profile_parse(const char *text, size_t size, const struct traits *traits,
                   struct profile *profile, struct profile_error *error);

bool profile_load(const char *path, const struct traits *traits, struct profile *profile,
                  struct profile_error *error);

/* The whole profile as text, for the caller to free. */
char *profile_format(const struct profile *profile);

static inline const struct kernel_choice *profile_kernel(const struct profile *profile,
                                                         enum precision precision,
                                                         enum shape_class shape_class)
{
    return &profile->kernels[real_precision(precision)][shape_class];
}

/* The operations that the kernel does while one byte is uploaded; 0 if the profile does not say. */
static inline int64_t profile_operations_per_byte(const struct profile *profile,
                                                  enum precision precision)
{
    const struct profile_rates *const rates = &profile->rates;
    return rates->upload_mb_per_s
               ? 1000 * rates->gflops[real_precision(precision)] / rates->upload_mb_per_s
               : 0;
}

#endif
