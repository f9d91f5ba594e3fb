#include "server/topics.h"

#include <limits.h>

static struct {
    pthread_mutex_t lock;
    pthread_cond_t added;
    int turns;
    struct topic {
        enum { TOPIC_UNKNOWN, TOPIC_WAITING, TOPIC_TAKEN, TOPIC_DONE } state;
        bool is_requested;
        int turn;
    } topics[WARM_UP_TOPICS];
    struct topic_listener *listeners;
} queue = {.lock = PTHREAD_MUTEX_INITIALIZER, .added = PTHREAD_COND_INITIALIZER};

void topics_listen(struct topic_listener *listener)
{
    pthread_mutex_lock(&queue.lock);
    for (int i = 0; i < WARM_UP_TOPICS; i++)
        if (queue.topics[i].state == TOPIC_DONE)
            listener->status->is_warm[i] = true;
    listener->next = queue.listeners;
    queue.listeners = listener;
    pthread_mutex_unlock(&queue.lock);
}

void topics_stop_listening(struct topic_listener *listener)
{
    pthread_mutex_lock(&queue.lock);
    struct topic_listener **link = &queue.listeners;
    while (*link != listener)
        link = &(*link)->next;
    *link = listener->next;
    pthread_mutex_unlock(&queue.lock);
}

static void add(struct topic *topic, bool is_requested)
{
    pthread_mutex_lock(&queue.lock);
    if (topic->state == TOPIC_UNKNOWN || (is_requested && !topic->is_requested))
        topic->turn = queue.turns++;
    if (topic->state == TOPIC_UNKNOWN)
        topic->state = TOPIC_WAITING;
    topic->is_requested |= is_requested;
    pthread_cond_signal(&queue.added);
    pthread_mutex_unlock(&queue.lock);
}

void topics_request(int topic)
{
    add(&queue.topics[topic], true);
}

void topics_expect(int topic)
{
    add(&queue.topics[topic], false);
}

static struct topic *most_urgent(void)
{
    struct topic *best = NULL;
    for (struct topic *topic = queue.topics; topic < queue.topics + WARM_UP_TOPICS; topic++)
        if (topic->state == TOPIC_WAITING &&
            (!best || (topic->is_requested == best->is_requested ? topic->turn < best->turn
                                                                 : topic->is_requested)))
            best = topic;
    return best;
}

int topics_take(bool may_wait)
{
    struct topic *topic;
    pthread_mutex_lock(&queue.lock);
    while (!(topic = most_urgent()) && may_wait)
        pthread_cond_wait(&queue.added, &queue.lock);
    if (topic)
        topic->state = TOPIC_TAKEN;
    pthread_mutex_unlock(&queue.lock);
    return topic ? (int)(topic - queue.topics) : -1;
}

void topics_finish(int topic)
{
    pthread_mutex_lock(&queue.lock);
    queue.topics[topic].state = TOPIC_DONE;
    for (const struct topic_listener *each = queue.listeners; each; each = each->next) {
        each->status->is_warm[topic] = true;
        event_count_notify(&each->status->changes, INT_MAX);
    }
    pthread_mutex_unlock(&queue.lock);
}

bool topics_are_owed(void)
{
    bool are_owed = false;
    pthread_mutex_lock(&queue.lock);
    for (int i = 0; i < WARM_UP_TOPICS; i++)
        are_owed |= queue.topics[i].is_requested && queue.topics[i].state != TOPIC_DONE;
    pthread_mutex_unlock(&queue.lock);
    return are_owed;
}
