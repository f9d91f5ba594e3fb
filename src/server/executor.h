/* An executor is a thread that carries out the commands of one channel. */
#ifndef SHUNTBLAS_SERVER_EXECUTOR_H
#define SHUNTBLAS_SERVER_EXECUTOR_H

#include "protocol/request.h"

struct executor;

/* Opens the channel and sends it to the client, or else the fault. A malformed command shuts the
   socket down. Returns NULL on failure. */
struct executor *executor_start(const struct channel_request *request, struct server_status *status,
                                int socket, bool takes_spare);

/* Starts on a segment like the executor's, for the next client. */
void executor_prepare_successor(const struct executor *executor);

/* Frees all that the channel holds. If the driver does not let go, this ends the server. */
void executor_stop(struct executor *executor);

#endif
