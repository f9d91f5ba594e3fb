#include "device/channel.h"

#include "base/arithmetic.h"
#include "base/counters.h"
#include "base/pool.h"
#include "base/undisturbed.h"
#include "device/exclusive.h"
#include "protocol/socket.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A wait this long is worth the system calls that tell whether the server is still there. */
#define CHECK_INTERVAL (5 * MILLISECOND)

#define MAPPED_AT_ONCE (2 * MIB)

bool fault_note(struct fault *fault, enum fault_kind kind, const char *text)
{
    if (fault->kind == FAULT_NONE) {
        fault->kind = (int32_t)kind;
        snprintf(fault->text, sizeof fault->text, "%.*s", (int)sizeof fault->text - 1, text);
    }
    return false;
}

static size_t mapped_bytes(const struct channel_end *channel)
{
    return (size_t)(RINGS_OFFSET + channel->request.ring_bytes);
}

static int64_t pinned_bytes(const struct channel_end *channel)
{
    return channel->shared && channel->request.is_pinned ? channel->request.ring_bytes : 0;
}

void channel_forget(struct channel_end *channel)
{
    counter_add(SHUNTBLAS_PINNED_MEMORY, -pinned_bytes(channel));
    channel->shared = NULL;
}

void channel_close(struct channel_end *channel)
{
    if (channel->shared)
        munmap(channel->shared, mapped_bytes(channel));
    channel_forget(channel);
}

struct mapping {
    struct batch batch; /* first, so that a slice can find its mapping */
    char *rings;
};

static void map_pages(struct batch *batch, int slice)
{
    char *const rings = ((struct mapping *)batch)->rings;
    madvise(rings + slice * MAPPED_AT_ONCE, MAPPED_AT_ONCE, MADV_POPULATE_READ);
}

/* Pinned pages exist, but this process has yet to map them. Reading maps many at each fault, and is
   five times as fast as the faults that the first call's writes would take. */
static void map_rings(const struct channel_end *channel)
{
    struct mapping mapping = {
        {.run = map_pages, .slices = (int)(pinned_bytes(channel) / MAPPED_AT_ONCE)},
        channel_rings(channel)};
    pool_submit(&mapping.batch);
    batch_await(&mapping.batch);
}

bool channel_open(struct channel_end *channel, const struct channel_request *request,
                  struct fault *fault)
{
    if (channel->shared && !channel->is_lost &&
        memcmp(request, &channel->request, sizeof *request) == 0 &&
        connection_is_alive(channel->connection))
        return true;
    channel_close(channel);
    struct fault answer;
    struct reply reply = {.message = &answer, .size = sizeof answer};
    struct server_request question = {REQUEST_CHANNEL, .channel = *request};
    question.channel.may_take_exclusive_card = exclusive_card_may_be_taken();
    const char *const problem = connection_ask(&question, &reply);
    *channel = (struct channel_end){.request = *request,
                                    .connection = reply.connection,
                                    .serial = channel->serial + 1,
                                    .is_lost = problem};
    if (problem)
        return fault_note(fault, FAULT_OTHER, problem);
    /* A shortage here is not one that smaller blocks would cure. */
    if (reply.descriptor < 0)
        return fault_note(fault, FAULT_OTHER, answer.text);
    channel->shared = shared_memory_map(reply.descriptor, mapped_bytes(channel));
    close(reply.descriptor);
    if (!channel->shared)
        return fault_note(fault, FAULT_OTHER, "the server's shared memory cannot be mapped");
    madvise(channel->shared, mapped_bytes(channel), MADV_DONTFORK);
    counter_add(SHUNTBLAS_PINNED_MEMORY, pinned_bytes(channel));
    if (request->is_pinned)
        map_rings(channel);
    return true;
}

bool channel_has_room(const struct channel_end *channel)
{
    return channel->written - channel->shared->commands_taken < COMMAND_SLOTS;
}

void channel_send(struct channel_end *channel, const struct device_command *command)
{
    channel->shared->commands[channel->written % COMMAND_SLOTS] = *command;
    channel->shared->commands_written = ++channel->written;
    event_count_notify(&channel->shared->to_server, 1);
}

bool channel_wait(struct channel_end *channel, unsigned seen, nanoseconds patience,
                  struct fault *fault)
{
    const nanoseconds now = clock_now();
    const nanoseconds idle = now - channel->last_progress;
    if (idle > CHECK_INTERVAL && now - channel->last_check > CHECK_INTERVAL) {
        channel->last_check = now;
        thread_state_allow_unhandled_signals();
        const bool is_alive =
            !channel->shared->is_closed && connection_is_alive(channel->connection);
        if (!is_alive || idle > patience) {
            channel->is_lost = true;
            connection_drop(channel->connection);
            return fault_note(fault, FAULT_OTHER, is_alive ? SERVER_IS_SILENT : SERVER_HAS_ENDED);
        }
    }
    event_count_back_off(&channel->shared->to_client, seen, idle);
    return true;
}

static bool await_taken(struct channel_end *channel, int64_t count, nanoseconds patience,
                        struct fault *fault)
{
    channel->last_progress = clock_now();
    for (;;) {
        const unsigned seen = event_count_read(&channel->shared->to_client);
        if (channel->shared->commands_taken >= count)
            return true;
        if (!channel_wait(channel, seen, patience, fault))
            return false;
    }
}

bool channel_run(struct channel_end *channel, const struct device_command *command, bool waits,
                 nanoseconds patience, struct fault *fault)
{
    if (!channel->shared || channel->is_lost ||
        !await_taken(channel, channel->written + 1 - COMMAND_SLOTS, patience, fault))
        return false;
    channel_send(channel, command);
    return !waits || await_taken(channel, channel->written, patience, fault);
}
