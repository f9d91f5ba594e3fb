#include "cpu/elf.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

enum { VERSION_IS_HIDDEN = 0x8000, FIRST_NAMED_VERSION = 2 };

static uintptr_t dynamic_value(const struct object *object, int64_t tag)
{
    for (const Elf64_Dyn *entry = object->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader adds the base to some of these entries in place, and leaves others alone. */
static const void *dynamic_table(const struct object *object, int64_t tag)
{
    const uintptr_t address = dynamic_value(object, tag);
    return (const void *)(address && address < object->base ? address + object->base : address);
}

static void find_tables(struct object *object)
{
    object->strings = dynamic_table(object, DT_STRTAB);
    object->symbols = dynamic_table(object, DT_SYMTAB);
    object->gnu_hash = dynamic_table(object, DT_GNU_HASH);
}

struct object object_of(const struct dl_phdr_info *info)
{
    struct object object = {.path = info->dlpi_name,
                            .base = info->dlpi_addr,
                            .segments = info->dlpi_phdr,
                            .segment_count = info->dlpi_phnum};
    for (size_t i = 0; i < object.segment_count; i++)
        if (object.segments[i].p_type == PT_DYNAMIC)
            object.dynamic = (const Elf64_Dyn *)(object.base + object.segments[i].p_vaddr);
    find_tables(&object);
    return object;
}

bool object_holds(const struct object *object, const void *address)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *const segment = &object->segments[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_R &&
            (uintptr_t)address - object->base - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

bool object_needs(const struct object *object, const struct object *other)
{
    const uintptr_t name = dynamic_value(other, DT_SONAME);
    for (const Elf64_Dyn *entry = object->dynamic; name && entry && entry->d_tag != DT_NULL;
         entry++)
        if (entry->d_tag == DT_NEEDED &&
            strcmp(object->strings + entry->d_un.d_val, other->strings + name) == 0)
            return true;
    return false;
}

static bool has_name(const struct object *object, uint32_t index, const char *name)
{
    return strcmp(object->strings + object->symbols[index].st_name, name) == 0;
}

/* How many symbols at the start of the table the GNU hash table leaves out. */
static uint32_t unhashed_count(const struct object *object)
{
    if (object->gnu_hash)
        return object->gnu_hash[1];
    const uint32_t *const old_hash = dynamic_table(object, DT_HASH);
    return old_hash ? old_hash[1] : 0;
}

/* The index of the next symbol of this name after `previous`, or 0. Versions can make several.
   Undefined symbols are mostly not found, as the GNU hash table has no need of them. */
static uint32_t next_symbol(const struct object *object, const char *name, uint32_t previous)
{
    const uint32_t first = unhashed_count(object);
    if (!object->gnu_hash) {
        for (uint32_t index = previous + 1; index < first; index++)
            if (has_name(object, index, name))
                return index;
        return 0;
    }
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    const uint32_t bucket_count = object->gnu_hash[0];
    const uint32_t *const buckets = object->gnu_hash + 4 + 2 * (size_t)object->gnu_hash[2];
    const uint32_t *const hashes = buckets + bucket_count;
    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
        const uint32_t listed = hashes[index - first]; /* the lowest bit marks a chain's end */
        if (index > previous && (listed | 1) == (hash | 1) && has_name(object, index, name))
            return index;
        if (listed & 1)
            break;
    }
    return 0;
}

/* A symbol's version, whether the object defines it or needs it of another. NULL if it has none. */
static const char *version_of(const struct object *object, uint32_t index)
{
    const Elf64_Half *const numbers = dynamic_table(object, DT_VERSYM);
    const int number = numbers ? numbers[index] & ~VERSION_IS_HIDDEN : 0;
    if (number < FIRST_NAMED_VERSION)
        return NULL;
    for (const char *at = dynamic_table(object, DT_VERDEF); at;) {
        const Elf64_Verdef *const defined = (const void *)at;
        const Elf64_Verdaux *const detail = (const void *)(at + defined->vd_aux);
        if (defined->vd_ndx == number)
            return object->strings + detail->vda_name;
        at = defined->vd_next ? at + defined->vd_next : NULL;
    }
    for (const char *at = dynamic_table(object, DT_VERNEED); at;) {
        const Elf64_Verneed *const file = (const void *)at;
        const char *item = at + file->vn_aux;
        for (int i = 0; i < file->vn_cnt; i++) {
            const Elf64_Vernaux *const needed = (const void *)item;
            if ((needed->vna_other & ~VERSION_IS_HIDDEN) == number)
                return object->strings + needed->vna_name;
            item += needed->vna_next;
        }
        at = file->vn_next ? at + file->vn_next : NULL;
    }
    return NULL;
}

static bool is_definition(const Elf64_Sym *symbol)
{
    return symbol->st_shndx != SHN_UNDEF && symbol->st_value &&
           ELF64_ST_BIND(symbol->st_info) != STB_LOCAL;
}

static void *address_of(const struct object *object, const Elf64_Sym *symbol)
{
    const uintptr_t address = object->base + symbol->st_value;
    if (ELF64_ST_TYPE(symbol->st_info) != STT_GNU_IFUNC)
        return (void *)address;
    return ((void *(*)(unsigned long, const void *))address)(getauxval(AT_HWCAP), NULL);
}

/* A reference with a version takes that version or none. One without takes the oldest, or else the
   default. */
void *object_definition(const struct object *object, const char *name, const char *version)
{
    const Elf64_Sym *by_default = NULL;
    for (uint32_t index = 0; (index = next_symbol(object, name, index));) {
        const Elf64_Sym *const symbol = &object->symbols[index];
        if (!is_definition(symbol))
            continue;
        const Elf64_Half *const numbers = dynamic_table(object, DT_VERSYM);
        const int number = numbers ? numbers[index] : 0;
        const char *const offered = version_of(object, index);
        if (version ? !offered || strcmp(offered, version) == 0
                    : (number & ~VERSION_IS_HIDDEN) <= FIRST_NAMED_VERSION)
            return address_of(object, symbol);
        if (!version && !(number & VERSION_IS_HIDDEN))
            by_default = symbol;
    }
    return by_default ? address_of(object, by_default) : NULL;
}

static void *const *slot_of(const struct object *object, uint32_t index, int64_t table_tag,
                            int64_t size_tag, size_t skipped)
{
    const Elf64_Rela *const table = dynamic_table(object, table_tag);
    const size_t count = dynamic_value(object, size_tag) / sizeof *table;
    for (size_t i = skipped; i < count; i++)
        if (ELF64_R_SYM(table[i].r_info) == index)
            return (void *const *)(object->base + table[i].r_offset);
    return NULL;
}

static struct import import_of(const struct object *object, uint32_t index)
{
    const size_t without_symbols = dynamic_value(object, DT_RELACOUNT);
    void *const *const address = slot_of(object, index, DT_RELA, DT_RELASZ, without_symbols);
    void *const *const call = slot_of(object, index, DT_JMPREL, DT_PLTRELSZ, 0);
    /* The loader stores its resolver in the third word of the table only if it binds lazily. */
    void *const *const offsets = dynamic_table(object, DT_PLTGOT);
    return (struct import){.slot = call ? call : address,
                           .version = version_of(object, index),
                           .is_lazy = call && offsets && offsets[2],
                           .address_slot = address};
}

struct import object_import(const struct object *object, const char *name)
{
    const uint32_t count = unhashed_count(object);
    for (uint32_t index = 1; index < count; index++)
        if (has_name(object, index, name))
            return import_of(object, index);
    const uint32_t index = next_symbol(object, name, 0);
    return index ? import_of(object, index) : (struct import){0};
}

const char *object_next_undefined(const struct object *object, uint32_t *index, bool only_weak)
{
    for (const uint32_t count = unhashed_count(object); ++*index < count;) {
        const Elf64_Sym *const symbol = &object->symbols[*index];
        if (symbol->st_shndx == SHN_UNDEF &&
            (!only_weak || ELF64_ST_BIND(symbol->st_info) == STB_WEAK))
            return object->strings + symbol->st_name;
    }
    return NULL;
}

/* After relocation, the loader makes the whole pages of the PT_GNU_RELRO segment read-only. */
void object_bind(const struct object *object, void *const *place, const void *function)
{
    const uintptr_t slot = (uintptr_t)place;
    const uintptr_t page_bytes = getauxval(AT_PAGESZ);
    const uintptr_t page = slot / page_bytes;
    bool is_writable = false;
    bool is_sealed = false;
    for (size_t i = 0; i < object->segment_count; i++) {
        const Elf64_Phdr *const segment = &object->segments[i];
        const uintptr_t begin = object->base + segment->p_vaddr;
        is_writable |= segment->p_type == PT_LOAD && segment->p_flags & PF_W &&
                       slot - begin < segment->p_memsz;
        is_sealed |= segment->p_type == PT_GNU_RELRO && page >= begin / page_bytes &&
                     page < (begin + segment->p_memsz) / page_bytes;
    }
    void *const start = (void *)(page * page_bytes);
    if (!is_writable || (is_sealed && mprotect(start, page_bytes, PROT_READ | PROT_WRITE) != 0))
        return;
    memcpy((void *)slot, &function, sizeof function);
    if (is_sealed)
        mprotect(start, page_bytes, PROT_READ);
}

void object_unbind(const struct object *object, uint32_t index)
{
    const Elf64_Rela *const table = dynamic_table(object, DT_RELA);
    const size_t count = dynamic_value(object, DT_RELASZ) / sizeof *table;
    for (size_t i = dynamic_value(object, DT_RELACOUNT); i < count; i++)
        if (ELF64_R_SYM(table[i].r_info) == index)
            object_bind(object, (void *const *)(object->base + table[i].r_offset), NULL);
}

bool own_object_exports(const char *name)
{
    extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));
    struct object own = {.base = (uintptr_t)&__ehdr_start, .dynamic = _DYNAMIC};
    find_tables(&own);
    const uint32_t index = next_symbol(&own, name, 0);
    return index && own.symbols[index].st_shndx != SHN_UNDEF;
}
