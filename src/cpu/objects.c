#include "cpu/objects.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

void *object_open(const char *path)
{
    return dlopen(*path ? path : NULL, RTLD_LAZY | RTLD_NOLOAD);
}

static const struct link_map *link_map_of(const char *path)
{
    void *const handle = object_open(path);
    struct link_map *map = NULL;
    if (handle) {
        dlinfo(handle, RTLD_DI_LINKMAP, &map);
        dlclose(handle);
    }
    return map;
}

static const char *string_table(const struct link_map *map)
{
    const ElfW(Dyn) *entry = map->l_ld;
    while (entry->d_tag != DT_STRTAB)
        entry++;
    /* Where the dynamic section is read-only, the loader has not relocated it. */
    const uintptr_t address = entry->d_un.d_ptr;
    return (const char *)(address < map->l_addr ? address + map->l_addr : address);
}

/* The loader's list begins with the objects of start-up, which are never unloaded. They end with
   the last one that any of them needs. */
static int count_start_up_objects(void)
{
    const struct link_map *const first = link_map_of("");
    int count = 1;
    int index = 0;
    for (const struct link_map *map = first; index < count; map = map->l_next, index++) {
        for (const ElfW(Dyn) *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag != DT_NEEDED)
                continue;
            int position = 0;
            for (const struct link_map *needed = link_map_of(string_table(map) + entry->d_un.d_val);
                 needed; needed = needed->l_prev)
                position++;
            count = position > count ? position : count;
        }
    }
    return count;
}

struct object object_of(const struct dl_phdr_info *info)
{
    struct object object = {.path = (char *)info->dlpi_name, .begin = UINTPTR_MAX};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *const segment = &info->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD)
            continue;
        if (object.end == 0)
            object.begin = info->dlpi_addr + segment->p_vaddr;
        object.end = info->dlpi_addr + segment->p_vaddr + segment->p_memsz;
    }
    return object;
}

bool object_holds(const struct object *object, const void *address)
{
    return (uintptr_t)address >= object->begin && (uintptr_t)address < object->end;
}

static int add_object(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct objects *const objects = context;
    struct object object = object_of(info);
    object.path = strdup(object.path);
    struct object *const list =
        object.path ? reallocarray(objects->list, (size_t)objects->count + 1, sizeof *list) : NULL;
    if (!list) {
        free(object.path);
        return 1;
    }
    list[objects->count++] = object;
    objects->list = list;
    return 0;
}

struct objects objects_list(void)
{
    static _Atomic int start_up_count;
    if (!start_up_count)
        start_up_count = count_start_up_objects();

    struct objects objects = {0};
    dl_iterate_phdr(add_object, &objects);
    for (int i = 0; i < objects.count; i++)
        objects.list[i].from_start_up = i < start_up_count;
    return objects;
}

void objects_free(struct objects *objects)
{
    for (int i = 0; i < objects->count; i++)
        free(objects->list[i].path);
    free(objects->list);
}

int objects_find(const struct objects *objects, const void *address)
{
    for (int i = 0; i < objects->count; i++)
        if (object_holds(&objects->list[i], address))
            return i;
    return -1;
}

struct search {
    const void *address;
    struct object found;
};

static int is_sought(struct dl_phdr_info *info, size_t size, void *context)
{
    (void)size;
    struct search *const search = context;
    search->found = object_of(info);
    return object_holds(&search->found, search->address);
}

/* dladdr would also walk all of the object's symbols, and a BLAS has thousands. */
struct object object_holding(const void *address)
{
    struct search search = {.address = address};
    return dl_iterate_phdr(is_sought, &search) ? search.found : (struct object){0};
}

void *foreign_symbol(void *handle, const char *name)
{
    void *const symbol = dlsym(handle, name);
    const struct object owner = symbol ? object_holding(symbol) : (struct object){0};
    if (!owner.path)
        return NULL;
    void *const owner_handle = object_open(owner.path);
    const bool is_ours =
        owner_handle && object_holds(&owner, dlsym(owner_handle, "shuntblas_version"));
    if (owner_handle)
        dlclose(owner_handle);
    return is_ours ? NULL : symbol;
}
