/* What a client asks of the server over its socket. A connection starts with REQUEST_JOIN, and the
   server frees all that the client has when the socket closes. */
#ifndef SHUNTBLAS_PROTOCOL_REQUEST_H
#define SHUNTBLAS_PROTOCOL_REQUEST_H

#include "base/thread.h"
#include "protocol/channel.h"

enum { WARM_UP_TOPICS = 512, LARGEST_RINGS = 256 << 20 };

enum request_kind {
    REQUEST_JOIN,      /* comes with the descriptor of a struct server_status; has no reply */
    REQUEST_INVENTORY, /* the reply is a struct inventory */
    REQUEST_CHANNEL,   /* the reply is a struct fault, and without a fault a channel's descriptor */
    REQUEST_WARM_UP,   /* has no reply */
    REQUEST_WARM_UP_LATER /* the same, but it begins only when this client has gone */
};

/* A new channel takes the place of the client's last one for the device. */
struct channel_request {
    int64_t device;
    uint64_t name_hash; /* a new server may have another device under that number */
    int64_t ring_bytes; /* of both rings */
    int64_t budget;     /* for the client's buffers, those kept between jobs included */
    int64_t is_pinned, times_kernels;
    int64_t may_take_exclusive_card;
};

struct server_request {
    int64_t kind;
    union {
        uint64_t identity;
        int64_t wants_everything; /* CPU platforms too, even beside a GPU */
        struct channel_request channel;
        int64_t topic;
    };
};

enum join_state { JOIN_PENDING, JOIN_ACCEPTED, JOIN_REFUSED };

/* The client makes this shared memory, so that it need not wait for a server that is starting. */
struct server_status {
    atomic_int join_state;
    struct event_count changes;
    atomic_bool is_warm[WARM_UP_TOPICS];
    _Atomic int64_t device_bytes, peak_device_bytes;
};

/* Equal in two processes if they are the same build and would see the same devices. */
uint64_t request_identity(void);

/* Whether a request that follows REQUEST_JOIN is well formed. */
bool request_is_valid(const struct server_request *request);

#endif
