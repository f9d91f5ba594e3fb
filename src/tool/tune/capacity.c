#include "tool/tune/capacity.h"

#include "base/arithmetic.h"
#include "device/blas.h"
#include "device/elementwise.h"
#include "device/launch.h"
#include "tool/tune/candidates.h"

#include <math.h>

enum { CHAINS = 12, TURNS = 2048, GROUP = 128, COPIED_PER_ITEM = 16, RUNS = 5 };

/* One tensor instruction multiplies 16 x 8 by 8 x 8 on the 32 work-items of a warp. */
enum { FRAGMENT_FLOPS_PER_ITEM = 2 * 16 * 8 * 8 / 32 };

/* Long enough to hide the launch, and far too short to upset a display. */
#define LONG_ENOUGH_SECONDS 0.01
#define LARGEST_PROBE (512 * MIB)

struct probe {
    struct device *device;
    enum precision precision;
    struct device_matrix buffer;
    int64_t bytes, group;
};

static int64_t vector_width(const struct device *device, enum precision precision)
{
    return clamp(device_traits(device)->vector_width[precision], 1, 16);
}

static void define(const struct device *device, enum precision precision,
                   const struct kernel_code *code, int64_t width, struct macro *macros)
{
    kernel_macros(code, precision, device_traits(device), macros);
    while (macros->name)
        macros++;
    macros[0] = (struct macro){"WIDTH", width};
    macros[1] = (struct macro){"CHAINS", CHAINS};
    macros[2] = (struct macro){"TURNS", TURNS};
}

static void define_plain(const struct device *device, enum precision precision,
                         struct macro macros[MOST_MODULE_MACROS])
{
    define(device, precision, &profile_kernel(profile_default(), precision, CLASS_LARGE)->code,
           vector_width(device, precision), macros);
}

/* Returns false if the device has no tensor cores. They serve single precision too. */
static bool tensor_code(const struct device *device, enum precision precision,
                        struct kernel_code *code)
{
    *code = profile_kernel(profile_default(), precision, CLASS_LARGE)->code;
    return candidate_seed(FAMILY_TENSOR, precision, device_traits(device), 1, code);
}

static void define_tensor(const struct device *device, enum precision precision,
                          struct macro macros[MOST_MODULE_MACROS])
{
    struct kernel_code code;
    tensor_code(device, precision, &code);
    define(device, precision, &code, 1, macros);
}

static const struct module plain_module = {
    "peak", {"common.cl", "peak.cl"}, .define = define_plain};
static const struct module tensor_module = {
    "tensor peak", {"common.cl", "tensor.cl", "peak.cl"}, .define = define_tensor};

/* The best of a few runs. */
static double time_kernel(const struct probe *probe, const struct module *module, const char *name,
                          int64_t items)
{
    struct kernel_argument buffer = writes(probe->buffer);
    buffer.is_pointer_only = true;
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        const nanoseconds start = clock_now();
        device_launch(probe->device,
                      (struct kernel_launch){module, probe->precision, name,
                                             .groups = {items / probe->group, 1},
                                             .group = {probe->group, 1}},
                      ARGUMENTS(buffer, real_argument(0.5)));
        device_wait(probe->device);
        best = fmin(best, seconds_since(start));
    }
    return best;
}

static double items_per_second(const struct probe *probe, const struct module *module,
                               const char *name)
{
    double rate = 0;
    for (int64_t items = probe->group * device_traits(probe->device)->identity.compute_units;
         items <= probe->bytes / element_bytes(DOUBLE); items *= 2) {
        const double seconds = time_kernel(probe, module, name, items);
        rate = fmax(rate, (double)items / seconds);
        if (seconds > LONG_ENOUGH_SECONDS)
            break;
    }
    return rate;
}

bool capacity_measure(struct device *device, enum precision precision, struct capacity *capacity)
{
    const struct traits *const traits = device_traits(device);
    const bool has_tensor_cores = tensor_code(device, precision, &(struct kernel_code){0});
    if (!device_prepare(device, &plain_module, precision) ||
        !device_prepare(device, &elementwise_module, precision) ||
        (has_tensor_cores && !device_prepare(device, &tensor_module, precision)))
        return false;
    /* Well beyond the caches, but not so large that a slow memory takes long over it. */
    struct probe probe = {device, precision,
                          .bytes = smaller(LARGEST_PROBE / (traits->shares_memory ? 4 : 1),
                                           device_largest_matrix(device)),
                          .group = smaller(GROUP, traits->largest_group)};
    device_begin(device);
    probe.buffer =
        device_allocate(device, precision, KIB, probe.bytes / KIB / element_bytes(precision));
    probe.bytes = KIB * probe.buffer.cols * element_bytes(precision);
    /* Memory that was never written can be read faster than any that holds data. */
    device_fill(device, 1, 1, probe.buffer);

    capacity->vector_width = vector_width(device, precision);
    capacity->flops_per_second = items_per_second(&probe, &plain_module, "multiply_add") * 2 *
                                 CHAINS * TURNS * (double)capacity->vector_width;
    const int64_t items = round_down(probe.bytes / 2 / COPIED_PER_ITEM, probe.group);
    capacity->copied_bytes_per_second = 2.0 * COPIED_PER_ITEM * (double)items /
                                        time_kernel(&probe, &plain_module, "copy_half", items);
    capacity->launch_seconds = time_kernel(&probe, &plain_module, "copy_half", probe.group);
    if (has_tensor_cores)
        capacity->flops_per_second =
            fmax(capacity->flops_per_second,
                 items_per_second(&probe, &tensor_module, "multiply_add_fragments") *
                     FRAGMENT_FLOPS_PER_ITEM * CHAINS * TURNS);
    return device_end(device) == OUTCOME_DONE;
}
