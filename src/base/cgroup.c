#include "base/cgroup.h"

#include "base/arithmetic.h"
#include "base/files.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Reads the limit that one group's folder sets. */
typedef int64_t limit_reader(const char *folder);

/* The first or second word of a file as a number. "max", -1 and a missing file give INT64_MAX. */
static int64_t number_in(const char *folder, const char *name, int word)
{
    char *const path = text_format("%s/%s", folder, name);
    char *const text = path ? file_read(path, KIB, NULL) : NULL;
    const char *const start = text && word > 0 ? strchr(text, ' ') : text;
    const int64_t number = start ? strtoll(start, NULL, 10) : 0;
    free(text);
    free(path);
    return number > 0 ? number : INT64_MAX;
}

static int64_t whole_cores(int64_t quota, int64_t period)
{
    return quota == INT64_MAX ? quota : (quota - 1) / period + 1;
}

static int64_t cores_in(const char *folder)
{
    return smaller(whole_cores(number_in(folder, "cpu.max", 0), number_in(folder, "cpu.max", 1)),
                   whole_cores(number_in(folder, "cpu.cfs_quota_us", 0),
                               number_in(folder, "cpu.cfs_period_us", 0)));
}

static int64_t memory_in(const char *folder)
{
    return smaller(number_in(folder, "memory.max", 0),
                   number_in(folder, "memory.limit_in_bytes", 0));
}

static bool lists(char *controllers, const char *wanted)
{
    while (controllers)
        if (strcmp(strsep(&controllers, ","), wanted) == 0)
            return true;
    return false;
}

/* A container may see its own group at the mount point, under the host's name for it. Walking up to
   the mount point covers that too. */
static int64_t tightest_above(const char *root, const char *mount, char *group, limit_reader *read)
{
    for (int64_t limit = INT64_MAX;;) {
        char *const folder = text_format("%s/sys/fs/cgroup/%s%s", root, mount, group);
        limit = folder ? smaller(limit, read(folder)) : limit;
        free(folder);
        char *const last_slash = strrchr(group, '/');
        if (!last_slash)
            return limit;
        *last_slash = '\0';
    }
}

/* Each line is "number:controllers:group". Version 2 names no controllers. */
static int64_t tightest(const char *root, const char *controller, limit_reader *read)
{
    char *const path = text_format("%s/proc/self/cgroup", root);
    char *const lines = path ? file_read(path, 64 * KIB, NULL) : NULL;
    int64_t limit = INT64_MAX;
    for (char *rest = lines; rest;) {
        char *group = strsep(&rest, "\n");
        strsep(&group, ":");
        char *const controllers = strsep(&group, ":");
        if (group && !*controllers)
            limit = smaller(limit, tightest_above(root, "", group, read));
        else if (group && lists(controllers, controller))
            limit = smaller(limit, tightest_above(root, controller, group, read));
    }
    free(lines);
    free(path);
    return limit;
}

int64_t cgroup_cores(const char *root)
{
    return tightest(root, "cpu", cores_in);
}

int64_t cgroup_memory_bytes(const char *root)
{
    return tightest(root, "memory", memory_in);
}
