/* The sections and keys of a profile: the one table behind reading, writing and tuning. */
#ifndef SHUNTBLAS_PROFILE_KEYS_H
#define SHUNTBLAS_PROFILE_KEYS_H

#include "profile/profile.h"

enum key_kind { KEY_NUMBER, KEY_POWER_OF_TWO, KEY_WORD, KEY_TEXT };

/* Text is a char[NAME_SIZE]; everything else is an int64_t. */
struct key {
    const char *name; /* NULL ends a list */
    size_t offset;    /* within the section's struct */
    enum key_kind kind;
    int64_t least, most;
    const char *const *words;
};

struct section {
    const char *name; /* NULL ends the list */
    size_t offset;    /* within struct profile */
    const struct key *keys;
};

/* All but the kernel sections, which are named PRECISION or PRECISION.CLASS. */
extern const struct section profile_sections[];

/* Within struct kernel_choice. Those within its `code` come first. */
extern const struct key kernel_keys[];

extern const char *const real_precision_names[REAL_PRECISION_COUNT + 1];

static inline int64_t key_number(const struct key *key, const void *section)
{
    return *(const int64_t *)((const char *)section + key->offset);
}

static inline bool key_is_code(const struct key *key)
{
    return key->name && key->offset < sizeof(struct kernel_code);
}

#endif
