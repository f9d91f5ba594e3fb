#include "device/connection.h"

#include "base/counters.h"
#include "base/log.h"
#include "base/message.h"
#include "base/undisturbed.h"
#include "device/spawn.h"
#include "protocol/socket.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* `shuntblas run` names its server to the program's descendants in this variable. */
#define RUN_VARIABLE "SHUNTBLAS_RUN_SERVER"

#define JOIN_PATIENCE (10 * SECOND)
enum { POLL_MS = 20 };

static struct server_status no_status;

static struct {
    pthread_mutex_t asking; /* held from a request to its reply, and taken before `lock` */
    pthread_mutex_t lock;
    int64_t serial; /* of the last connection */
    int socket;     /* -1 while there is none */
    ino_t inode;    /* tells the socket from whatever the program opens under its number */
    _Atomic(struct server_status *) status;
    bool has_looked;            /* for a server in the environment */
    char address[ADDRESS_SIZE]; /* of the server to join, or empty */
    enum server_origin origin;
    const char *problem; /* why no server can ever be had */
} state = {.asking = PTHREAD_MUTEX_INITIALIZER,
           .lock = PTHREAD_MUTEX_INITIALIZER,
           .socket = -1,
           .status = &no_status};

/* The functions up to take_lock are called with the lock held. */

static bool owns_socket(void)
{
    struct stat status;
    return state.socket >= 0 && fstat(state.socket, &status) == 0 && S_ISSOCK(status.st_mode) &&
           status.st_ino == state.inode;
}

static bool is_connected(void)
{
    return owns_socket() && poll(&(struct pollfd){state.socket, POLLRDHUP, 0}, 1, 0) <= 0;
}

/* What is warm stays so, as the drivers' caches outlive a server. The old status stays mapped,
   since other threads read it without a lock. */
static void replace_status(struct server_status *status)
{
    const struct server_status *const old = state.status;
    for (int i = 0; i < WARM_UP_TOPICS; i++)
        status->is_warm[i] = old->is_warm[i];
    status->peak_device_bytes = old->peak_device_bytes;
    state.status = status;
    counter_share(SHUNTBLAS_DEVICE_MEMORY, &status->device_bytes);
    counter_share(SHUNTBLAS_DEVICE_MEMORY_PEAK, &status->peak_device_bytes);
}

static void disconnect(void)
{
    if (owns_socket())
        close(state.socket);
    state.socket = -1;
    replace_status(&no_status);
}

/* Takes the socket over. Returns false and sets errno on failure. */
static bool greet(int socket)
{
    const int memory = socket < 0 ? -1 : shared_memory_create(sizeof(struct server_status));
    struct server_status *const status =
        memory < 0 ? NULL : shared_memory_map(memory, sizeof *status);
    if (status)
        replace_status(status);
    const struct server_request request = {REQUEST_JOIN, .identity = request_identity()};
    struct stat about;
    const bool is_sent = status && fstat(socket, &about) == 0 &&
                         socket_send(socket, &request, sizeof request, memory);
    const int error = errno;
    if (memory >= 0)
        close(memory);
    if (is_sent) {
        state.socket = socket;
        state.inode = about.st_ino;
        state.serial++;
    } else if (socket >= 0) {
        close(socket);
    }
    errno = error;
    return is_sent;
}

/* Returns NULL, or why the server cannot be used. */
static const char *join(const char *address)
{
    if (!greet(socket_connect(address)))
        return strerror(errno);
    struct server_status *const status = state.status;
    for (const nanoseconds start = clock_now(); clock_now() - start < JOIN_PATIENCE;) {
        const unsigned seen = event_count_read(&status->changes);
        if (status->join_state != JOIN_PENDING || !is_connected())
            break;
        if (!event_count_wait(&status->changes, seen, 0, POLL_MS * MILLISECOND))
            thread_state_allow_unhandled_signals();
    }
    if (status->join_state == JOIN_ACCEPTED)
        return NULL;
    disconnect();
    return status->join_state == JOIN_REFUSED ? "it is of another build, or sees other devices"
                                              : "it does not answer";
}

static int listen_privately(char address[ADDRESS_SIZE])
{
    uint64_t name = (uint64_t)clock_now();
    if (getrandom(&name, sizeof name, GRND_NONBLOCK) < 0)
        name += (uint64_t)getpid() << 40;
    snprintf(address, ADDRESS_SIZE, "@shuntblas-%016" PRIx64, name);
    return socket_listen(address);
}

/* The connection is made first, so that the server finds its client when it starts. */
static void start_private_server(void)
{
    static char problem[128];
    const int listener = listen_privately(state.address);
    state.origin = SERVER_PRIVATE;
    if (listener >= 0 && greet(socket_connect(state.address))) {
        state.problem = spawn_server(listener, false);
    } else {
        snprintf(problem, sizeof problem, "no server can be started: %s", strerror(errno));
        state.problem = problem;
    }
    if (listener >= 0)
        close(listener);
    if (state.problem)
        disconnect();
}

