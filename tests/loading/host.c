/* Follows the steps that its arguments give, in pairs. Most take the name of a library.

       local, global, lazy LIBRARY   opens it, and makes it the current one
       use, close, loaded LIBRARY    makes it current; closes it; prints whether it is loaded
       call FUNCTION                 calls a function of the current library
       wrap FUNCTION                 calls one that takes dgemm_'s arguments
       find NAME                     prints whether dlsym finds a name
       error FUNCTION                calls it while an error of the loader's is unread
       fork FUNCTION                 calls it in a child, forked while the loader's list is locked
       bare -                        calls the unrelated dgemm */
#include "routines.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *current;
static sem_t is_locked, may_unlock;

static void *must(void *result)
{
    if (!result) {
        puts(dlerror());
        exit(EXIT_FAILURE);
    }
    return result;
}

static void *handle_of(const char *library)
{
    void *const handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (handle)
        dlclose(handle);
    return handle;
}

static int hold_lock(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)info, (void)size, (void)unused;
    sem_post(&is_locked);
    sem_wait(&may_unlock);
    return 1;
}

static void *walk(void *unused)
{
    dl_iterate_phdr(hold_lock, NULL);
    return unused;
}

static void call_in_child(void (*function)(void))
{
    pthread_t thread;
    sem_init(&is_locked, 0, 0);
    sem_init(&may_unlock, 0, 0);
    pthread_create(&thread, NULL, walk, NULL);
    sem_wait(&is_locked);
    if (fork() == 0) {
        alarm(20);
        function();
        _exit(0);
    }
    wait(NULL);
    sem_post(&may_unlock);
    pthread_join(thread, NULL);
}

static void use_function(const char *step, void *function)
{
    if (strcmp(step, "wrap") == 0) {
        MULTIPLY((__typeof__(&dgemm_))function);
    } else if (strcmp(step, "fork") == 0) {
        call_in_child((void (*)(void))function);
    } else if (strcmp(step, "error") == 0) {
        dlopen("no-such-library", RTLD_NOW);
        ((void (*)(void))function)();
        puts(dlerror() ? "pending" : "cleared");
    } else {
        ((void (*)(void))function)();
    }
}

static void take_step(const char *step, const char *word)
{
    if (strcmp(step, "local") == 0)
        current = must(dlopen(word, RTLD_NOW));
    else if (strcmp(step, "global") == 0)
        current = must(dlopen(word, RTLD_NOW | RTLD_GLOBAL));
    else if (strcmp(step, "lazy") == 0)
        current = must(dlopen(word, RTLD_LAZY));
    else if (strcmp(step, "use") == 0)
        current = must(handle_of(word));
    else if (strcmp(step, "close") == 0)
        dlclose(must(handle_of(word)));
    else if (strcmp(step, "loaded") == 0)
        puts(handle_of(word) ? "loaded" : "gone");
    else if (strcmp(step, "find") == 0)
        puts(dlsym(RTLD_DEFAULT, word) ? "found" : dlerror() ? "absent" : "no error");
    else if (strcmp(step, "bare") == 0)
        printf("%g ", ((__typeof__(&dgemm))must(dlsym(RTLD_DEFAULT, "dgemm")))(1, 0.5, 2, 4, 8, 16,
                                                                               32, 64, 0.25F));
    else
        use_function(step, must(dlsym(current, word)));
}

int main(int count, char **words)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    current = dlopen(NULL, RTLD_NOW);
    for (int i = 1; i + 1 < count; i += 2)
        take_step(words[i], words[i + 1]);
}
