/* The file that gets the winner. Any trouble with it ends the process. */
#ifndef SHUNTBLAS_TOOL_TUNE_DESTINATION_H
#define SHUNTBLAS_TOOL_TUNE_DESTINATION_H

#include "profile/profile.h"

/* `output`, or if that is NULL the user's tuned profile; to be freed. Makes sure, before any time
   is spent, that it can be written and holds nothing that should be kept. */
char *destination_choose(const char *output, const struct traits *traits);

/* Readers see the old file or the new one, even after a power cut. */
void destination_write(const char *path, const struct profile *profile,
                       const struct traits *traits);

#endif
