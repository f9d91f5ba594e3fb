#include "server/executor.h"

#include "base/message.h"
#include "protocol/socket.h"
#include "server/lanes.h"
#include "server/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Long enough to bridge the gap between calls made back to back. */
#define SPIN (500 * MICROSECOND)
#define EXPIRY_INTERVAL (500 * MILLISECOND)
/* How long a driver may take over what a departed client has left it: commands, or a build. */
enum { DRAIN_SECONDS = 10, BUILD_SECONDS = 90 };
/* Events are polled at least once in this many commands. */
enum { COMMANDS_BETWEEN_POLLS = 16 };

struct executor {
    pthread_t thread;
    int socket;
    atomic_bool must_stop, is_building;
    struct channel_request request;
    struct segment segment;
    struct memory_owner memory;
    struct lanes lanes;
    struct fault fault;
    int64_t taken;
    struct command_context context;
    cl_mem buffers[MOST_BUFFERS];
    struct client_program programs[MOST_PROGRAMS];
};

static void build(struct executor *executor, struct client_program *program)
{
    struct channel *const channel = executor->segment.channel;
    struct build_request request = channel->build_request;
    request.files[sizeof request.files - 1] = request.options[sizeof request.options - 1] = '\0';
    struct build_reply reply = {0};
    executor->is_building = true;
    program->shared = program_acquire(executor->memory.context, &request, &reply);
    executor->is_building = false;
    channel->build_reply = reply;
}

/* After a fault nothing that was in use can be trusted, so the next job starts afresh. */
static bool end_job(struct executor *executor)
{
    memset(executor->buffers, 0, sizeof executor->buffers);
    if (!executor->fault.kind && !lanes_are_busy(&executor->lanes)) {
        memory_keep_all(&executor->memory);
        return true;
    }
    if (!lanes_reset(&executor->lanes, executor->context.received))
        return false;
    memory_expire(&executor->memory, true);
    executor->fault.kind = FAULT_NONE;
    executor->segment.channel->has_fault = false;
    return true;
}

static void run_in_job(struct executor *executor, const struct device_command *command)
{
    struct fault *const fault = &executor->fault;
    if (command->kind == COMMAND_LAUNCH) {
        const struct kernel *const kernel = kernel_prepare(
            &executor->programs[command->object], &command->launch, executor->buffers, fault);
        if (kernel)
            lanes_launch(&executor->lanes, command, kernel, fault);
        return;
    }
    cl_mem *const buffer = &executor->buffers[command->object];
    if (command->kind == COMMAND_TRANSFER)
        lanes_transfer(&executor->lanes, command, *buffer, fault);
    else if (command->kind == COMMAND_ALLOCATE)
        *buffer =
            memory_allocate(&executor->memory, &command->allocate, executor->segment.queue, fault);
    else
        memory_release(*buffer);
}

/* Returns false if the channel cannot go on. */
static bool run_command(struct executor *executor, const struct device_command *command)
{
    if (!command_accept(command, &executor->context))
        return false;
    switch (command->kind) {
    case COMMAND_END:
        return end_job(executor);
    case COMMAND_BUILD:
        if (executor->programs[command->object].shared)
            return false;
        build(executor, &executor->programs[command->object]);
        return true;
    case COMMAND_APPROVE:
        if (executor->programs[command->object].shared)
            program_approve(executor->programs[command->object].shared);
        return true;
    default:
        break;
    }
    if (executor->fault.kind)
        return true;
    if ((command->kind == COMMAND_LAUNCH || command->kind == COMMAND_TRANSFER) &&
        !lanes_have_room(&executor->lanes, (enum lane)command->lane))
        return false;
    run_in_job(executor, command);
    return true;
}

/* Returns whether there was a new one. */
static bool publish_fault(const struct executor *executor)
{
    struct channel *const channel = executor->segment.channel;
    if (!executor->fault.kind || channel->has_fault)
        return false;
    channel->fault = executor->fault;
    channel->has_fault = true;
    return true;
}

/* Returns whether anything has happened. */
static bool advance(struct executor *executor)
{
    struct channel *const channel = executor->segment.channel;
    const int64_t written = channel->commands_written;
    int count = 0;
    for (; executor->taken < written && count < COMMANDS_BETWEEN_POLLS && !executor->must_stop;
         count++) {
        const struct device_command command = channel->commands[executor->taken % COMMAND_SLOTS];
        /* The compiler must not read the client's memory again in place of the copy. */
        atomic_signal_fence(memory_order_seq_cst);
        if (written - executor->taken > COMMAND_SLOTS || !run_command(executor, &command)) {
            executor->must_stop = true;
            shutdown(executor->socket, SHUT_RDWR);
        } else {
            publish_fault(executor);
            channel->commands_taken = ++executor->taken;
        }
    }
    bool has_moved = lanes_poll(&executor->lanes, &executor->fault) || count > 0;
    has_moved |= publish_fault(executor);
    if (has_moved)
        event_count_notify(&channel->to_client, 1);
    return has_moved;
}

