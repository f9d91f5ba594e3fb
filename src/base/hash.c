#include "base/hash.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(uint64_t so_far, const void *bytes, size_t size)
{
    return XXH64(bytes, size, so_far);
}

uint64_t hash_text(uint64_t so_far, const char *text)
{
    return hash_bytes(so_far, text ? text : "", text ? strlen(text) + 1 : 0);
}
