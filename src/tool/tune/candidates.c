#include "tool/tune/candidates.h"

#include "base/arithmetic.h"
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

/* The keys of a setup, by their place: the kernel's, then those of [transfer]. Past the last, the
   name is NULL. */
static struct key setup_key(int place)
{
    for (const struct key *key = kernel_keys; key->name; key++)
        if (place-- == 0)
            return *key;
    const struct section *section = profile_sections;
    while (section->offset != offsetof(struct profile, transfer))
        section++;
    struct key key = section->keys[place];
    key.offset += offsetof(struct setup, transfer);
    return key;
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

static bool family_reads(enum family family, const char *key)
{
    if (strcmp(key, "local_buffers") == 0)
        return family == FAMILY_LOCAL;
    if (strcmp(key, "vector_cols") == 0 && family == FAMILY_DOT)
        return false;
    return family != FAMILY_TENSOR || !strstr(key, "vector_");
}

/* Doubling leads from 0 to 1, which also serves keys whose values are words. */
static bool step_key(struct setup *setup, const char *name, bool up)
{
    if (!name)
        return true;
    const struct key key = key_named(name);
    const int64_t old = key_number(&key, setup);
    const int64_t value = up ? larger(2 * old, 1) : old / 2;
    set_key(setup, &key, value);
    const bool exists =
        key.words ? key.words[value] != NULL : value >= key.least && value <= key.most;
    return exists && value != old && family_reads((enum family)setup->kernel.code.family, name);
}

static bool is_outer_product(const struct kernel_code *code)
{
    return code->family != FAMILY_DOT && code->family != FAMILY_TENSOR;
}

bool candidate_move(struct setup *setup, struct move move, bool reversed, enum precision precision,
                    const struct traits *traits)
{
    const struct setup before = *setup;
    struct kernel_code *const code = &setup->kernel.code;
    if (!step_key(setup, move.raised, !reversed) || !step_key(setup, move.lowered, reversed))
        return false;
    /* Mapping a card's own memory is never faster, and pins without bound. */
    if (setup->transfer.method != before.transfer.method && !traits->shares_memory)
        return false;
    if (is_outer_product(code)) {
        code->vector_rows = smaller(code->vector_rows, code->item_rows);
        code->vector_cols = smaller(code->vector_cols, code->item_cols);
    }
    const int64_t unrolled = code->item_rows * code->item_cols * code->depth_step;
    return memcmp(setup, &before, sizeof before) != 0 && !kernel_problem(code, precision, traits) &&
           (code->family == FAMILY_TENSOR || unrolled <= LONGEST_UNROLLING ||
            memcmp(code, &before.kernel.code, sizeof *code) == 0);
}

struct seed {
    int64_t group_rows, group_cols, item_rows, item_cols, vector_rows, vector_cols, depth_step;
};

/* A GPU wants many work-items with square blocks of sums. A CPU runs the work-items of a group one
   after another, and wants each to fill its vector registers. */
static struct seed seed_for(enum family family, enum precision precision, bool is_cpu,
                            int64_t width)
{
    const int64_t pixel = GPU_VECTOR_BYTES / element_bytes(precision);
    if (family == FAMILY_TENSOR)
        return (struct seed){2, 2, 64, 32, 1, 1, 16};
    if (family == FAMILY_DOT)
        return is_cpu ? (struct seed){4, 4, 4, 2, width, 1, larger(width, 8)}
                      : (struct seed){8, 8, 2, 2, pixel, 1, 8};
    if (is_cpu)
        return (struct seed){1, 8, 2 * width, 4, width, family == FAMILY_IMAGE ? pixel : 1, 4};
    return family == FAMILY_LOCAL ? (struct seed){16, 16, 8, 2 * pixel, pixel, pixel, 8}
                                  : (struct seed){16, 8, 2 * pixel, 8, pixel, pixel, 4};
}

bool candidate_seed(enum family family, enum precision precision, const struct traits *traits,
                    int64_t vector_width, struct kernel_code *code)
{
    const struct seed seed = seed_for(family, precision, traits->is_cpu, vector_width);
    code->family = family;
    code->group_rows = seed.group_rows;
    code->group_cols = seed.group_cols;
    code->item_rows = seed.item_rows;
    code->item_cols = seed.item_cols;
    code->vector_rows = seed.vector_rows;
    code->vector_cols = seed.vector_cols;
    code->depth_step = seed.depth_step;
    code->solve_rows = larger(code->solve_rows, seed.depth_step);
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
        if (family_reads((enum family)setup->kernel.code.family, key->name))
            append_key(&made, key, setup);
    return made;
}
