#include "device/exclusive.h"

#include "base/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static enum exclusive_rule rule_in_force = EXCLUSIVE_IF_ASKED;

void exclusive_set_rule(enum exclusive_rule rule)
{
    rule_in_force = rule;
}

/* The list of mappings is read because asking the loader would need its lock. */
static bool has_gpu_library(void)
{
    FILE *const maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return true;
    char *line = NULL;
    bool is_found = false;
    for (size_t size = 0; !is_found && getline(&line, &size, maps) > 0;)
        is_found = strstr(line, "/libcuda") || strstr(line, "/libOpenCL");
    free(line);
    fclose(maps);
    return is_found;
}

bool exclusive_card_may_be_taken(void)
{
    const struct settings *const settings = settings_get();
    if (rule_in_force != EXCLUSIVE_IF_ASKED)
        return rule_in_force == EXCLUSIVE_ALWAYS;
    return (settings->mode == SHUNTBLAS_MODE_GPU || settings->device) && !has_gpu_library();
}
