/* The server: accepts clients, gives each a thread, and decides when to end. */
#ifndef SHUNTBLAS_SERVER_SERVER_H
#define SHUNTBLAS_SERVER_SERVER_H

#include <stdbool.h>
#include <sys/types.h>

/* Serves a socket whose other end is the server's own, for warming up. That client does not keep
   the server alive. */
bool server_add_own_client(int socket);

/* Serves the user's clients until `stop` is readable. */
void server_run_until(int listener, int stop);

/* Serves until the last client has gone, and so has `owner` unless that is 0. Then gives the
   warm-ups that clients have asked for a few seconds to finish. */
void server_run_private(int listener, pid_t owner);

#endif
