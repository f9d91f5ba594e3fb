/* What a server does in the background, and the record of the topics that programs have used. */
#ifndef SHUNTBLAS_MODEL_WARM_UP_H
#define SHUNTBLAS_MODEL_WARM_UP_H

#include <stdbool.h>

/* Builds, checks and calibrates for one topic, and stores the result. */
void model_warm_up(int topic);

/* Lists at most `most` topics, the likeliest first, and returns how many. They are those that the
   named command used before, or else those of the latest commands. Only a named command can get
   none. */
int model_recent_topics(int *topics, int most);

/* For `shuntblas run`, before it starts a server: names the command in the environment. The list of
   words ends with NULL. */
void model_name_command(char *const *words);

/* Notes that the named command uses a topic. Returns whether that was known, and then writes
 * nothing. */
bool model_note_topic(int topic);

#endif
