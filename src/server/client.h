/* Answers the requests of one client. */
#ifndef SHUNTBLAS_SERVER_CLIENT_H
#define SHUNTBLAS_SERVER_CLIENT_H

#include <stdbool.h>

enum client_kind {
    CLIENT_PROGRAM,
    CLIENT_OF_MANY, /* a program, on a server that expects others after it */
    CLIENT_WARM_UP  /* the server itself */
};

/* Returns once the client has gone or broken the protocol, and all that it had is freed. */
void client_serve(int socket, enum client_kind kind);

#endif
