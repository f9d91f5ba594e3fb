/* The entry points in single precision. */
#define PRECISION SINGLE
#define LETTER s
#define SCALAR float
#include "abi/spellings.inc"
