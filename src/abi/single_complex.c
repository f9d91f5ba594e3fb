/* The entry points in single-precision complex. */
#define PRECISION SINGLE_COMPLEX
#define LETTER c
#define SCALAR const void *
#define REAL float
#include "abi/spellings.inc"
