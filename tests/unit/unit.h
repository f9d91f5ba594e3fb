/* cmocka, after the headers that it needs. */
#ifndef SHUNTBLAS_TESTS_UNIT_H
#define SHUNTBLAS_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define UNIT_TEST(name) static void name(void **state __attribute__((unused)))

#endif
