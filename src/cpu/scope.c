#include "cpu/scope.h"

/* No public interface tells which objects are global, or which dlopen brought an object in. glibc
   keeps that in the private part of struct link_map, whose offsets differ between releases, but
   which has these members in a row:

       struct search_list *l_scope_mem[4];
       size_t l_scope_max;                     4, until more lists are needed
       struct search_list **l_scope;           ends with NULL; at first l_scope_mem
       struct search_list *l_local_scope[2];   the first is a member of the same record

   The program's record is never given more lists, so the pattern can be recognised there. */
struct search_list {
    const struct link_map *const *maps;
    unsigned count;
};

enum { BUILT_IN_LISTS = 4, WORDS_SEARCHED = 140 };

struct layout {
    size_t lists_word; /* l_scope; 0 if the pattern was not found */
    size_t own_list;   /* the offset of the list that l_local_scope points to */
};

static struct layout find_layout(const struct link_map *program)
{
    const uintptr_t *const words = (const uintptr_t *)program;
    for (size_t i = BUILT_IN_LISTS + 1; i < WORDS_SEARCHED; i++) {
        const uintptr_t *const built_in = &words[i - 1 - BUILT_IN_LISTS];
        const size_t own_list = words[i + 1] - (uintptr_t)program;
        if (words[i - 1] == BUILT_IN_LISTS && words[i] == (uintptr_t)built_in &&
            built_in[0] == words[i + 1] && own_list < i * sizeof *words)
            return (struct layout){i, own_list};
    }
    return (struct layout){0};
}

/* A dlopen in another thread may replace the array as we read it. Its entries are therefore only
   compared with records that we know, and the search is repeated if it moved. */
static int search_list_of(const struct objects *objects, struct layout layout, int owner,
                          scope_test *test, void *context)
{
    const volatile struct search_list *const list =
        (const void *)((const char *)objects->list[owner].map + layout.own_list);
    const struct link_map *const *maps;
    int found;
    do {
        const unsigned count = list->count;
        maps = list->maps;
        found = -1;
        for (unsigned i = 0; maps && i < count && found < 0; i++) {
            const int index = objects_find_map(objects, maps[i]);
            if (index >= 0 && test(objects, index, owner == 0, context))
                found = index;
        }
    } while (maps != list->maps);
    return found;
}

/* Without the layout, the search finds nothing, and callers get a library that has the name. */
int scope_search(const struct objects *objects, int from, scope_test *test, void *context)
{
    const struct layout layout = find_layout(objects->list[0].map);
    if (!layout.lists_word)
        return -1;
    const uintptr_t *list = ((const uintptr_t *const *)objects->list[from].map)[layout.lists_word];
    int found = -1;
    for (; list && *list && found < 0; list++) {
        const int owner = objects_find_map(objects, (const void *)(*list - layout.own_list));
        if (owner >= 0)
            found = search_list_of(objects, layout, owner, test, context);
    }
    return found;
}

int scope_search_handle(const struct objects *objects, int opened, scope_test *test, void *context)
{
    if (test(objects, opened, false, context))
        return opened;
    const struct layout layout = find_layout(objects->list[0].map);
    return layout.lists_word ? search_list_of(objects, layout, opened, test, context) : -1;
}

static bool is_object(const struct objects *objects, int index, bool is_global, void *context)
{
    (void)objects;
    (void)is_global;
    return index == *(const int *)context;
}

bool scope_holds(const struct objects *objects, int from, int index)
{
    return scope_search(objects, from, is_object, &index) >= 0;
}

bool scope_of_handle_holds(const struct objects *objects, int opened, int index)
{
    return scope_search_handle(objects, opened, is_object, &index) >= 0;
}
