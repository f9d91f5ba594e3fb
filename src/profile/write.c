/* Writes a profile as text. */
#include "profile/keys.h"

#include <inttypes.h>
#include <stdio.h>

static void write_keys(FILE *out, const struct key *keys, const void *section)
{
    for (const struct key *key = keys; key->name; key++) {
        if (key->kind == KEY_TEXT)
            fprintf(out, "%s = %s\n", key->name, (const char *)section + key->offset);
        else if (key->kind == KEY_WORD)
            fprintf(out, "%s = %s\n", key->name, key->words[key_number(key, section)]);
        else
            fprintf(out, "%s = %" PRId64 "\n", key->name, key_number(key, section));
    }
}

/* Every key is written, so that a later change of the defaults cannot alter a stored profile. */
char *profile_format(const struct profile *profile)
{
    char *text = NULL;
    size_t size;
    FILE *const out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    for (const struct section *section = profile_sections; section->name; section++) {
        fprintf(out, "%s[%s]\n", section == profile_sections ? "" : "\n", section->name);
        write_keys(out, section->keys, (const char *)profile + section->offset);
    }
    for (int precision = 0; precision < REAL_PRECISION_COUNT; precision++) {
        for (int shape_class = 0; shape_class < CLASS_COUNT; shape_class++) {
            fprintf(out, "\n[%s.%s]\n", real_precision_names[precision], class_names[shape_class]);
            write_keys(out, kernel_keys, &profile->kernels[precision][shape_class]);
        }
    }
    fclose(out);
    return text;
}
