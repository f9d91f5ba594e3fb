/* The [lapack] section of a device's profile, with the keys that it leaves open filled in. */
#ifndef SHUNTBLAS_LAPACK_CHOICE_H
#define SHUNTBLAS_LAPACK_CHOICE_H

#include "device/launch.h"

/* No key of the result is 0 or MEETING_AUTO, panel <= block, and 2 panel <= group. */
struct lapack_choice lapack_choice_for(const struct traits *traits, struct lapack_choice choice);

static inline struct lapack_choice lapack_choice(const struct device *device)
{
    return lapack_choice_for(device_traits(device), device_profile(device)->lapack);
}

/* The `define` of a module whose first file is meeting.cl. A module with macros of its own calls
   this first, and puts them from macros[LAPACK_MACRO_COUNT] on. */
void lapack_define(const struct device *device, enum precision precision,
                   struct macro macros[MOST_MODULE_MACROS]);

enum { LAPACK_MACRO_COUNT = 3 };

#endif
