#include "model/warm_up.h"

#include "base/arithmetic.h"
#include "base/hash.h"
#include "model/cache.h"
#include "model/device_model.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND_VARIABLE "SHUNTBLAS_COMMAND_KEY"

enum { MOST_USES = 256, MOST_GUESSED_TOPICS = 6 };

/* The latest first use of a topic by a command comes first. A command of 0 ends the list. */
struct history {
    struct use {
        uint64_t command;
        int64_t topic;
    } uses[MOST_USES];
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

/* Returns the named command. */
static uint64_t load_history(struct history *history)
{
    *history = (struct history){0};
    cache_load("topics", TOPIC_COUNT, history, sizeof *history);
    return hash_text(0, secure_getenv(COMMAND_VARIABLE)) | 1;
}

int model_recent_topics(int *topics, int most)
{
    struct history history;
    const uint64_t command = load_history(&history);
    int count = 0;
    for (int i = MOST_USES; i-- > 0 && count < most && secure_getenv(COMMAND_VARIABLE);)
        if (history.uses[i].command == command)
            topics[count++] = (int)history.uses[i].topic;
    if (count > 0)
        return count;

    bool is_listed[TOPIC_COUNT] = {0};
    for (int i = 0; i < MOST_USES && count < smaller(most, MOST_GUESSED_TOPICS); i++) {
        const int topic = (int)history.uses[i].topic;
        if (history.uses[i].command && !is_listed[topic])
            topics[count++] = topic;
        is_listed[topic] = true;
    }
    /* Most programs need this one. It is not compiled on a guess beside a running program. */
    const struct device_model model = device_model_load(DOUBLE);
    if (count == 0 && most > 0 && (!secure_getenv(COMMAND_VARIABLE) || model.is_measured))
        topics[count++] = topic_of(GEMM, DOUBLE);
    return count;
}

bool model_note_topic(int topic)
{
    struct history history;
    const struct use use = {load_history(&history), topic};
    for (int i = 0; i < MOST_USES; i++)
        if (history.uses[i].command == use.command && history.uses[i].topic == topic)
            return true;
    memmove(&history.uses[1], &history.uses[0], sizeof history - sizeof use);
    history.uses[0] = use;
    cache_store("topics", TOPIC_COUNT, &history, sizeof history);
    return false;
}
