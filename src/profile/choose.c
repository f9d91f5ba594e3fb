#include "profile/choose.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/message.h"
#include "base/settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool text_matches(const char *pattern, const char *text)
{
    char list[NAME_SIZE];
    snprintf(list, sizeof list, "%s", pattern);
    for (char *rest = list; rest;)
        if (text_contains(text, text_trim(strsep(&rest, ","))))
            return true;
    return false;
}

bool profile_matches(const struct identity *pattern, const struct identity *device)
{
    return text_matches(pattern->platform, device->platform) &&
           text_matches(pattern->vendor, device->vendor) &&
           text_matches(pattern->name, device->name) &&
           (!pattern->compute_units || pattern->compute_units == device->compute_units) &&
           (!pattern->compute_capability ||
            pattern->compute_capability == device->compute_capability);
}

char *profile_stored_path(const struct identity *device)
{
    /* Users keep these files, so the recipe for the name must never change. */
    uint64_t key =
        hash_text(hash_text(hash_text(0, device->platform), device->vendor), device->name);
    key = hash_bytes(key, &device->compute_units, sizeof device->compute_units);
    char name[64];
    snprintf(name, sizeof name, "%.32s-%016" PRIx64 ".ini", device->name, key);
    for (char *letter = name; letter < strrchr(name, '.'); letter++)
        if (!strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", *letter))
            *letter = '-';
    return file_in_user_folder(CONFIG_FOLDER, name);
}

static bool came_from(struct profile_origin *origin, const char *layer, const char *file)
{
    origin->layer = layer;
    snprintf(origin->file, sizeof origin->file, "%s", file);
    return true;
}

static bool take_file(const char *path, const char *layer, const struct traits *traits,
                      struct profile *profile, struct profile_origin *origin)
{
    struct profile_error error;
    if (profile_load(path, traits, profile, &error))
        return came_from(origin, layer, path);
    if (error.line)
        warn("%s: %s:%d: %s; skipping this profile", layer, path, error.line, error.cause);
    else
        warn("%s: %s: %s; skipping this profile", layer, path, error.cause);
    return false;
}

static bool take_built_in(bool for_device, const struct traits *traits, struct profile *profile,
                          struct profile_origin *origin)
{
    for (const struct embedded_file *file = embedded_profiles; file->name; file++) {
        if (!profile_parse(file->text, strlen(file->text), traits, profile,
                           &(struct profile_error){0}))
            continue;
        const struct identity *const pattern = &profile->device;
        const bool names_maker = pattern->vendor[0] || pattern->platform[0];
        if ((for_device ? pattern->name[0] : !pattern->name[0] && names_maker) &&
            profile_matches(pattern, &traits->identity))
            return came_from(origin,
                             for_device ? "built in for the device" : "built in for the vendor",
                             file->name);
    }
    return false;
}

void profile_choose(const struct traits *traits, struct profile *profile,
                    struct profile_origin *origin)
{
    const char *const named = settings_get()->tuning;
    if (!named || !take_file(named, "SHUNTBLAS_TUNING", traits, profile, origin))
        profile_choose_own(traits, profile, origin);
}

void profile_choose_own(const struct traits *traits, struct profile *profile,
                        struct profile_origin *origin)
{
    char *const stored = profile_stored_path(&traits->identity);
    const bool found = (stored && access(stored, F_OK) == 0 &&
                        take_file(stored, "tuned by the user", traits, profile, origin)) ||
                       take_built_in(true, traits, profile, origin) ||
                       take_built_in(false, traits, profile, origin);
    free(stored);
    if (!found) {
        *profile = *profile_default();
        came_from(origin, "the default", "default.ini");
    }
}
