/* Optional control of shuntblas from inside a program. BLAS calls need only the usual cblas.h. */
#ifndef SHUNTBLAS_H
#define SHUNTBLAS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    SHUNTBLAS_MODE_AUTO, /* each call goes to the faster side */
    SHUNTBLAS_MODE_CPU,  /* OpenCL is never touched */
    SHUNTBLAS_MODE_GPU   /* every valid, non-empty call goes to a device */
} shuntblas_mode;

typedef enum {
    SHUNTBLAS_DEVICE_CALLS,       /* calls in which the devices did all that they were given */
    SHUNTBLAS_CPU_CALLS,          /* calls forwarded to the CPU BLAS */
    SHUNTBLAS_RESCUED_CALLS,      /* calls given to a device that the CPU had to finish */
    SHUNTBLAS_KERNEL_LAUNCHES,    /* self-checks and calibration included */
    SHUNTBLAS_UPLOADED_BYTES,     /* likewise */
    SHUNTBLAS_DOWNLOADED_BYTES,   /* likewise */
    SHUNTBLAS_DEVICE_MEMORY,      /* bytes held now, on all devices */
    SHUNTBLAS_DEVICE_MEMORY_PEAK, /* the most held at once */
    SHUNTBLAS_PINNED_MEMORY       /* bytes of pinned host memory held now */
} shuntblas_counter;

/* The release, as "MAJOR.MINOR.PATCH". */
const char *shuntblas_version(void);

shuntblas_mode shuntblas_get_mode(void);

/* Overrides SHUNTBLAS_MODE for later calls from all threads. Returns 0, or -1 for an unknown mode.
 */
int shuntblas_set_mode(shuntblas_mode mode);

/* Returns 0 for an unknown counter. Counting costs time, so SHUNTBLAS_CPU_CALLS is complete only
   from the first reading of any counter on, or from the start if SHUNTBLAS_LOG is set. */
uint64_t shuntblas_read_counter(shuntblas_counter counter);

#ifdef __cplusplus
}
#endif

#endif
