#include "device/selection.h"

#include "base/arithmetic.h"
#include "base/message.h"
#include "base/settings.h"

#include <stdlib.h>
#include <string.h>

/* Mesa's old driver lists cards that a working driver lists too, and an emulator of FPGAs is slower
   than the CPU that it runs on. */
static bool is_last_resort(const struct traits *traits)
{
    return text_equals(traits->identity.platform, "Clover") || traits_are_of_emulator(traits);
}

/* GPUs before CPUs. Within each, last resorts come last, cards come before integrated GPUs, and
   then devices with double precision come first. */
static int kind(const struct traits *traits)
{
    return 8 * !traits->is_cpu + 4 * !is_last_resort(traits) +
           2 * (!traits->is_cpu && !traits->shares_memory) + traits->arithmetic[DOUBLE].is_ieee;
}

/* Devices of different platforms may be one card under two drivers. */
static bool are_peers(const struct traits *a, const struct traits *b)
{
    return kind(a) == kind(b) && strcmp(a->identity.platform, b->identity.platform) == 0;
}

static bool is_better(const struct traits *a, const struct traits *b)
{
    if (kind(a) != kind(b))
        return kind(a) > kind(b);
    return a->identity.compute_units * a->clock_mhz > b->identity.compute_units * b->clock_mhz;
}

static void add(struct selection *selection, const struct listed_device *device)
{
    for (int i = 0; i < selection->count; i++)
        if (selection->devices[i] == device)
            return;
    if (selection->count < MOST_DEVICES)
        selection->devices[selection->count++] = device;
}

/* Adds the best device that matches, or all that do. Returns whether any does. */
static bool add_matching(struct selection *selection, const struct inventory *inventory,
                         const char *item, bool all_of_its_kind)
{
    const bool wants_all = text_equals(item, "all");
    int64_t index = -1;
    const bool is_index = text_to_integer(item, 0, MOST_LISTED_DEVICES - 1, &index);
    const struct listed_device *matches[MOST_LISTED_DEVICES];
    const struct listed_device *best = NULL;
    int count = 0;
    for (int i = 0; i < inventory->device_count; i++) {
        const struct listed_device *const device = &inventory->devices[i];
        if (is_index ? i != index
                     : !wants_all && !text_contains(device->traits.identity.name, item))
            continue;
        matches[count++] = device;
        if (!best || is_better(&device->traits, &best->traits))
            best = device;
    }
    for (int i = 0; i < count; i++)
        if ((wants_all && !is_last_resort(&matches[i]->traits)) || matches[i] == best ||
            (all_of_its_kind && are_peers(&matches[i]->traits, &best->traits)))
            add(selection, matches[i]);
    return count > 0;
}

static struct selection candidates(const struct inventory *inventory, const char *wanted,
                                   bool has_peers)
{
    struct selection selection = {0};
    char *const list = wanted && inventory->device_count > 0 ? strdup(wanted) : NULL;
    for (char *rest = list; rest;) {
        const char *const item = text_trim(strsep(&rest, ","));
        if (*item && !add_matching(&selection, inventory, item, has_peers)) {
            const struct setting_description *const about = &setting_descriptions[SETTING_DEVICE];
            warn("%s: no device matches '%.80s'; it accepts %s; the default applies: %s",
                 about->variable, item, about->accepts, about->by_default);
            selection.count = 0;
            break;
        }
    }
    free(list);
    if (selection.count == 0)
        add_matching(&selection, inventory, "", has_peers);
    return selection;
}

/* A CPU does not stand in for a GPU. */
static const struct listed_device *next_best(const struct inventory *inventory,
                                             const struct listed_device *best)
{
    const struct listed_device *next = NULL;
    for (int i = 0; i < inventory->device_count; i++) {
        const struct listed_device *const device = &inventory->devices[i];
        if (device != best && device->traits.is_cpu == best->traits.is_cpu &&
            (!next || is_better(&device->traits, &next->traits)))
            next = device;
    }
    return next;
}

struct selection select_devices(const struct inventory *inventory, const char *wanted,
                                struct local_rank rank)
{
    const struct selection all = candidates(inventory, wanted, rank.count > 1);
    struct selection mine = {.ranks_per_device = 1};
    if (all.count == 0)
        return mine;
    /* Slurm may show each rank only the GPUs that it has bound to it. */
    const int hidden_too = all.devices[0]->traits.is_cpu || wanted ? 1 : (int)larger(rank.gpus, 1);
    mine.ranks_per_device = (int)divide_up(rank.count, larger(all.count, hidden_too));
    for (int i = rank.index % all.count; i < all.count && (wanted || mine.count == 0);
         i += rank.count)
        add(&mine, all.devices[i]);
    if (!wanted && rank.count == 1)
        mine.spare = next_best(inventory, all.devices[0]);
    return mine;
}
