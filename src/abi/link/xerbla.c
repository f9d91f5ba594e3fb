/* CBLAS's error handler. Variable arguments cannot be passed on, so the message is formatted here.
 */
#include "abi/link/forward.h"

#include <stdarg.h>
#include <stdio.h>

EXPORT __attribute__((format(printf, 3, 4))) void cblas_xerbla(int position, const char *routine,
                                                               const char *format, ...);

void cblas_xerbla(int position, const char *routine, const char *format, ...)
{
    static struct symbol symbol = PLAIN_SYMBOL("cblas_xerbla");
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    TARGET(cblas_xerbla, &symbol)(position, routine, "%s", message);
}
