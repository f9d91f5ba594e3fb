/* Asks platforms and devices about themselves. */
#ifndef SHUNTBLAS_SERVER_DESCRIBE_H
#define SHUNTBLAS_SERVER_DESCRIBE_H

#include "profile/traits.h"
#include "server/opencl.h"

/* The name is empty if the driver fails. */
void describe_platform(cl_platform_id id, char name[NAME_SIZE]);

/* Fills zeroed traits. Returns false if the driver fails. */
bool describe_device(cl_device_id id, const char *platform, struct traits *traits);

#endif
