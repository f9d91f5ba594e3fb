#include "opencl/programs.h"

#include "base/log.h"
#include "opencl/self_check.h"

#include <string.h>

enum { MOST_TRIES = 3 };

static struct built_program *entry_for(struct device *device, enum precision precision,
                                       const struct kernel_code *code)
{
    struct built_program *entry = device->programs;
    for (; entry < device->programs + device->program_count; entry++)
        if (entry->program.precision == precision &&
            memcmp(&entry->program.code, code, sizeof *code) == 0)
            return entry;
    device->program_count++;
    *entry = (struct built_program){.program = {.precision = precision, .code = *code}};
    return entry;
}

static void build(void *context)
{
    struct device *const device = context;
    program_release(device->program);
    program_build(device->program, device->context, device->listed, &device->fault);
}

/* A fault that says nothing about the kernels leaves them to be tried again by a later call. */
static void try_out(struct device *device, struct built_program *entry,
                    const struct kernel_choice *kernel, const char *remedy)
{
    const nanoseconds start = clock_now();
    const enum verdict verdict =
        device_set_up(device, build) ? self_check(device, kernel) : CHECK_NOT_RUN;
    if (verdict == CHECK_RIGHT) {
        entry->state = PROGRAM_GOOD;
        log_line(LOG_DEBUG, "device %d: built and checked the %s kernels for %cgemm in %d ms",
                 device->listed->index, family_names[kernel->code.family],
                 precision_letter(entry->program.precision),
                 (int)((clock_now() - start) / MILLISECOND));
        return;
    }
    if (verdict == CHECK_WRONG ||
        (!device->is_dropped && (device->fault.code == CL_BUILD_PROGRAM_FAILURE ||
                                 device->fault.code == CL_INVALID_WORK_GROUP_SIZE)) ||
        ++entry->failed_tries == MOST_TRIES)
        entry->state = PROGRAM_BAD;
    device_complain(device,
                    verdict == CHECK_WRONG ? "a kernel gave a wrong result in its self-check"
                                           : device_fault_text(device).text,
                    remedy);
}

const struct kernel_choice *programs_choose(struct device *device, enum precision precision,
                                            enum shape_class shape_class)
{
    const struct kernel_choice *const kernels[] = {
        profile_kernel(&device->profile, precision, shape_class),
        profile_kernel(profile_default(), precision, shape_class)};
    const int count = memcmp(&kernels[0]->code, &kernels[1]->code, sizeof kernels[0]->code) ? 2 : 1;
    if (!device->is_dropped && !device_connect(device)) {
        device_complain(device, device_fault_text(device).text, "using the CPU");
        return NULL;
    }
    bool all_are_bad = true;
    for (int i = 0; i < count && !device->is_dropped; i++) {
        struct built_program *const entry = entry_for(device, precision, &kernels[i]->code);
        device->program = &entry->program;
        if (entry->state == PROGRAM_UNTRIED)
            try_out(device, entry, kernels[i],
                    i + 1 < count ? "trying a simpler kernel" : "using the CPU");
        if (entry->state == PROGRAM_GOOD)
            return kernels[i];
        all_are_bad &= entry->state == PROGRAM_BAD;
    }
    device->lacks[precision] = all_are_bad;
    return NULL;
}

static void build_and_drop(void *context)
{
    struct device *const device = context;
    struct program copy = {.precision = device->program->precision, .code = device->program->code};
    program_build(&copy, device->context, device->listed, &device->fault);
    program_release(&copy);
}

double programs_time_rebuild(struct device *device, enum precision precision)
{
    const nanoseconds start = clock_now();
    for (int i = 0; i < device->program_count && !device->is_dropped; i++) {
        device->program = &device->programs[i].program;
        if (device->programs[i].state == PROGRAM_GOOD && device->program->precision == precision)
            device_set_up(device, build_and_drop);
    }
    return seconds_since(start);
}
