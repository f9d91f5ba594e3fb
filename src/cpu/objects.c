#include "cpu/objects.h"

#include "cpu/list_lock.h"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

_Atomic uint64_t objects_generation = 1;

/* How many threads are in dlclose. The high half is the process that counted them, since a forked
   child inherits the count without the threads. */
static _Atomic uint64_t closing_threads;

/* The head of the list that holds us: the program, unless dlmopen made another list. */
static const struct link_map *first_map;

/* dladdr1 takes the loader's lock, which is this thread's while constructors run. */
__attribute__((constructor(101))) static void note_loading(void)
{
    list_lock_find();
    Dl_info unused;
    struct link_map *map = NULL;
    dladdr1(&first_map, &unused, (void **)&map, RTLD_DL_LINKMAP);
    while (map && map->l_prev)
        map = map->l_prev;
    first_map = map;
}

static const struct link_map *list_head(void)
{
    return first_map ? first_map : _r_debug.r_map;
}

static uint32_t count_in(uint64_t counter)
{
    return counter >> 32 == (uint64_t)getpid() ? (uint32_t)counter : 0;
}

static void count_closing(bool is_entering)
{
    uint64_t seen = closing_threads;
    uint32_t count;
    do {
        count = count_in(seen);
        count = is_entering ? count + 1 : count - (count > 0);
    } while (
        !atomic_compare_exchange_weak(&closing_threads, &seen, (uint64_t)getpid() << 32 | count));
}

void objects_begin_closing(void)
{
    count_closing(true);
    objects_generation++;
}

void objects_end_closing(void)
{
    objects_generation++;
    count_closing(false);
}

uint64_t objects_settled_generation(void)
{
    const uint64_t generation = objects_generation;
    return count_in(closing_threads) > 0 ? 0 : generation;
}

struct inspection {
    void (*inspect)(const struct objects *objects, void *context);
    void *context;
    int (*iterate)(int (*callback)(struct dl_phdr_info *, size_t, void *), void *context);
    struct objects objects;
    int capacity;
    const struct link_map *next_map;
};

static bool is_mapped(uintptr_t address)
{
    const uintptr_t page = address - address % getauxval(AT_PAGESZ);
    return msync((void *)page, 1, MS_ASYNC) == 0;
}

/* dl_iterate_phdr without its lock. It leaves out an object that a thread of the parent had
   unmapped, but not yet taken off the list, at the moment of the fork. */
static int iterate_unlocked(int (*callback)(struct dl_phdr_info *, size_t, void *), void *context)
{
    int result = 0;
    for (const struct link_map *map = list_head(); map && !result; map = map->l_next) {
        struct dl_phdr_info info = {.dlpi_addr = map->l_addr, .dlpi_name = map->l_name};
        const Elf64_Ehdr *const header = (const Elf64_Ehdr *)map->l_addr;
        if (map == _r_debug.r_map) {
            info.dlpi_phdr = (const Elf64_Phdr *)getauxval(AT_PHDR);
            info.dlpi_phnum = (Elf64_Half)getauxval(AT_PHNUM);
        } else if (is_mapped((uintptr_t)map->l_ld) && is_mapped(map->l_addr) &&
                   is_mapped(map->l_addr + header->e_phoff)) {
            info.dlpi_phdr = (const Elf64_Phdr *)(map->l_addr + header->e_phoff);
            info.dlpi_phnum = header->e_phnum;
        }
        result = callback(&info, sizeof info, context);
    }
    return result;
}

/* The objects come in the order of the loader's list. */
static int add_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct inspection *const inspection = context;
    struct objects *const objects = &inspection->objects;
    if (objects->count == inspection->capacity || !inspection->next_map)
        return 1;
    struct object object = object_of(info);
    object.map = inspection->next_map;
    inspection->next_map = object.map->l_next;
    if (object.dynamic == object.map->l_ld)
        objects->list[objects->count++] = object;
    return 0;
}

/* Runs once, as the callback for the first object, so that the list's lock is held throughout. */
static int list_and_inspect(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)info;
    (void)size;
    struct inspection *const inspection = context;
    struct objects *const objects = &inspection->objects;
    for (const struct link_map *map = list_head(); map; map = map->l_next)
        inspection->capacity++;
    /* Not malloc, since a wrapper of that may be the one that is calling dlsym. */
    const size_t bytes = (size_t)inspection->capacity * sizeof *objects->list;
    objects->list = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (objects->list == MAP_FAILED)
        return 1;
    inspection->next_map = list_head();
    inspection->iterate(add_object, inspection);
    objects->own = objects_find(objects, (const void *)objects_inspect);
    if (objects->own >= 0)
        inspection->inspect(objects, inspection->context);
    munmap(objects->list, bytes);
    return 1;
}

void objects_inspect(void (*inspect)(const struct objects *objects, void *context), void *context)
{
    struct inspection inspection = {.inspect = inspect,
                                    .context = context,
                                    .iterate = list_lock_is_orphaned() ? iterate_unlocked
                                                                       : dl_iterate_phdr};
    inspection.iterate(list_and_inspect, &inspection);
}

int objects_find(const struct objects *objects, const void *address)
{
    for (int i = 0; i < objects->count; i++)
        if (object_holds(&objects->list[i], address))
            return i;
    return -1;
}

int objects_find_map(const struct objects *objects, const void *map)
{
    for (int i = 0; i < objects->count; i++)
        if (objects->list[i].map == map)
            return i;
    return -1;
}
