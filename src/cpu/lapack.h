/* Calls a CPU library's Fortran routines with a list of arguments. */
#ifndef SHUNTBLAS_CPU_LAPACK_H
#define SHUNTBLAS_CPU_LAPACK_H

#include "cpu/library.h"

/* Counting the lengths of strings. */
enum { MOST_FORTRAN_ARGUMENTS = 28 };

/* Every argument is an address or a length, and so one word. */
void cpu_call_words(blas_function function, void *const *words, int count);

/* The stem, such as "getrf", is without the precision's letter. */
bool cpu_lapack_has(const struct cpu_library *library, enum precision precision, const char *stem);

/* Adds a length of 1 for each string. Returns false if the library lacks the routine. */
bool cpu_lapack_call(const struct cpu_library *library, enum precision precision, const char *stem,
                     void *const *arguments, int count, int strings);

#endif
