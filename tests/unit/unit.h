/* cmocka, after the headers that it needs. */
#ifndef SHUNTBLAS_TESTS_UNIT_H
#define SHUNTBLAS_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* cmocka reads the format of its output from the environment for each message. */
static inline void clear_environment(void)
{
    clearenv();
    cmocka_set_message_output(CM_OUTPUT_TAP);
}

#define UNIT_TEST(name) static void name(void **state __attribute__((unused)))

#endif
