/* The entry points in double precision. */
#define PRECISION DOUBLE
#define LETTER d
#define SCALAR double
#include "abi/spellings.inc"
