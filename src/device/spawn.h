/* Starts a private server so that the program sees no child, gets no signal and shares no
   descriptor with it. */
#ifndef SHUNTBLAS_DEVICE_SPAWN_H
#define SHUNTBLAS_DEVICE_SPAWN_H

#include <stdbool.h>

/* The server gets the listening socket as this descriptor. */
enum { INHERITED_LISTENER = 3 };

/* Returns once the command is running, without waiting for it to be ready. With `is_owned`, it
   lives for as long as this process does. Returns NULL, or why no server could be started. */
const char *spawn_server(int listener, bool is_owned);

#endif
