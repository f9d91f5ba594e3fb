/* This process's socket to a server. It is made on first need, and made again after a loss. Each
   such connection has a serial number above 0. Any thread may call these. */
#ifndef SHUNTBLAS_DEVICE_CONNECTION_H
#define SHUNTBLAS_DEVICE_CONNECTION_H

#include "device/device_set.h"
#include "protocol/request.h"

/* How long a driver may take to start or to compile. */
#define SET_UP_PATIENCE (90 * SECOND)

/* The ways in which a server is lost, as messages put them. */
#define SERVER_HAS_ENDED "the server has ended, as it does when the driver crashes"
#define SERVER_IS_SILENT "it has stopped answering"

enum server_origin connection_origin(void);

/* Sends a request that has no reply. Returns the connection's number, or 0 if there is none. */
int64_t connection_tell(const struct server_request *request);

struct reply {
    void *message;
    size_t size;
    int descriptor;     /* that came with the message, or -1 */
    int64_t connection; /* on which it came */
};

/* Waits for the reply, and returns NULL, or else why there is none. */
const char *connection_ask(const struct server_request *request, struct reply *reply);

/* Costs two system calls. */
bool connection_is_alive(int64_t connection);

/* Hangs up on a server that has died or stopped answering. It is not joined again. */
void connection_drop(int64_t connection);

/* Never NULL, and never unmapped. */
struct server_status *connection_status(void);

/* For the server itself: uses this socket, and never any other. */
void connection_adopt(int socket);

/* See device_set_start_for_descendants. */
void connection_start_for_descendants(void);

#endif
