/* Sockets and shared memory between a client and the server. No descriptor survives exec. */
#ifndef SHUNTBLAS_PROTOCOL_SOCKET_H
#define SHUNTBLAS_PROTOCOL_SOCKET_H

#include <stdbool.h>
#include <stddef.h>

/* An address is a path, or "@" and a name in the abstract namespace. */
enum { ADDRESS_SIZE = 108 };

/* These return a descriptor, or -1 and set errno. A server of another user gives EACCES. */
int socket_listen(const char *address);
int socket_connect(const char *address);

bool socket_peer_is_this_user(int socket);

/* Sends one message, and with it `descriptor` unless that is -1. Never waits or raises SIGPIPE. */
bool socket_send(int socket, const void *message, size_t size, int descriptor);

/* Waits for one message, which must have just that size. `descriptor` receives the one that came
   with it, or -1. */
bool socket_receive(int socket, void *message, size_t size, int *descriptor);

/* Zeroed memory to share, sealed so that the other side cannot shrink it. Returns -1 on failure. */
int shared_memory_create(size_t size);

/* Returns NULL unless the descriptor is of sealed memory of just that size. */
void *shared_memory_map(int descriptor, size_t size);

#endif
