/* The devices that this process uses, and its connection to the server that drives them. Any thread
   may call these. */
#ifndef SHUNTBLAS_DEVICE_DEVICE_SET_H
#define SHUNTBLAS_DEVICE_DEVICE_SET_H

#include "device/device.h"
#include "protocol/inventory.h"
#include "protocol/request.h"

enum { MOST_DEVICES = 16 };

struct device_set {
    int count;
    struct device *devices[MOST_DEVICES];
    const char *problem; /* why there are none */
    bool has_answer;     /* from a server; without one, the machine may have devices after all */
};

/* How this process comes by its server. */
enum server_origin {
    SERVER_PRIVATE, /* it starts one on first need */
    SERVER_OF_RUN,  /* `shuntblas run` has started one */
    SERVER_STANDING /* SHUNTBLAS_SERVER names one */
};

/* From the environment alone until the process has connected. */
enum server_origin device_set_origin(void);

/* Joins or starts a server, without waiting for it, and asks it to warm up for a topic in the
   background. A topic is a number below WARM_UP_TOPICS, which only the server's warm-up function
   interprets: see server/server.h. Topics are served in the order of asking, and each only once. */
void device_set_warm_up(int topic);

/* The same, but the server begins only once this process has ended, so that the two do not compete
   while the server times its own start. */
void device_set_warm_up_after_exit(int topic);

/* Whether the server has finished that warm-up, or never will. Costs no system call. */
bool device_set_is_warm(int topic);

/* Asks for a warm-up and waits for it, though not for ever. */
void device_set_await_warm_up(int topic);

/* Joins or starts a server, and waits for its list of devices. The set then lasts for good. */
const struct device_set *device_set_open(void);

/* NULL until device_set_open has returned. */
const struct device_set *device_set_if_open(void);

/* In the server: the seconds from its start to the making of its contexts. Elsewhere 0. */
double device_set_start_seconds(void);

/* For the server, which is its own client: connects through `socket`, and makes the contexts of
   the devices that are likely to be used. */
void device_set_open_in_server(int socket, nanoseconds server_start);

/* What the server sees, with CPU platforms even beside a GPU. For `shuntblas info`. */
void device_set_list_all(struct inventory *inventory);

/* Held around every job, and around preparing kernels. */
void device_set_lock(void);
void device_set_unlock(void);

/* For the child of a fork, which makes a connection of its own on first need. */
void device_set_forget(void);

/* For `shuntblas run`: starts a server that lives as long as this process, across exec, and names
   it in the environment. */
void device_set_start_for_descendants(void);

#endif
