/* Reads the values of options. A bad one ends the process, with a message that says what fits. */
#ifndef SHUNTBLAS_TOOL_VALUES_H
#define SHUNTBLAS_TOOL_VALUES_H

#include "matrix/call.h"
#include "tool/command.h"

int64_t option_integer(const struct invocation *invocation, int option, int64_t least, int64_t most,
                       int64_t by_default);

/* The word's place in a list that ends with NULL. */
int option_word(const struct invocation *invocation, int option, const char *const *words,
                int by_default);

/* A comma-separated list of words, as a bit for each. By default, all of them. */
unsigned option_word_set(const struct invocation *invocation, int option, const char *const *words);

/* MxNxK, or N for a cube. Gives a gemm in single precision. */
struct shape shape_argument(const char *text);

#endif
