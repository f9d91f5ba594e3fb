/* The queue of warm-up topics, and the clients that are told when each is done. */
#ifndef SHUNTBLAS_SERVER_TOPICS_H
#define SHUNTBLAS_SERVER_TOPICS_H

#include "protocol/request.h"

struct topic_listener {
    struct topic_listener *next;
    struct server_status *status;
};

/* Marks in the status the topics that are done, now and until topics_stop_listening. */
void topics_listen(struct topic_listener *listener);
void topics_stop_listening(struct topic_listener *listener);

/* A client's topic goes ahead of all that are only expected. */
void topics_request(int topic);
void topics_expect(int topic);

/* For the warm-up thread: the next topic, or -1 if there is none and it may not wait. */
int topics_take(bool may_wait);
void topics_finish(int topic);

/* Whether a topic that a client has asked for is not yet done. */
bool topics_are_owed(void);

#endif
