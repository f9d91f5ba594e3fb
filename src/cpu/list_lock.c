#include "cpu/list_lock.h"

#include "base/clock.h"
#include "cpu/elf.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

/* A lock is taken a few instructions before its owner is noted, and a fork can come in between. */
#define LONGEST_WITHOUT_OWNER (200 * MILLISECOND)

enum { BYTES_SEARCHED = 8192, MOST_HELD = 4 };

static const volatile pthread_mutex_t *list_lock;
static pid_t first_process;

struct held_locks {
    int count;
    const volatile pthread_mutex_t *locks[MOST_HELD];
    unsigned depths[MOST_HELD];
};

/* The loader's locks are recursive mutexes somewhere in its variable _rtld_global. */
static int note_held_locks(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct held_locks *const held = context;
    const struct object object = object_of(info);
    const char *const begin = object_definition(&object, "_rtld_global", NULL);
    const pid_t self = begin ? gettid() : 0;
    for (const char *at = begin; at && at < begin + BYTES_SEARCHED && held->count < MOST_HELD &&
                                 object_holds(&object, at + sizeof(pthread_mutex_t));
         at += _Alignof(pthread_mutex_t)) {
        const volatile pthread_mutex_t *const lock = (const void *)at;
        if (lock->__data.__owner == self && lock->__data.__kind == PTHREAD_MUTEX_RECURSIVE) {
            held->locks[held->count] = lock;
            held->depths[held->count++] = lock->__data.__count;
        }
    }
    return begin != NULL;
}

/* Of the locks that this thread holds during dl_iterate_phdr, it is the one that is then let go. */
void list_lock_find(void)
{
    struct held_locks held = {0};
    first_process = getpid();
    dl_iterate_phdr(note_held_locks, &held);
    for (int i = 0; i < held.count; i++)
        if (held.locks[i]->__data.__owner != gettid() ||
            held.locks[i]->__data.__count < held.depths[i])
            list_lock = held.locks[i];
}

static bool is_held_by_no_thread(pid_t process)
{
    for (const nanoseconds end = clock_now() + LONGEST_WITHOUT_OWNER; clock_now() < end;) {
        const pid_t owner = list_lock->__data.__owner;
        if (owner)
            return tgkill(process, owner, 0) != 0 && errno == ESRCH &&
                   list_lock->__data.__owner == owner;
        if (!list_lock->__data.__lock)
            return false;
        sched_yield();
    }
    return true;
}

bool list_lock_is_orphaned(void)
{
    static _Atomic pid_t orphaned_in;
    const pid_t process = getpid();
    if (!list_lock || process == first_process)
        return false;
    const int error = errno;
    if (orphaned_in != process && is_held_by_no_thread(process))
        orphaned_in = process;
    errno = error;
    return orphaned_in == process;
}
