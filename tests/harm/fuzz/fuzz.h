/* What libFuzzer calls. A target aborts if the parser breaks a promise. */
#ifndef TESTS_HARM_FUZZ_FUZZ_H
#define TESTS_HARM_FUZZ_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
