/* Finds the profile in force for a device. */
#ifndef SHUNTBLAS_PROFILE_CHOOSE_H
#define SHUNTBLAS_PROFILE_CHOOSE_H

#include "profile/profile.h"

struct profile_origin {
    const char *layer; /* such as "built in for the vendor" */
    char file[512];
};

/* Takes the first that reads well and fits the device, of: SHUNTBLAS_TUNING, the user's tuned
   profile, the built-in one for the device, for its vendor, and the default. Warns of a user's
   file that it skips. */
void profile_choose(const struct traits *traits, struct profile *profile,
                    struct profile_origin *origin);

/* Likewise, but without SHUNTBLAS_TUNING, which is meant for another device. */
void profile_choose_own(const struct traits *traits, struct profile *profile,
                        struct profile_origin *origin);

/* Where the user's tuned profile for a device belongs, to be freed; NULL with no home. */
char *profile_stored_path(const struct identity *device);

/* In a pattern, a number must be 0 or equal. A text must be empty, or a comma-separated list of
   which one item is part of the device's text. */
bool profile_matches(const struct identity *pattern, const struct identity *device);

#endif
