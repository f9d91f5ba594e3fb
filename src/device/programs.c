#include "base/log.h"
#include "device/elementwise.h"
#include "device/modular_choice.h"
#include "device/self_check.h"
#include "device/state.h"

#include <stdlib.h>
#include <string.h>

/* A fault that says nothing about the kernels leaves them to be tried once more by a later call. */
enum { MOST_TRIES = 2 };

static struct program *find_or_add(struct device *device, const struct program *wanted)
{
    struct program *program = device->programs;
    for (; program; program = program->next)
        if (program->module == wanted->module && program->precision == wanted->precision &&
            (wanted->module || memcmp(&program->code, &wanted->code, sizeof wanted->code) == 0))
            return program;
    program = malloc(sizeof *program);
    if (!program)
        return NULL;
    *program = *wanted;
    program->next = device->programs;
    return device->programs = program;
}

struct program *program_of_module(struct device *device, const struct module *module,
                                  enum precision precision)
{
    return find_or_add(device, &(struct program){.module = module, .precision = precision});
}

static enum outcome run_check(struct device *device, const struct product_kernels *kernels)
{
    const struct program *const program = kernels->program;
    if (!program->module)
        return self_check(device, kernels);
    return program->module->check ? program->module->check(device, program->precision)
                                  : OUTCOME_DONE;
}

static enum outcome build_and_check(struct device *device, const struct product_kernels *kernels)
{
    struct program *const program = kernels->program;
    if (!device_connect(device) || !program_load(device, program))
        return OUTCOME_FAILED;
    if (program->is_approved)
        return OUTCOME_DONE;
    const bool was_checking = device->is_checking;
    device->is_checking = true;
    const enum outcome outcome = run_check(device, kernels);
    device->is_checking = was_checking;
    struct pipeline *const pipeline = &device->pipeline;
    if (outcome == OUTCOME_DONE && program->channel_serial == pipeline->channel.serial)
        channel_run(&pipeline->channel,
                    &(struct device_command){.kind = COMMAND_APPROVE, .object = program->number},
                    false, SET_UP_PATIENCE, &pipeline->fault);
    return outcome;
}

/* Of `kernels`, a module has only the program. */
static void try_out(struct device *device, const struct product_kernels *kernels,
                    const char *remedy)
{
    struct program *const program = kernels->program;
    const struct fault *const fault = &device->pipeline.fault;
    const nanoseconds start = clock_now();
    const enum outcome outcome = build_and_check(device, kernels);
    if (outcome == OUTCOME_DONE) {
        program->state = PROGRAM_GOOD;
        log_line(LOG_DEBUG, "device %d: built and checked the %s kernels for %c%s in %d ms",
                 device->listed.index,
                 program->module ? program->module->name : family_names[program->code.family],
                 precision_letter(program->precision), program->module ? "" : "gemm",
                 (int)((clock_now() - start) / MILLISECOND));
        return;
    }
    if (outcome == OUTCOME_DECLINED || fault->kind == FAULT_KERNEL ||
        (fault->kind != FAULT_MEMORY && device->pipeline.channel.shared &&
         ++program->failed_tries == MOST_TRIES))
        program->state = PROGRAM_BAD;
    device_complain(device,
                    outcome == OUTCOME_DECLINED ? "a kernel gave a wrong result in its self-check"
                    : fault->kind               ? fault->text
                                                : "a kernel's self-check does not fit the memory",
                    program->state == PROGRAM_BAD ? remedy : "using the CPU");
    if (program->state != PROGRAM_BAD)
        device_count_failure(device);
}

/* The modular family alone, with the packing that pack_bits.cl has. */
static struct kernel_choice without_fp64(struct kernel_choice choice)
{
    choice.code = profile_kernel(profile_default(), DOUBLE, CLASS_LARGE)->code;
    choice.code.family = FAMILY_MODULAR;
    choice.code.pack_vector = choice.code.pack_items = 1;
    choice.direct_below = 0;
    choice.modular = MODULAR_ALWAYS;
    return choice;
}

const struct product_kernels *programs_choose(struct device *device, enum precision precision,
                                              enum shape_class shape_class)
{
    struct product_kernels *const chosen = &device->products[precision][shape_class];
    if (chosen->program)
        return chosen;
    struct kernel_choice choices[] = {*profile_kernel(&device->profile, precision, shape_class),
                                      *profile_kernel(profile_default(), precision, shape_class)};
    if (!device->listed.traits.arithmetic[real_precision(precision)].is_ieee)
        choices[0] = choices[1] = without_fp64(choices[0]);
    const int count = memcmp(&choices[0].code, &choices[1].code, sizeof choices[0].code) ? 2 : 1;
    for (int i = 0; i < count; i++) {
        const struct product_kernels kernels = {
            find_or_add(device, &(struct program){.code = choices[i].code, .precision = precision}),
            choices[i]};
        if (!kernels.program || !device_has_products(device, precision))
            return NULL;
        if (kernels.program->state == PROGRAM_UNTRIED)
            try_out(device, &kernels, i + 1 < count ? "trying a simpler kernel" : "using the CPU");
        if (kernels.program->state == PROGRAM_UNTRIED)
            return NULL;
        if (kernels.program->state == PROGRAM_GOOD) {
            modular_learn_costs(device, &kernels);
            *chosen = kernels;
            return chosen;
        }
    }
    device->lacks[precision] = true;
    return NULL;
}

bool device_prepare(struct device *device, const struct module *module, enum precision precision)
{
    const struct product_kernels kernels = {.program =
                                                program_of_module(device, module, precision)};
    if (!kernels.program || !device_has_precision(device, precision))
        return false;
    if (kernels.program->state == PROGRAM_UNTRIED)
        try_out(device, &kernels, "using the CPU");
    return kernels.program->state == PROGRAM_GOOD;
}

bool device_prepare_products(struct device *device, enum precision precision)
{
    for (enum shape_class shape_class = 0; shape_class < CLASS_COUNT; shape_class++)
        if (!programs_choose(device, precision, shape_class))
            return false;
    return device_has_products(device, precision);
}

bool device_prepare_blas(struct device *device, enum precision precision)
{
    return device_prepare_products(device, precision) &&
           device_prepare(device, &elementwise_module, precision);
}

void programs_forget_choices(struct device *device)
{
    memset(device->products, 0, sizeof device->products);
    /* A module's macros may come from the profile. */
    for (struct program *program = device->programs; program; program = program->next) {
        if (program->module) {
            program->state = PROGRAM_UNTRIED;
            program->channel_serial = 0;
        }
    }
    if (device->program_numbers_used > MOST_PROGRAMS / 2)
        channel_close(&device->pipeline.channel);
}
