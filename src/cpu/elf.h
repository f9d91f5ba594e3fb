/* Reads the symbol, version and relocation tables of a loaded object, without the loader. */
#ifndef SHUNTBLAS_CPU_ELF_H
#define SHUNTBLAS_CPU_ELF_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The pointers lead into the object or the loader's record of it, and last while it is loaded. */
struct object {
    const struct link_map *map;
    const char *path; /* empty for the program itself */
    uintptr_t base;
    const Elf64_Phdr *segments;
    size_t segment_count;
    const Elf64_Dyn *dynamic;
    const char *strings;
    const Elf64_Sym *symbols;
    const uint32_t *gnu_hash;
};

/* How an object refers to a name that the loader binds for it. */
struct import {
    void *const *slot;   /* where the loader stores the address; NULL if there is no reference */
    const char *version; /* NULL if any will do */
    bool is_lazy;        /* bound at its first call, and not when the object was loaded */
    void *const *address_slot; /* one that serves not only for calls; NULL if there is none */
};

/* Leaves `map` unset. */
struct object object_of(const struct dl_phdr_info *info);

/* Whether the address lies in a readable segment. */
bool object_holds(const struct object *object, const void *address);

/* The object's own definition of a name, chosen by the loader's rules for versions, or NULL. */
void *object_definition(const struct object *object, const char *name, const char *version);

/* Whether the object names the other as a library that it needs. */
bool object_needs(const struct object *object, const struct object *other);

struct import object_import(const struct object *object, const char *name);

/* The name of the next symbol after `*index` that the object leaves undefined, or NULL. Start with
   an index of 0. */
const char *object_next_undefined(const struct object *object, uint32_t *index, bool only_weak);

/* Stores an address in one of the object's slots, as the loader does. */
void object_bind(const struct object *object, void *const *place, const void *function);

/* Makes the object's references to a symbol's address null, as if nothing had defined it. */
void object_unbind(const struct object *object, uint32_t index);

/* Whether the library that holds this code exports a name. */
bool own_object_exports(const char *name);

#endif
