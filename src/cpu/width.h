/* Tells how wide a library's integers are, with calls that are valid at either width. */
#ifndef SHUNTBLAS_CPU_WIDTH_H
#define SHUNTBLAS_CPU_WIDTH_H

#include <stdbool.h>

enum integer_width { WIDTH_UNKNOWN, WIDTH_32, WIDTH_64 };

/* By a library's ddot or cblas_ddot. */
enum integer_width width_by_dot(void *dot, bool is_cblas);

/* By LAPACK's ilaver. */
enum integer_width width_by_version(void *version);

#endif
