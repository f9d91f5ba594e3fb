/* Describes programs to the server, and has it build them. */
#include "base/arithmetic.h"
#include "base/log.h"
#include "device/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

static struct build_request request_for(const char *const *files, int most_files,
                                        const struct macro *macros, enum precision precision,
                                        const struct traits *traits)
{
    struct build_request request = {.files = "element.cl "};
    for (int i = 0; i < most_files && files[i]; i++)
        APPEND(request.files, "%s ", files[i]);
    /* The source is OpenCL C 1.1, but saying so would make NVIDIA refuse the option for division.
     */
    APPEND(request.options, "-w%s -DDOUBLE_PRECISION=%d -DCOMPLEX=%d",
           traits->divides_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
           real_precision(precision) == DOUBLE, is_complex(precision));
    for (int i = 0; i < MOST_MODULE_MACROS && macros[i].name; i++)
        APPEND(request.options, " -D%s=%" PRId64, macros[i].name, macros[i].value);
    return request;
}

struct build_request program_request(const struct kernel_code *code, enum precision precision,
                                     const struct traits *traits)
{
    static const char *const other_files[] = {"pack.cl", "direct.cl", "sum.cl", "solve.cl", NULL};
    static const char *const files_without_fp64[] = {"pack_bits.cl", NULL};
    const struct family_description *const family = kernel_family(code);
    /* The modular family's first file is its FP64 kernel. Without that, nothing needs the type. */
    const bool lacks_fp64 = family->is_modular && !traits->arithmetic[DOUBLE].is_ieee;
    const char *files[1 + MOST_FAMILY_FILES + COUNT_OF(other_files)] = {"common.cl"};
    int count = 1;
    for (const char *const *file = family->files + lacks_fp64; *file; file++)
        files[count++] = *file;
    for (const char *const *file = lacks_fp64 ? files_without_fp64 : other_files; *file; file++)
        files[count++] = *file;
    struct macro macros[MOST_MODULE_MACROS];
    kernel_macros(code, precision, traits, macros);
    const enum precision in_single = is_complex(precision) ? SINGLE_COMPLEX : SINGLE;
    return request_for(files, count, macros, lacks_fp64 ? in_single : precision, traits);
}

static struct build_request describe(const struct device *device, const struct program *program)
{
    const struct module *const module = program->module;
    if (!module)
        return program_request(&program->code, program->precision, &device->listed.traits);
    struct macro macros[MOST_MODULE_MACROS] = {0};
    if (module->define)
        module->define(device, program->precision, macros);
    return request_for(module->files, MOST_MODULE_FILES, macros, program->precision,
                       &device->listed.traits);
}

static void log_complaints(struct build_reply *reply)
{
    reply->log[sizeof reply->log - 1] = '\0';
    for (char *rest = reply->log; rest && *rest;)
        log_line(LOG_DEBUG, "compiler: %s", strsep(&rest, "\n"));
}

bool program_load(struct device *device, struct program *program)
{
    struct channel_end *const channel = &device->pipeline.channel;
    struct fault *const fault = &device->pipeline.fault;
    if (program->channel_serial == channel->serial)
        return true;
    if (device->program_numbers_used == MOST_PROGRAMS)
        return fault_note(fault, FAULT_OTHER, "too many programs have been built");
    program->number = device->program_numbers_used;
    channel->shared->build_request = describe(device, program);
    const struct device_command command = {.kind = COMMAND_BUILD, .object = program->number};
    if (!channel_run(channel, &command, true, SET_UP_PATIENCE, fault))
        return false;
    struct build_reply *const reply = &channel->shared->build_reply;
    if (reply->fault.kind) {
        log_complaints(reply);
        return fault_note(fault, (enum fault_kind)reply->fault.kind, reply->fault.text);
    }
    device->program_numbers_used++;
    program->channel_serial = channel->serial;
    program->is_approved = reply->is_approved;
    return true;
}
