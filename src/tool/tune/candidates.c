#include "tool/tune/candidates.h"

#include "base/arithmetic.h"
#include "base/text.h"
#include "profile/keys.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Beyond this many multiply-adds in its unrolled loop, a kernel takes very long to build. */
enum { LONGEST_UNROLLING = 2048 };

enum { GPU_VECTOR_BYTES = 16 };

const struct move multiply_moves[] = {{"item_cols", NULL},
                                      {"item_rows", NULL},
                                      {"depth_step", NULL},
                                      {"group_cols", NULL},
                                      {"group_rows", NULL},
                                      {"item_cols", "group_cols"},
                                      {"item_rows", "group_rows"},
                                      {"vector_rows", NULL},
                                      {"vector_cols", NULL},
                                      {"item_cols", "item_rows"},
                                      {"group_cols", "group_rows"},
                                      {"local_buffers", NULL},
                                      {"band", NULL},
                                      {0}};
const struct move tile_moves[] = {{NULL, "item_rows"},  {NULL, "item_cols"},  {"depth_step", NULL},
                                  {NULL, "group_rows"}, {NULL, "group_cols"}, {0}};
const struct move pack_moves[] = {
    {"pack_group", NULL}, {"pack_items", NULL}, {"pack_vector", NULL}, {0}};
const struct move solve_moves[] = {{"solve_rows", NULL}, {"solve_cols", NULL}, {0}};
const struct move direct_moves[] = {{"direct_group", NULL}, {"direct_items", NULL}, {0}};
const struct move transfer_moves[] = {
    {"parcel_kib", NULL}, {"ring_parcels", NULL}, {"streaming", NULL}, {"method", NULL}, {0}};
const struct move panel_moves[] = {{"panels", NULL},
                                   {NULL, "groups_per_unit"},
                                   {"panel_least_kib", NULL},
                                   {"launch_depth", NULL},
                                   {NULL, "panel_most_mib"},
                                   {"head_start_quarters", NULL},
                                   {0}};

/* The keys of a setup, by their place: the kernel's, then those of [transfer] and [lapack]. Past
   the last, the name is NULL. */
static struct key setup_key(int place)
{
    for (const struct key *key = kernel_keys; key->name; key++)
        if (place-- == 0)
            return *key;
    for (const struct section *section = profile_sections; section->name; section++) {
        const bool is_transfer = section->offset == offsetof(struct profile, transfer);
        if (!is_transfer && section->offset != offsetof(struct profile, lapack))
            continue;
        for (const struct key *found = section->keys; found->name; found++) {
            struct key key = *found;
            key.offset +=
                is_transfer ? offsetof(struct setup, transfer) : offsetof(struct setup, lapack);
            if (place-- == 0)
                return key;
        }
    }
    return (struct key){0};
}

static struct key key_named(const char *name)
{
    int place = 0;
    while (strcmp(setup_key(place).name, name) != 0)
        place++;
    return setup_key(place);
}

static void set_key(struct setup *setup, const struct key *key, int64_t value)
{
    memcpy((char *)setup + key->offset, &value, sizeof value);
}

static bool family_reads(const struct kernel_code *code, const char *key)
{
    static const char *const optional_keys[] = {"vector_rows", "vector_cols", "local_buffers",
                                                NULL};
    static const unsigned flags[] = {USES_VECTOR_ROWS, USES_VECTOR_COLS, USES_LOCAL_BUFFERS};
    const int index = text_find(key, optional_keys);
    return index < 0 || kernel_family(code)->keys & flags[index];
}

static bool key_allows(const struct key *key, int64_t value)
{
    if (!key->words)
        return value >= key->least && value <= key->most;
    int64_t count = 0;
    while (key->words[count])
        count++;
    return value < count;
}

/* Doubles or halves a key. Doubling leads from 0 to 1, so it also steps through a list of words. */
static bool step_key(struct setup *setup, const char *name, bool up)
{
    if (!name)
        return true;
    const struct key key = key_named(name);
    const int64_t old = key_number(&key, setup);
    const int64_t value = up ? larger(2 * old, 1) : old / 2;
    set_key(setup, &key, value);
    return key_allows(&key, value) && value != old && family_reads(&setup->kernel.code, name);
}

