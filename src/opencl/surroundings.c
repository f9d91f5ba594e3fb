#include "opencl/surroundings.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MIB (UINT64_C(1) << 20)

/* Address space that drivers take: code and compiler, then a stack and a malloc arena for each of
   PoCL's threads. NVIDIA's driver maps a range of its own. */
#define DRIVER_BYTES (768 * MIB)
#define DRIVER_BYTES_PER_CORE (96 * MIB)
#define NVIDIA_BYTES (14336 * MIB)
/* Room for the preprocessed source and the objects that PoCL writes for a build. */
#define COMPILER_FILE_BYTES (16 * MIB)

enum {
    FORKED_WITHOUT_EXEC = 0x40, /* the kernel's PF_FORKNOEXEC */
    SPARE_THREADS = 8,          /* wanted besides the one for each core that PoCL starts */
    LINKER_DESCRIPTORS = 32
};

/* Fields of /proc/self/stat, numbered as in proc(5). */
typedef enum { STAT_FLAGS = 9, STAT_MAPPED_BYTES = 23 } stat_field;

/* Returns 0 where /proc does not say. */
static uint64_t process_stat(stat_field field)
{
    char line[1024];
    FILE *file = fopen("/proc/self/stat", "re");
    if (!file)
        return 0;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);

    /* The second field is the command's name in brackets, and may itself hold anything. */
    const char *cursor = strrchr(line, ')');
    for (int passed = 2; cursor && passed < (int)field; passed++)
        cursor = strchr(cursor + 1, ' ');
    return cursor ? strtoull(cursor, NULL, 10) : 0;
}

/* The ICD loader opens these at a program's first OpenCL call, so being loaded means started. */
static int is_vendor_driver(struct dl_phdr_info *object, size_t size, void *unused)
{
    static const char *const drivers[] = {
        "libpocl",   "libnvidia-opencl", "libMesaOpenCL", "libRusticlOpenCL",
        "libamdocl", "libigdrcl",        "libintelocl",
    };
    (void)size;
    (void)unused;
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++)
        if (strstr(object->dlpi_name, drivers[i]))
            return 1;
    return 0;
}

/* CUDA and HIP are often loaded and never used. Once started, they hold a device file open. */
static bool compute_device_is_open(void)
{
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(descriptors));) {
        char target[32] = "";
        found = readlinkat(dirfd(descriptors), entry->d_name, target, sizeof target - 1) > 0 &&
                (!strcmp(target, "/dev/nvidia-uvm") || !strcmp(target, "/dev/kfd"));
    }
    closedir(descriptors);
    return found;
}

static bool inherited_started_driver(void)
{
    return (process_stat(STAT_FLAGS) & FORKED_WITHOUT_EXEC) &&
           (dl_iterate_phdr(is_vendor_driver, NULL) || compute_device_is_open());
}

static uint64_t soft_limit(unsigned resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

static size_t online_cores(void)
{
    return (size_t)sysconf(_SC_NPROCESSORS_ONLN);
}

/* Drivers may take half of what is left under a limit; the rest is the program's. */
const char *surroundings_forbid_threads(void)
{
    const uint64_t mapped = process_stat(STAT_MAPPED_BYTES);
    const uint64_t data = DRIVER_BYTES + online_cores() * DRIVER_BYTES_PER_CORE;
    const uint64_t reserved = access("/dev/nvidiactl", F_OK) == 0 ? NVIDIA_BYTES : 0;
    if (soft_limit(RLIMIT_AS) < mapped + 2 * (data + reserved) ||
        soft_limit(RLIMIT_DATA) < mapped + 2 * data)
        return "the memory limit (ulimit -v or -d) leaves too little room for a driver";
    return NULL;
}

static void *pass_gate(void *gate)
{
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* Rlimits, cgroups and sandboxes all cap threads, so the one sure test is to start them. */
static bool can_start_threads(size_t wanted)
{
    pthread_t *threads = calloc(wanted, sizeof *threads);
    if (!threads)
        return false;
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    size_t started = 0;
    pthread_mutex_lock(&gate);
    while (started < wanted && pthread_create(&threads[started], NULL, pass_gate, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    pthread_mutex_destroy(&gate);
    free(threads);
    return started == wanted;
}

const char *surroundings_forbid_drivers(void)
{
    if (inherited_started_driver())
        return "this process was forked from one that had started a driver";
    if (!can_start_threads(online_cores() + SPARE_THREADS))
        return "too few threads can be started";
    return NULL;
}

static bool children_are_reaped_unseen(void)
{
    struct sigaction action;
    return sigaction(SIGCHLD, NULL, &action) == 0 &&
           (action.sa_handler == SIG_IGN || (action.sa_flags & SA_NOCLDWAIT));
}

static bool linker_is_on_path(void)
{
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        const size_t length = strcspn(folder, ":");
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s/ld", (int)length, folder);
        if (length > 0 && access(path, X_OK) == 0)
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

/* Descriptors are handed out lowest first, so an open one near the limit means that few are left.
 */
static bool descriptors_are_scarce(void)
{
    const uint64_t limit = soft_limit(RLIMIT_NOFILE);
    return limit <= LINKER_DESCRIPTORS ||
           (limit <= INT_MAX && fcntl((int)limit - LINKER_DESCRIPTORS, F_GETFD) != -1);
}

/* LLVM remembers a message that it could not write, and turns the exit status into 1. */
static bool standard_error_is_closed(void)
{
    const int flags = fcntl(STDERR_FILENO, F_GETFL);
    return flags == -1 || (flags & O_ACCMODE) == O_RDONLY;
}

static void find_pocl_cache(char path[PATH_MAX])
{
    static const struct {
        const char *variable, *below;
    } places[] = {{"POCL_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/pocl"}, {"HOME", "/.cache/pocl"}};

    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *folder = getenv(places[i].variable);
        if (folder && *folder) {
            snprintf(path, PATH_MAX, "%s%s", folder, places[i].below);
            return;
        }
    }
    snprintf(path, PATH_MAX, "/tmp/pocl");
}

static bool pocl_cache_is_unwritable(void)
{
    char path[PATH_MAX];
    struct statvfs disk;
    find_pocl_cache(path);
    if (access(path, W_OK) != 0)
        return errno != ENOENT; /* PoCL makes the folder, or else offers no device. */
    return statvfs(path, &disk) == 0 && disk.f_blocks > 0 &&
           disk.f_bavail * disk.f_frsize < COMPILER_FILE_BYTES;
}

/* PoCL compiles to files and runs the system's linker on them, at any launch with a new shape. If a
   step of that fails it ends the process. */
const char *surroundings_forbid_platform(const char *platform_name)
{
    if (strcmp(platform_name, "Portable Computing Language") != 0)
        return NULL;
    if (children_are_reaped_unseen())
        return "PoCL cannot run its linker while SIGCHLD is ignored";
    if (!linker_is_on_path())
        return "PoCL needs ld, which is not on the PATH";
    if (descriptors_are_scarce())
        return "PoCL needs more file descriptors than are left (ulimit -n)";
    if (soft_limit(RLIMIT_FSIZE) < COMPILER_FILE_BYTES)
        return "PoCL writes larger files than are allowed (ulimit -f)";
    if (standard_error_is_closed())
        return "PoCL's compiler needs standard error, which is closed";
    if (pocl_cache_is_unwritable())
        return "PoCL's cache folder is full or read-only";
    return NULL;
}
