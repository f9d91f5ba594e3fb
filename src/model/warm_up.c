#include "model/warm_up.h"

#include "base/hash.h"
#include "model/cache.h"
#include "model/device_model.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND_VARIABLE "SHUNTBLAS_COMMAND_KEY"

enum { MOST_COMMANDS = 64, MOST_TOPICS = 15, MOST_GUESSED_TOPICS = 6 };

/* The newest command comes first, and its topics are in the order of their first use. */
struct history {
    struct command_topics {
        uint64_t command;
        int16_t count, topics[MOST_TOPICS];
    } commands[MOST_COMMANDS];
};

void model_warm_up(int topic)
{
    if (topic >= 0 && topic < TOPIC_COUNT)
        device_model_complete(topic, GPUS_ONLY, false);
}

void model_name_command(char *const *words)
{
    uint64_t key = 0;
    for (; *words; words++)
        key = hash_text(key, *words);
    char text[24];
    snprintf(text, sizeof text, "%016" PRIx64, key);
    setenv(COMMAND_VARIABLE, text, true);
}

/* Reads the history, and returns the place in it of the named command, or else the last place. */
static int load_history(struct history *history, uint64_t *command)
{
    *command = hash_text(0, secure_getenv(COMMAND_VARIABLE));
    *history = (struct history){0};
    cache_load("topics", TOPIC_COUNT, history, sizeof *history);
    int place = 0;
    while (place < MOST_COMMANDS - 1 && history->commands[place].command != *command)
        place++;
    return place;
}

static bool is_listed(const struct command_topics *list, int topic)
{
    for (int i = 0; i < list->count; i++)
        if (list->topics[i] == topic)
            return true;
    return false;
}

int model_recent_topics(int *topics, int most)
{
    struct history history;
    uint64_t command;
    const int named = load_history(&history, &command);
    struct command_topics list = history.commands[named];
    if (list.command != command || !secure_getenv(COMMAND_VARIABLE)) {
        list.count = 0;
        for (int place = 0; place < MOST_COMMANDS; place++)
            for (int i = 0; i < history.commands[place].count; i++)
                if (list.count < MOST_GUESSED_TOPICS &&
                    !is_listed(&list, history.commands[place].topics[i]))
                    list.topics[list.count++] = history.commands[place].topics[i];
    }
    /* Most programs need this one, and LAPACK builds on it. */
    if (list.count == 0)
        list.topics[list.count++] = (int16_t)topic_of(GEMM, DOUBLE);
    int count = 0;
    for (; count < list.count && count < most; count++)
        topics[count] = list.topics[count];
    return count;
}

void model_note_topic(int topic)
{
    struct history history;
    uint64_t command;
    const int place = load_history(&history, &command);
    struct command_topics list = history.commands[place];
    if (list.command != command)
        list = (struct command_topics){.command = command};
    if (list.count == MOST_TOPICS || is_listed(&list, topic))
        return;
    list.topics[list.count++] = (int16_t)topic;
    memmove(&history.commands[1], &history.commands[0], (size_t)place * sizeof list);
    history.commands[0] = list;
    cache_store("topics", TOPIC_COUNT, &history, sizeof history);
}
