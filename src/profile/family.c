#include "profile/family.h"

#include <stddef.h>

const char *const family_names[FAMILY_COUNT + 1] = {
#define FAMILY(identifier, name, ...) name,
#include "profile/families.def"
#undef FAMILY
    NULL};

const struct family_description families[FAMILY_COUNT] = {
#define FAMILY(identifier, name, ...) {__VA_ARGS__},
#include "profile/families.def"
#undef FAMILY
};
