/* Calls any level-3 routine by name. On x86-64 and AArch64, integers and pointers take one series
   of registers and stack slots and floating-point values another, so two lists describe any call.
 */
#ifndef TESTS_SUPPORT_INVOKE_H
#define TESTS_SUPPORT_INVOKE_H

#include "problem.h"

typedef void (*any_function)(void);

enum { MOST_WORDS = 15, SYMBOL_SIZE = 32 };

/* Points into itself, so it must not be copied. */
typedef struct {
    int word_count, real_count;
    uint64_t words[MOST_WORDS]; /* what is passed: integers and pointers */
    double reals[2];            /* and scalars that go by value */
    bool is_single;
    /* For each word, 'f' for a flag, 'd' a dimension, 'l' a leading dimension, 's' a scalar's
       address, 'm' a matrix and 'h' the hidden length of a string. */
    char roles[MOST_WORDS + 1];
    uint64_t referenced[MOST_WORDS][2]; /* what the words that are references point to */
} blas_arguments;

/* Ends the program if the process has no such symbol. */
any_function find_function(const char *name);

void symbol_of(const blas_case *test, char name[SYMBOL_SIZE]);
void arguments_of(const blas_problem *problem, blas_arguments *arguments);
void invoke(any_function function, const blas_arguments *arguments);

/* Seals the problem and calls the function, or else the one that the program would link to. */
void problem_call_function(blas_problem *problem, any_function function);
void problem_call(blas_problem *problem);

#endif
