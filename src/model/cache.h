/* Measurements kept between runs. Any file may be missing, damaged or unwritable: that only means
   measuring again. */
#ifndef SHUNTBLAS_MODEL_CACHE_H
#define SHUNTBLAS_MODEL_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `key` covers everything that the record depends on. A failure leaves `record` as it was. */
bool cache_load(const char *kind, uint64_t key, void *record, size_t size);

void cache_store(const char *kind, uint64_t key, const void *record, size_t size);

#endif