bool candidate_move(struct setup *setup, struct move move, bool reversed, enum precision precision,
                    const struct traits *traits)
{
    const struct setup before = *setup;
    struct kernel_code *const code = &setup->kernel.code;
    if (!step_key(setup, move.raised, !reversed) || !step_key(setup, move.lowered, reversed))
        return false;
    /* A card that does not share the host's memory always does best with pinned rings. */
    if (setup->transfer.method != before.transfer.method && !traits->shares_memory)
        return false;
    if (kernel_family(code)->keys & USES_VECTOR_COLS) {
        code->vector_rows = smaller(code->vector_rows, code->item_rows);
        code->vector_cols = smaller(code->vector_cols, code->item_cols);
    }
    const int64_t unrolled = code->item_rows * code->item_cols * code->depth_step;
    return memcmp(setup, &before, sizeof before) != 0 && !kernel_problem(code, precision, traits) &&
           (kernel_family(code)->fragment.rows || unrolled <= LONGEST_UNROLLING ||
            memcmp(code, &before.kernel.code, sizeof *code) == 0);
}

const struct family_seed *candidate_seed_of(enum family family, const struct traits *traits)
{
    return traits->is_cpu ? &families[family].for_cpus : &families[family].for_gpus;
}

static int64_t seed_size(int64_t size, int64_t vector, int64_t pixel)
{
    return size == ONE_VECTOR    ? vector
           : size == TWO_VECTORS ? 2 * vector
           : size == ONE_PIXEL   ? pixel
                                 : size;
}

bool candidate_seed(enum family family, enum precision precision, const struct traits *traits,
                    int64_t vector_width, struct kernel_code *code)
{
    const struct family_seed *const seed = candidate_seed_of(family, traits);
    if (!seed->turn)
        return false;
    const int64_t pixel = PIXEL_BYTES / element_bytes(precision);
    const int64_t vector =
        traits->is_cpu ? vector_width : GPU_VECTOR_BYTES / element_bytes(precision);
    code->family = family;
    code->group_rows = seed->group_rows;
    code->group_cols = seed->group_cols;
    code->item_rows = seed_size(seed->item_rows, vector, pixel);
    code->item_cols = seed_size(seed->item_cols, vector, pixel);
    code->vector_rows = seed_size(seed->vector_rows, vector, pixel);
    code->vector_cols = seed_size(seed->vector_cols, vector, pixel);
    code->depth_step = larger(seed->depth_step, kernel_slab_depth(code));
    code->solve_rows = larger(code->solve_rows, code->depth_step);
    while (kernel_problem(code, precision, traits) && code->group_rows * code->group_cols > 1)
        *(code->group_rows > code->group_cols ? &code->group_rows : &code->group_cols) /= 2;
    return !kernel_problem(code, precision, traits);
}

void candidate_copy_keys(struct setup *to, const struct setup *from, const struct move *moves)
{
    for (; moves->raised || moves->lowered; moves++) {
        const struct key key = key_named(moves->raised ? moves->raised : moves->lowered);
        set_key(to, &key, key_number(&key, from));
    }
}

static void append_key(struct setup_text *made, const struct key *key, const struct setup *setup)
{
    const size_t length = strlen(made->text);
    const int64_t value = key_number(key, setup);
    char number[24];
    snprintf(number, sizeof number, "%" PRId64, value);
    snprintf(made->text + length, sizeof made->text - length, "%s%s=%s", length ? " " : "",
             key->name, key->words ? key->words[value] : number);
}

struct setup_text candidate_differences(const struct setup *setup, const struct setup *other)
{
    struct setup_text made = {""};
    struct key key;
    for (int place = 0; (key = setup_key(place)).name; place++)
        if (key_number(&key, setup) != key_number(&key, other))
            append_key(&made, &key, setup);
    return made;
}

struct setup_text candidate_multiply_keys(const struct setup *setup)
{
    struct setup_text made = {""};
    for (const struct key *key = kernel_keys;
         key->offset < offsetof(struct kernel_choice, code.pack_group); key++)
        if (family_reads(&setup->kernel.code, key->name))
            append_key(&made, key, setup);
    return made;
}
