/* The ways in which libraries spell the name of a routine. */
#ifndef SHUNTBLAS_CPU_NAME_H
#define SHUNTBLAS_CPU_NAME_H

#include <stdbool.h>

enum { LONGEST_NAME = 63 };

/* The CBLAS name of dgemm is PREFIX cblas_dgemm SUFFIX, and its Fortran name PREFIX dgemm
   FORTRAN_SUFFIX. A suffix promises 64-bit integers. */
struct spelling {
    const char *prefix, *suffix, *fortran_suffix;
};

enum { SPELLING_COUNT = 5 };

/* The first is the plain one. */
extern const struct spelling routine_spellings[SPELLING_COUNT];

struct routine_name {
    char stem[LONGEST_NAME + 1]; /* "dgemm" */
    const struct spelling *spelling;
    bool is_cblas;
    bool is_bare; /* dgemm or DGEMM: Fortran names in MKL, but maybe anything elsewhere */
};

struct symbol_name {
    char text[2 * LONGEST_NAME + 1];
};

struct routine_name name_parse(const char *symbol);

struct symbol_name name_spell(const char *stem, const struct spelling *spelling, bool is_cblas);

#endif
