/* NVIDIA's compute modes, which OpenCL does not show. */
#ifndef SHUNTBLAS_SERVER_COMPUTE_MODE_H
#define SHUNTBLAS_SERVER_COMPUTE_MODE_H

#include <stdbool.h>

/* Whether any NVIDIA card that this process sees admits only one process. Makes no context. */
bool any_card_is_exclusive(void);

#endif
