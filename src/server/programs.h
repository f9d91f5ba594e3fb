/* Built programs, which all clients of a device share. */
#ifndef SHUNTBLAS_SERVER_PROGRAMS_H
#define SHUNTBLAS_SERVER_PROGRAMS_H

#include "server/inventory.h"

struct shared_program;

/* Builds the program unless that is done, or waits if another thread is at it. Fills the reply, and
   returns NULL on failure. */
struct shared_program *program_acquire(const struct context *context,
                                       const struct build_request *request,
                                       struct build_reply *reply);

cl_program program_handle(const struct shared_program *program);

void program_approve(struct shared_program *program);

/* The program stays built for later clients, while there is room. */
void program_release(struct shared_program *program);

#endif
