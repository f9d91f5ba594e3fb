/* Breaks the protocol in one way after another, and expects the server to drop it each time.

       bad_client SOCKET [USER]

   With the number of another user, it becomes that user and expects not to be served at all. */
#include "base/hash.h"
#include "protocol/inventory.h"
#include "protocol/request.h"
#include "protocol/socket.h"
#include "support/tap.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { PATIENCE_MS = 30000, RING_BYTES = 1 << 16, BUFFER_BYTES = 4096 };

static struct channel_request sound_channel = {.ring_bytes = RING_BYTES, .budget = 1 << 20};
static const struct device_command allocation = {.kind = COMMAND_ALLOCATE,
                                                 .allocate = {BUFFER_BYTES, BUFFER_BYTES, false}};
static const char *address;

static bool is_dropped(int socket)
{
    struct pollfd watch = {.fd = socket, .events = POLLRDHUP};
    const bool has_ended = poll(&watch, 1, PATIENCE_MS) == 1;
    close(socket);
    return has_ended;
}

static int connected(void)
{
    const int socket = socket_connect(address);
    require(socket >= 0, "a connection");
    return socket;
}

/* The server may have shut the socket already. */
static int sent(int socket, struct server_request request, int descriptor)
{
    socket_send(socket, &request, sizeof request, descriptor);
    if (descriptor >= 0)
        close(descriptor);
    return socket;
}

static int join_with(int socket, int status)
{
    return sent(socket, (struct server_request){REQUEST_JOIN, .identity = request_identity()},
                status);
}

static int new_status(void)
{
    return shared_memory_create(sizeof(struct server_status));
}

static int joined(void)
{
    return join_with(connected(), new_status());
}

/* Returns the descriptor that came with the reply. */
static int ask(int socket, struct server_request request, void *reply, size_t size)
{
    int descriptor = -1;
    sent(socket, request, -1);
    poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, PATIENCE_MS);
    require(socket_receive(socket, reply, size, &descriptor), "a reply");
    return descriptor;
}

static struct channel *open_channel(int socket)
{
    static struct inventory inventory;
    struct fault fault;
    ask(socket, (struct server_request){.kind = REQUEST_INVENTORY}, &inventory, sizeof inventory);
    sound_channel.name_hash = hash_text(0, inventory.devices[0].traits.identity.name);
    const int descriptor =
        ask(socket, (struct server_request){REQUEST_CHANNEL, .channel = sound_channel}, &fault,
            sizeof fault);
    struct channel *channel = shared_memory_map(descriptor, RINGS_OFFSET + RING_BYTES);
    require(channel != NULL, "a channel");
    close(descriptor);
    return channel;
}

static void submit(struct channel *channel, struct device_command command)
{
    channel->commands[channel->commands_written] = command;
    channel->commands_written++;
    event_count_notify(&channel->to_server, 1);
}

/* A sound command comes first, and is the only one that the server may take. */
static bool command_is_refused(struct device_command command)
{
    const int socket = joined();
    struct channel *channel = open_channel(socket);
    submit(channel, allocation);
    submit(channel, command);
    return is_dropped(socket) && channel->commands_taken == 1;
}

static bool transfer_is_refused(int64_t buffer, struct transfer_command transfer)
{
    return command_is_refused(
        (struct device_command){COMMAND_TRANSFER, LANE_DOWN, buffer, .transfer = transfer});
}

static void send_bad_requests(void)
{
    const int unsealed = memfd_create("unsealed", 0);
    require(ftruncate(unsealed, sizeof(struct server_status)) == 0, "shared memory");
    tap_result(is_dropped(join_with(connected(), unsealed)), "shared memory that could shrink");
    tap_result(is_dropped(join_with(connected(), shared_memory_create(1))), "too little of it");
    tap_result(is_dropped(join_with(connected(), -1)), "none");
    tap_result(
        is_dropped(sent(connected(), (struct server_request){.kind = REQUEST_JOIN}, new_status())),
        "another build");
    tap_result(is_dropped(join_with(joined(), new_status())), "a second join");

    const int socket = joined();
    tap_result(socket_send(socket, "?", 1, -1) && is_dropped(socket), "a short message");
    tap_result(is_dropped(sent(joined(), (struct server_request){.kind = -1}, -1)),
               "an unknown request");
    tap_result(
        is_dropped(
            sent(joined(), (struct server_request){REQUEST_WARM_UP, .topic = WARM_UP_TOPICS}, -1)),
        "an unknown topic");
    struct server_request huge = {REQUEST_CHANNEL, .channel = sound_channel};
    huge.channel.ring_bytes = INT64_MAX;
    tap_result(is_dropped(sent(joined(), huge, -1)), "huge rings");
}

static void send_bad_commands(void)
{
    const struct transfer_command whole = {
        .stride = BUFFER_BYTES, .length = BUFFER_BYTES, .count = 1};
    struct transfer_command past_buffer = whole, past_rings = whole;
    past_buffer.offset = 1;
    past_rings.ring_offset = RING_BYTES - BUFFER_BYTES + 1;
    tap_result(command_is_refused((struct device_command){.kind = -1}), "an unknown command");
    tap_result(command_is_refused(allocation), "a buffer's number used twice");
    tap_result(transfer_is_refused(1, whole), "a buffer that only another client has");
    tap_result(transfer_is_refused(0, past_buffer), "a transfer past the end of its buffer");
    tap_result(transfer_is_refused(0, past_rings), "a transfer past the end of the rings");
    tap_result(command_is_refused((struct device_command){COMMAND_TRANSFER, LANE_DOWN, .waits = {1},
                                                          .transfer = whole}),
               "a wait for a command that was never sent");

    const int socket = joined();
    struct channel *channel = open_channel(socket);
    channel->commands_written = INT64_MAX;
    event_count_notify(&channel->to_server, 1);
    tap_result(is_dropped(socket), "more commands than there are slots");
}

static void join_as(uid_t user)
{
    require(setuid(user) == 0, "another user");
    tap_result(socket_connect(address) < 0 && errno == EACCES, "the library refuses the server");

    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path, sizeof name.sun_path, "%s", address);
    const int direct = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    require(connect(direct, (struct sockaddr *)&name, sizeof name) == 0, "a connection");
    tap_result(is_dropped(join_with(direct, new_status())), "the server refuses the client");
}

int main(int argc, char **argv)
{
    require(argc > 1, "a socket");
    address = argv[1];
    if (argc > 2) {
        join_as((uid_t)strtol(argv[2], NULL, 10));
    } else {
        send_bad_requests();
        send_bad_commands();
    }
    return tap_finish();
}
