/* The entry points in double-precision complex. */
#define PRECISION DOUBLE_COMPLEX
#define LETTER z
#define SCALAR const void *
#define REAL double
#include "abi/spellings.inc"