/* A driver that cannot even finish its queues is of no use to any client. */
static _Noreturn void abandon_driver(const char *cause)
{
    warn("the driver %s; the server ends", cause);
    _exit(EXIT_FAILURE);
}

static void release_everything(struct executor *executor)
{
    executor->segment.channel->is_closed = true;
    event_count_notify(&executor->segment.channel->to_client, 1);
    if (!lanes_reset(&executor->lanes, executor->context.received))
        abandon_driver("fails to finish its commands");
    memory_expire(&executor->memory, true);
    for (int i = 0; i < MOST_PROGRAMS; i++)
        client_program_release(&executor->programs[i]);
}

/* Events are polled, because callbacks come late and clFinish spins a core on some drivers. */
static void *serve_channel(void *argument)
{
    struct executor *const executor = argument;
    struct event_count *const events = &executor->segment.channel->to_server;
    nanoseconds last_progress = clock_now();
    nanoseconds last_expiry = last_progress;
    bool has_memory = false;
    for (;;) {
        const unsigned seen = event_count_read(events);
        if (executor->must_stop)
            break;
        const bool has_moved = advance(executor);
        const nanoseconds now = clock_now();
        if (has_moved) {
            last_progress = now;
            has_memory = true;
        } else if (!executor->fault.kind && lanes_are_busy(&executor->lanes)) {
            event_count_back_off(events, seen, now - last_progress);
        } else if (has_memory && now - last_expiry >= EXPIRY_INTERVAL) {
            has_memory = memory_expire(&executor->memory, false);
            last_expiry = now;
        } else if (event_count_wait(events, seen, now - last_progress < SPIN ? SPIN : 0,
                                    has_memory ? EXPIRY_INTERVAL : FOREVER)) {
            last_progress = clock_now();
        }
    }
    release_everything(executor);
    return NULL;
}

static bool open_channel(struct executor *executor, struct server_status *status, bool takes_spare,
                         struct fault *fault)
{
    const struct channel_request *const request = &executor->request;
    const bool is_open = takes_spare && segment_take_spare(&executor->segment, request);
    if (!is_open && !segment_create(&executor->segment, request, fault))
        return false;
    /* Whether the client may have the device is not settled by there being a spare. */
    const struct context *const context = inventory_context(request, fault);
    if (!context) {
        segment_close(&executor->segment);
        return false;
    }
    executor->memory = (struct memory_owner){context, status, request->budget};
    executor->context.ring_bytes = request->ring_bytes;
    executor->lanes.context = context;
    executor->lanes.segment = &executor->segment;
    executor->lanes.times_kernels = request->times_kernels;
    if (thread_start(serve_channel, executor, "shuntblas-queue", &executor->thread) == 0)
        return true;
    *fault = (struct fault){FAULT_OTHER, "the server cannot start a thread"};
    segment_close(&executor->segment);
    return false;
}

struct executor *executor_start(const struct channel_request *request, struct server_status *status,
                                int socket, bool takes_spare)
{
    struct fault fault = {0};
    struct executor *executor = calloc(1, sizeof *executor);
    if (executor) {
        executor->request = *request;
        executor->socket = socket;
    } else {
        succeeded(&fault, CL_OUT_OF_HOST_MEMORY, "opening a channel");
    }
    if (executor && !open_channel(executor, status, takes_spare, &fault)) {
        free(executor);
        executor = NULL;
    }
    socket_send(socket, &fault, sizeof fault, executor ? executor->segment.descriptor : -1);
    return executor;
}

void executor_prepare_successor(const struct executor *executor)
{
    segment_prepare_spare(&executor->request);
}

void executor_stop(struct executor *executor)
{
    executor->must_stop = true;
    /* The client can overwrite the count of sleepers, which would suppress the wake-up. */
    struct event_count *const events = &executor->segment.channel->to_server;
    events->sleepers = 1;
    event_count_notify(events, 1);
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += executor->is_building ? BUILD_SECONDS : DRAIN_SECONDS;
    if (pthread_timedjoin_np(executor->thread, NULL, &deadline) != 0)
        abandon_driver("has stopped answering");
    segment_close(&executor->segment);
    free(executor);
}
