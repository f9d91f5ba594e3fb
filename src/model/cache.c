#include "model/cache.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/log.h"
#include "config.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

/* A file is the record as it lies in memory, then its hash. Each release has files of its own,
   and so has each of the hosts that share a home folder. */
static char *path_for(const char *kind, uint64_t key)
{
    struct utsname host;
    uname(&host);
    char name[64];
    snprintf(name, sizeof name, "%s-%016" PRIx64, kind,
             hash_text(hash_text(key, PACKAGE_VERSION), host.nodename));
    return file_in_user_folder(CACHE_FOLDER, name);
}

bool cache_load(const char *kind, uint64_t key, void *record, size_t size)
{
    char *const path = path_for(kind, key);
    size_t length = 0;
    char *const contents = path ? file_read(path, size + sizeof(uint64_t), &length) : NULL;
    const bool has_size = contents && length == size + sizeof(uint64_t);
    const uint64_t seal = has_size ? hash_bytes(key, contents, size) : 0;
    const bool is_whole = has_size && memcmp(contents + size, &seal, sizeof seal) == 0;
    if (is_whole)
        memcpy(record, contents, size);
    if (contents)
        log_line(LOG_DEBUG, is_whole ? "read %s" : "%s is damaged; measuring again", path);
    free(contents);
    free(path);
    return is_whole;
}

void cache_store(const char *kind, uint64_t key, const void *record, size_t size)
{
    char *const path = path_for(kind, key);
    char *const contents = path ? malloc(size + sizeof(uint64_t)) : NULL;
    if (contents) {
        memcpy(contents, record, size);
        const uint64_t seal = hash_bytes(key, contents, size);
        memcpy(contents + size, &seal, sizeof seal);
        if (!file_replace(path, contents, size + sizeof seal, false))
            log_line(LOG_DEBUG, "cannot write %s: %s", path, strerror(errno));
    }
    free(contents);
    free(path);
}
