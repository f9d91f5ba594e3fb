/* Undoes what starting a driver or building a kernel does to the signal handlers and the
   environment. The program runs on meanwhile, and the changes that it makes itself are kept. */
#ifndef SHUNTBLAS_OPENCL_HOST_STATE_H
#define SHUNTBLAS_OPENCL_HOST_STATE_H

struct host_state;

/* Call the pair around the driver's work. Several threads may be between the two at once. */
struct host_state *host_state_save(void);

/* Releases `saved`, which may be NULL. */
void host_state_restore(struct host_state *saved);

#endif