static void look_at_environment(void)
{
    const char *const of_run = secure_getenv(RUN_VARIABLE);
    if (state.has_looked)
        return;
    state.has_looked = true;
    state.origin = settings_get()->server ? SERVER_STANDING
                   : of_run               ? SERVER_OF_RUN
                                          : SERVER_PRIVATE;
    if (state.origin == SERVER_OF_RUN)
        snprintf(state.address, sizeof state.address, "%s", of_run);
}

static bool connect_if_needed(void)
{
    if (is_connected())
        return true;
    disconnect();
    if (state.problem)
        return false;
    look_at_environment();
    const nanoseconds start = clock_now();
    const bool is_standing = state.origin == SERVER_STANDING;
    const char *const address = is_standing ? settings_get()->server : state.address;
    const char *const refusal = *address ? join(address) : "there is none";
    if (refusal && is_standing)
        warn("SHUNTBLAS_SERVER: cannot use %s: %s; starting a private server", address, refusal);
    if (refusal)
        start_private_server();
    if (!state.problem)
        log_line(LOG_DEBUG, "%s the server %s in %d us", refusal ? "started" : "joined",
                 refusal ? state.address : address, (int)((clock_now() - start) / MICROSECOND));
    return !state.problem;
}

static void take_lock(void)
{
    pthread_mutex_lock(&state.lock);
}

static void unlock_state(void)
{
    pthread_mutex_unlock(&state.lock);
}

/* The child makes a connection of its own on first need. */
static void leave_to_parent(void)
{
    pthread_mutex_init(&state.asking, NULL);
    disconnect();
    unlock_state();
}

/* A child that was forked while a connection was half made would inherit sockets that it knows
   nothing of, and keep the server alive with them. */
static void exclude_forks(void)
{
    pthread_atfork(take_lock, unlock_state, leave_to_parent);
}

static void lock_state(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, exclude_forks);
    take_lock();
}

enum server_origin connection_origin(void)
{
    lock_state();
    look_at_environment();
    const enum server_origin origin = state.origin;
    unlock_state();
    return origin;
}

int64_t connection_tell(const struct server_request *request)
{
    lock_state();
    const bool is_sent =
        connect_if_needed() && socket_send(state.socket, request, sizeof *request, -1);
    const int64_t connection = is_sent ? state.serial : 0;
    unlock_state();
    return connection;
}

static const char *await_reply(struct reply *reply)
{
    for (const nanoseconds start = clock_now(); clock_now() - start < SET_UP_PATIENCE;) {
        lock_state();
        struct pollfd socket = {state.socket, POLLIN, 0};
        const bool is_ours = state.serial == reply->connection && owns_socket();
        const bool has_news = !is_ours || poll(&socket, 1, 0) > 0;
        const bool has_reply =
            is_ours && has_news &&
            socket_receive(socket.fd, reply->message, reply->size, &reply->descriptor);
        const bool is_refused = state.status->join_state == JOIN_REFUSED;
        unlock_state();
        if (has_news)
            return has_reply    ? NULL
                   : is_refused ? "the shuntblas command is of another build than the library"
                                : SERVER_HAS_ENDED;
        if (poll(&socket, 1, POLL_MS) == 0)
            thread_state_allow_unhandled_signals();
    }
    return SERVER_IS_SILENT;
}

const char *connection_ask(const struct server_request *request, struct reply *reply)
{
    pthread_mutex_lock(&state.asking);
    reply->descriptor = -1;
    reply->connection = connection_tell(request);
    const char *const problem = reply->connection ? await_reply(reply)
                                : state.problem   ? state.problem
                                                  : SERVER_HAS_ENDED;
    if (problem)
        connection_drop(reply->connection);
    pthread_mutex_unlock(&state.asking);
    return problem;
}

bool connection_is_alive(int64_t connection)
{
    lock_state();
    const bool is_alive = state.serial == connection && is_connected();
    unlock_state();
    return is_alive;
}

void connection_drop(int64_t connection)
{
    lock_state();
    if (state.serial == connection) {
        disconnect();
        state.address[0] = '\0';
        state.origin = SERVER_PRIVATE;
    }
    unlock_state();
}

struct server_status *connection_status(void)
{
    return state.status;
}

void connection_adopt(int socket)
{
    lock_state();
    greet(socket);
    state.has_looked = true;
    state.problem = "the server has lost the connection to itself";
    unlock_state();
}

void connection_start_for_descendants(void)
{
    char address[ADDRESS_SIZE];
    const int listener = listen_privately(address);
    if (listener < 0)
        return;
    if (!spawn_server(listener, true))
        setenv(RUN_VARIABLE, address, true);
    close(listener);
}
