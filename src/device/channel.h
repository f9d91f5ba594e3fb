/* The client's end of a channel: see protocol/channel.h. */
#ifndef SHUNTBLAS_DEVICE_CHANNEL_H
#define SHUNTBLAS_DEVICE_CHANNEL_H

#include "device/connection.h"

struct channel_end {
    struct channel *shared; /* NULL while it is closed */
    struct channel_request request;
    int64_t connection;
    int64_t serial; /* counts the times that it was opened */
    int64_t written;
    bool is_lost;
    nanoseconds last_progress, last_check;
};

/* Keeps the channel if it is sound and as requested, or opens a new one. Returns false with a
   fault. */
bool channel_open(struct channel_end *channel, const struct channel_request *request,
                  struct fault *fault);

void channel_close(struct channel_end *channel);

/* For the child of a fork, which does not inherit the memory. */
void channel_forget(struct channel_end *channel);

static inline char *channel_rings(const struct channel_end *channel)
{
    return (char *)channel->shared + RINGS_OFFSET;
}

bool channel_has_room(const struct channel_end *channel);

/* There must be room. */
void channel_send(struct channel_end *channel, const struct device_command *command);

/* One turn of waiting for the server, whose events were `seen` before the last look at its work.
   The caller keeps `last_progress` up to date. If the server has died, or has made no progress for
   `patience`, this drops the connection and returns false with a fault. */
bool channel_wait(struct channel_end *channel, unsigned seen, nanoseconds patience,
                  struct fault *fault);

/* Waits for room and sends the command. With `waits`, also waits for the server to take it. */
bool channel_run(struct channel_end *channel, const struct device_command *command, bool waits,
                 nanoseconds patience, struct fault *fault);

/* Notes a fault unless one is there already. Returns false. */
bool fault_note(struct fault *fault, enum fault_kind kind, const char *text);

#endif
