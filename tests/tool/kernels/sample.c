/* Usage: sample FAMILY SEED
   Prints a profile whose kernels are of one family, with every other key drawn at random from the
   values that are valid on a modest device. */
#include "base/hash.h"
#include "base/text.h"
#include "profile/keys.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Larger kernels take the drivers too long to build. */
enum { LONGEST_UNROLLING = 512, MOST_DIRECT_TILE = 32 };

static const struct traits modest = {
    .local_memory_bytes = 32768, .largest_group = 256, .image_width = 8192, .image_height = 8192};

static int64_t draw(const struct key *key, uint64_t *state)
{
    *state = hash_text(*state, key->name);
    if (key->kind == KEY_NUMBER)
        return key->least + (int64_t)(*state % (uint64_t)(key->most - key->least + 1));
    const unsigned doublings = (unsigned)__builtin_ctzll((uint64_t)(key->most / key->least));
    return key->least << *state % (doublings + 1);
}

static struct kernel_choice draw_kernel(int family, enum precision precision, uint64_t *state)
{
    struct kernel_choice kernel = {.code.family = family};
    const struct kernel_code *const code = &kernel.code;
    do {
        for (const struct key *key = kernel_keys; key->name; key++)
            if (key->kind != KEY_WORD)
                memcpy((char *)&kernel + key->offset, &(int64_t){draw(key, state)},
                       sizeof(int64_t));
    } while (kernel_problem(code, precision, &modest) ||
             code->item_rows * code->item_cols * code->depth_step > LONGEST_UNROLLING ||
             code->direct_group * code->direct_items > MOST_DIRECT_TILE);
    /* Small enough that the tests' calls fall on both sides of it. */
    kernel.direct_below %= 32;
    return kernel;
}

int main(int argc, char **argv)
{
    const int family = argc == 3 ? text_find(argv[1], family_names) : -1;
    if (family < 0 || family == FAMILY_TENSOR)
        return EXIT_FAILURE;
    uint64_t state = hash_text((uint64_t)family, argv[2]);
    struct profile profile = *profile_default();
    for (enum precision precision = SINGLE; precision <= DOUBLE; precision++) {
        const struct kernel_choice kernel = draw_kernel(family, precision, &state);
        for (enum shape_class shape_class = 0; shape_class < CLASS_COUNT; shape_class++)
            profile.kernels[precision][shape_class] = kernel;
    }
    char *const text = profile_format(&profile);
    fputs(text, stdout);
    free(text);
    return EXIT_SUCCESS;
}
