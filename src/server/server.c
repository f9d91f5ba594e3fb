#include "server/server.h"

#include "base/thread.h"
#include "protocol/socket.h"
#include "server/client.h"
#include "server/topics.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Ending the process takes the rest of the 10 s that users are promised. */
#define LONGEST_LINGER (9 * SECOND)
enum { LINGER_POLL_MS = 10, MOST_CLIENTS = 4096 };

struct connection {
    int socket;
    enum client_kind kind;
};

/* The first two entries are the listener and what ends the server. The others are the server's own
   descriptors of its clients' sockets, by which it sees them go even if their threads are stuck in
   the driver. */
enum { LISTENER, ENDING, FIRST_CLIENT };
struct watch_list {
    nfds_t count;
    struct pollfd entries[FIRST_CLIENT + MOST_CLIENTS];
};

/* Clients whose thread may still have requests to read. */
static atomic_int client_threads;

static void *serve_connection(void *argument)
{
    const struct connection connection = *(const struct connection *)argument;
    free(argument);
    client_serve(connection.socket, connection.kind);
    shutdown(connection.socket, SHUT_RDWR);
    close(connection.socket);
    client_threads -= connection.kind != CLIENT_WARM_UP;
    return NULL;
}

static bool start_client(int socket, enum client_kind kind)
{
    struct connection *const connection = malloc(sizeof *connection);
    if (!connection)
        return false;
    *connection = (struct connection){socket, kind};
    client_threads += kind != CLIENT_WARM_UP;
    if (thread_start(serve_connection, connection, "shuntblas-serve", NULL) == 0)
        return true;
    client_threads -= kind != CLIENT_WARM_UP;
    free(connection);
    return false;
}

bool server_add_own_client(int socket)
{
    return start_client(socket, CLIENT_WARM_UP);
}

static void accept_client(struct watch_list *list, enum client_kind kind)
{
    const int socket = accept4(list->entries[LISTENER].fd, NULL, NULL, SOCK_CLOEXEC);
    if (socket < 0) {
        thread_nap(MILLISECOND); /* the listener stays readable while descriptors are short */
        return;
    }
    const bool is_welcome =
        socket_peer_is_this_user(socket) && list->count < FIRST_CLIENT + MOST_CLIENTS;
    const int watched = is_welcome ? fcntl(socket, F_DUPFD_CLOEXEC, 0) : -1;
    if (watched >= 0 && start_client(socket, kind)) {
        list->entries[list->count++] = (struct pollfd){.fd = watched, .events = POLLRDHUP};
        return;
    }
    if (watched >= 0)
        close(watched);
    close(socket);
}

/* Returns whether the entry that ends the server has become readable. */
static bool watch(struct watch_list *list, enum client_kind kind, int timeout_ms)
{
    if (poll(list->entries, list->count, timeout_ms) <= 0)
        return false;
    for (nfds_t i = list->count; i-- > FIRST_CLIENT;) {
        if (list->entries[i].revents) {
            close(list->entries[i].fd);
            list->entries[i] = list->entries[--list->count];
        }
    }
    if (list->entries[LISTENER].revents)
        accept_client(list, kind);
    return list->entries[ENDING].revents != 0;
}

static struct watch_list *start_watching(int listener, int ending)
{
    static struct watch_list list = {.count = FIRST_CLIENT};
    list.entries[LISTENER] = (struct pollfd){.fd = listener, .events = POLLIN};
    list.entries[ENDING] = (struct pollfd){.fd = ending, .events = POLLIN};
    return &list;
}

void server_run_until(int listener, int stop)
{
    struct watch_list *const list = start_watching(listener, stop);
    while (!watch(list, CLIENT_OF_MANY, -1))
        continue;
}

void server_run_private(int listener, pid_t owner)
{
    struct watch_list *const list =
        start_watching(listener, owner ? (int)syscall(SYS_pidfd_open, owner, 0) : -1);
    struct pollfd *const ending = &list->entries[ENDING];
    nanoseconds deserted_since = 0;
    /* The process that starts a server for itself has connected already. */
    for (int timeout_ms = 0;;) {
        if (watch(list, CLIENT_PROGRAM, timeout_ms))
            ending->fd = -1;
        const bool is_needed = ending->fd >= 0 || list->count > FIRST_CLIENT;
        deserted_since = is_needed ? 0 : deserted_since ? deserted_since : clock_now();
        if (!is_needed && ((client_threads == 0 && !topics_are_owed()) ||
                           clock_now() - deserted_since > LONGEST_LINGER))
            return;
        timeout_ms = is_needed ? -1 : LINGER_POLL_MS;
    }
}
