/* A channel is memory that a client shares with the server for one device: this structure, and from
   RINGS_OFFSET on the upload ring and the download ring. The server makes it, and copies whatever
   it reads there before trusting it. */
#ifndef SHUNTBLAS_PROTOCOL_CHANNEL_H
#define SHUNTBLAS_PROTOCOL_CHANNEL_H

#include "base/thread.h"
#include "protocol/command.h"

enum { COMMAND_SLOTS = 1024, MOST_KERNEL_TIMES = 96, RINGS_OFFSET = 1 << 20 };

enum fault_kind {
    FAULT_NONE,
    FAULT_MEMORY, /* the device, or the server's budget, is full */
    FAULT_KERNEL, /* a program does not compile, or its work-groups are too large */
    FAULT_OTHER
};

/* The first thing that went wrong in a piece of work. */
struct fault {
    int32_t kind;
    char text[160];
};

/* `files` names files of kernels/, each followed by a space. */
struct build_request {
    char files[256], options[1536];
};

struct build_reply {
    struct fault fault;
    bool is_approved;
    char log[8192];
};

struct kernel_time {
    char name[KERNEL_NAME_SIZE]; /* empty past the last */
    int64_t count;
    nanoseconds time;
};

struct channel {
    /* The client writes these. */
    _Alignas(64) _Atomic int64_t commands_written;
    struct event_count to_server;
    struct build_request build_request;

    /* The server writes these. A command is taken once the server is through with its slot: at
       once for a transfer or launch, and when its work is done for any other. */
    _Alignas(64) _Atomic int64_t commands_taken;
    /* A command counts as completed only if it, and all that it waited for, ended well. */
    _Atomic int64_t completed[LANE_COUNT];
    struct event_count to_client;
    atomic_bool has_fault; /* the server then skips commands until the job's end */
    atomic_bool is_closed;
    struct fault fault;
    struct build_reply build_reply;
    struct kernel_time kernel_times[MOST_KERNEL_TIMES]; /* if asked for; the client clears them */

    _Alignas(64) struct device_command commands[COMMAND_SLOTS];
};

_Static_assert(sizeof(struct channel) <= RINGS_OFFSET, "the rings would overlap the commands");

#endif
