#include "server/client.h"

#include "protocol/socket.h"
#include "server/executor.h"
#include "server/inventory.h"
#include "server/segment.h"
#include "server/topics.h"

#include <limits.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

struct client {
    int socket;
    enum client_kind kind;
    struct topic_listener listener;
    struct executor *executors[MOST_LISTED_DEVICES];
    bool wants_later[WARM_UP_TOPICS];
};

static void answer_join(struct server_status *status, enum join_state state)
{
    status->join_state = (int)state;
    event_count_notify(&status->changes, INT_MAX);
}

/* Returns the client's status, or NULL if it may not join. */
static struct server_status *admit(int socket)
{
    struct server_request request;
    int descriptor;
    if (!socket_receive(socket, &request, sizeof request, &descriptor) || descriptor < 0)
        return NULL;
    struct server_status *const status = shared_memory_map(descriptor, sizeof *status);
    close(descriptor);
    if (!status || (request.kind == REQUEST_JOIN && request.identity == request_identity()))
        return status;
    answer_join(status, JOIN_REFUSED);
    munmap(status, sizeof *status);
    return NULL;
}

static void open_channel(struct client *client, const struct channel_request *request)
{
    struct executor **const executor = &client->executors[request->device];
    if (*executor)
        executor_stop(*executor);
    const bool is_own = client->kind == CLIENT_WARM_UP;
    if (is_own)
        segment_prepare_spare(request);
    *executor = executor_start(request, client->listener.status, client->socket, !is_own);
}

static bool answer_request(struct client *client)
{
    struct server_request request;
    int descriptor;
    if (!socket_receive(client->socket, &request, sizeof request, &descriptor))
        return false;
    if (descriptor >= 0)
        close(descriptor);
    if (descriptor >= 0 || !request_is_valid(&request))
        return false;
    if (request.kind == REQUEST_WARM_UP) {
        topics_request((int)request.topic);
    } else if (request.kind == REQUEST_WARM_UP_LATER) {
        client->wants_later[request.topic] = true;
    } else if (request.kind == REQUEST_CHANNEL) {
        open_channel(client, &request.channel);
    } else {
        struct inventory inventory;
        inventory_take(request.wants_everything, &inventory);
        socket_send(client->socket, &inventory, sizeof inventory, -1);
    }
    return true;
}

void client_serve(int socket, enum client_kind kind)
{
    struct server_status *const status = admit(socket);
    if (!status)
        return;
    struct client client = {.socket = socket, .kind = kind, .listener.status = status};
    topics_listen(&client.listener);
    answer_join(status, JOIN_ACCEPTED);
    while (answer_request(&client))
        continue;
    shutdown(socket, SHUT_RDWR);
    topics_stop_listening(&client.listener);
    for (int topic = 0; topic < WARM_UP_TOPICS; topic++)
        if (client.wants_later[topic])
            topics_request(topic);
    for (int i = 0; i < MOST_LISTED_DEVICES; i++) {
        if (client.executors[i] && kind == CLIENT_OF_MANY)
            executor_prepare_successor(client.executors[i]);
        if (client.executors[i])
            executor_stop(client.executors[i]);
    }
    munmap(status, sizeof *status);
}
