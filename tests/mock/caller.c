/* A plug-in that calls a BLAS, like a Python extension. It has its own copy of `invoke`, so that
   the return address lies in here. */
#include "blas.h"

const mock_record *mock_caller_call(any_function function, const blas_arguments *arguments)
{
    invoke(function, arguments);
    return mock_blas_record();
}
