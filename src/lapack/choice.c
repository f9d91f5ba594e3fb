#include "lapack/choice.h"

#include "base/arithmetic.h"

enum { WARP = 32 };

/* From compute capability 7.0 on, NVIDIA's cards have the instructions that meeting.cl uses. */
static bool speaks_ptx(const struct traits *traits)
{
    return traits->identity.compute_capability >= 70;
}

static bool has_warps(const struct traits *traits, int64_t group)
{
    return speaks_ptx(traits) && group >= WARP;
}

static struct lapack_choice usual_choice(const struct traits *traits)
{
    if (speaks_ptx(traits))
        return (struct lapack_choice){
            .block = 512, .panel = 32, .group = 256, .meeting = MEETING_YES};
    return (struct lapack_choice){.block = 128, .panel = 16, .group = 64, .meeting = MEETING_NO};
}

struct lapack_choice lapack_choice_for(const struct traits *traits, struct lapack_choice choice)
{
    const struct lapack_choice usual = usual_choice(traits);
    choice.block = choice.block ? choice.block : usual.block;
    choice.panel = smaller(choice.panel ? choice.panel : usual.panel, choice.block);
    choice.group = choice.group ? choice.group : usual.group;
    choice.group = larger(choice.group, 2);
    while (choice.group > traits->largest_group)
        choice.group /= 2;
    choice.panel = clamp(choice.group / 2, 1, choice.panel);
    choice.meeting = choice.meeting == MEETING_AUTO ? usual.meeting : choice.meeting;
    /* OpenCL's own fences do not reach from one compute unit's cache to another's. */
    if (!traits->is_cpu && !has_warps(traits, choice.group))
        choice.meeting = MEETING_NO;
    return choice;
}

void lapack_define(const struct device *device, enum precision precision,
                   struct macro macros[MOST_MODULE_MACROS])
{
    (void)precision;
    const struct lapack_choice choice = lapack_choice(device);
    macros[0] = (struct macro){"GROUP", choice.group};
    macros[1] = (struct macro){"PANEL", choice.panel};
    const struct traits *const traits = device_traits(device);
    macros[2] = (struct macro){
        "PTX", has_warps(traits, choice.group) ? traits->identity.compute_capability : 0};
}
