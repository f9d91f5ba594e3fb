#include "cpu/binding.h"

#include "base/arithmetic.h"
#include "base/log.h"
#include "base/message.h"
#include "base/undisturbed.h"
#include "cpu/objects.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { PAGE = 4096 };

struct find {
    void *function;
    const char *how;
};

/* With `own_only`, a definition in one of the object's dependencies does not count. */
static void *look_in(const struct objects *objects, int index, const char *name, bool own_only)
{
    void *const handle = object_open(objects->list[index].path);
    if (!handle)
        return NULL;
    void *const function = foreign_symbol(handle, name);
    dlclose(handle);
    return own_only && objects_find(objects, function) != index ? NULL : function;
}

/* The loader's own order: what was global when the caller was loaded, then its dependencies. A
   tail call or libffi hides the true caller, so any other object comes last. The program itself
   is left out: if it defined the name, the call would not have come here. */
static struct find search_loaded(const struct objects *objects, int caller, const char *name)
{
    void *function;
    for (int i = 1; i < objects->count && objects->list[i].from_start_up; i++)
        if ((function = look_in(objects, i, name, true)))
            return (struct find){function, "loaded at start-up"};
    if ((function = foreign_symbol(RTLD_NEXT, name)) && objects_find(objects, function) < caller)
        return (struct find){function, "loaded globally before the caller"};
    if (caller > 0 && (function = look_in(objects, caller, name, false)))
        return (struct find){function, "the caller or one of its dependencies"};
    if ((function = foreign_symbol(RTLD_NEXT, name)))
        return (struct find){function, "loaded globally"};
    for (int i = 1; i < objects->count; i++)
        if ((function = look_in(objects, i, name, true)))
            return (struct find){function, "the first loaded object that has it"};
    return (struct find){0};
}

static struct find search_defaults(const char *name)
{
    static const char *const defaults[] = {"libopenblas.so.0", "libblas.so.3"};
    for (int i = 0; i < COUNT_OF(defaults); i++) {
        void *const handle = dlopen(defaults[i], RTLD_LAZY);
        void *const function = handle ? foreign_symbol(handle, name) : NULL;
        if (function)
            return (struct find){function, "the default"};
    }
    return (struct find){0};
}

static enum integer_width width_of(void *function, struct spelling spelling)
{
    const struct cpu_library *const library = cpu_library_of(function, spelling);
    return library ? library->width : WIDTH_UNKNOWN;
}

/* The library of SHUNTBLAS_CPU_BLAS, if it can stand in for the caller's own. */
static struct find search_chosen(const struct symbol *symbol, void *own)
{
    static atomic_bool has_warned;
    const char *const path = settings_get()->cpu_blas;
    void *const handle = path ? dlopen(path, RTLD_LAZY) : NULL;
    if (path && !handle && !atomic_exchange(&has_warned, true))
        warn(
            "SHUNTBLAS_CPU_BLAS accepts a BLAS library's name or path, but %s; the default applies",
            dlerror());
    void *const function = handle ? foreign_symbol(handle, symbol->name) : NULL;
    if (!function)
        return (struct find){0};
    /* A caller with no BLAS of its own was compiled for the usual cblas.h. */
    const enum integer_width usual = *symbol->spelling.suffix ? WIDTH_64 : WIDTH_32;
    const enum integer_width wanted = own ? width_of(own, symbol->spelling) : usual;
    const enum integer_width offered = width_of(function, symbol->spelling);
    if (wanted != offered && wanted != WIDTH_UNKNOWN && offered != WIDTH_UNKNOWN)
        return (struct find){0};
    return (struct find){function, "SHUNTBLAS_CPU_BLAS"};
}

static struct binding resolve(const struct symbol *symbol, const void *caller)
{
    struct objects objects = objects_list();
    const int index = objects_find(&objects, caller);
    const struct find own = search_loaded(&objects, index, symbol->name);
    struct find find = search_chosen(symbol, own.function);
    if (!find.function)
        find = own.function ? own : search_defaults(symbol->name);

    /* Code made at run time belongs to no object. */
    struct binding binding = {.begin = (uintptr_t)caller / PAGE * PAGE, .size = PAGE};
    const char *caller_name = "generated code";
    if (index >= 0) {
        const struct object *const object = &objects.list[index];
        object_open(object->path); /* never closed, or another object could take these addresses */
        binding = (struct binding){.begin = object->begin, .size = object->end - object->begin};
        caller_name = *object->path ? object->path : "the program";
    }
    if (find.function) {
        binding.function = (blas_function)find.function;
        binding.library = cpu_library_of(find.function, symbol->spelling);
        log_line(LOG_DEBUG, "%s from %s goes to %s (%s)", symbol->name, caller_name,
                 binding.library ? binding.library->path : "an unknown library", find.how);
    }
    objects_free(&objects);
    dlerror(); /* a miss of ours is not the program's next error */
    return binding;
}

const struct binding *binding_search(struct symbol *symbol, const void *caller)
{
    const struct thread_state state = thread_state_save();
    const struct binding found = resolve(symbol, caller);
    struct binding *const binding = found.function ? malloc(sizeof *binding) : NULL;
    if (binding) {
        *binding = found;
        binding->next = atomic_load(&symbol->bindings);
        while (!atomic_compare_exchange_weak(&symbol->bindings, &binding->next, binding))
            continue;
    }
    thread_state_restore(&state);
    return binding;
}

const struct binding *binding_require(struct symbol *symbol, const void *caller)
{
    const struct binding *const binding = binding_search(symbol, caller);
    if (!binding)
        give_up("no CPU BLAS with %s was found; install one, such as OpenBLAS, or name one in "
                "SHUNTBLAS_CPU_BLAS",
                symbol->name);
    return binding;
}
