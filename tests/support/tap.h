/* Results of a test program, for `relay` in lib.sh. Unlike cmocka, this needs nothing installed
   where the tests run, and leaves signal handlers alone. */
#ifndef TESTS_SUPPORT_TAP_H
#define TESTS_SUPPORT_TAP_H

#include <stdbool.h>

__attribute__((format(printf, 2, 3))) void tap_result(bool passed, const char *format, ...);

/* Prints the plan and returns the program's exit status. */
int tap_finish(void);

/* Explains a failure on standard error, and returns false. */
__attribute__((format(printf, 1, 2))) bool complain(const char *format, ...);

_Noreturn void exit_for_lack_of(const char *what);

/* Ends the program if something that the test itself needs is not to be had. */
static inline void require(bool available, const char *what)
{
    if (!available)
        exit_for_lack_of(what);
}

#endif
