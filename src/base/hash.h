/* Keys for files. Each call folds more into the hash so far. */
#ifndef SHUNTBLAS_BASE_HASH_H
#define SHUNTBLAS_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t hash_bytes(uint64_t so_far, const void *bytes, size_t size);

/* NULL counts as a text of its own. */
uint64_t hash_text(uint64_t so_far, const char *text);

#endif
