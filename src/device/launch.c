#include "device/state.h"

#include <string.h>

struct parameters {
    struct launch_command *launch;
    size_t bytes;
    bool has_overflowed;
};

/* A buffer's number is one byte, and is marked by a size of 0. */
static void pass(struct parameters *parameters, const void *value, size_t bytes)
{
    struct launch_command *const launch = parameters->launch;
    if (launch->parameter_count == MOST_PARAMETERS || parameters->bytes + bytes > PARAMETER_BYTES) {
        parameters->has_overflowed = true;
        return;
    }
    launch->sizes[launch->parameter_count++] = (uint8_t)(bytes > 1 ? bytes : 0);
    memcpy(launch->values + parameters->bytes, value, bytes);
    parameters->bytes += bytes;
}

static void pass_int(struct parameters *parameters, int64_t value)
{
    pass(parameters, &(int32_t){(int32_t)value}, sizeof(int32_t));
}

static void pass_scalar(struct parameters *parameters, enum precision type, struct scalar value)
{
    union element element;
    scalar_store(type, &element, value);
    pass(parameters, &element, (size_t)element_bytes(type));
}

static void pass_argument(struct parameters *parameters, const struct kernel_argument *argument,
                          enum precision real)
{
    if (argument->kind == ARGUMENT_INT) {
        pass_int(parameters, argument->integer);
    } else if (argument->kind == ARGUMENT_REAL) {
        pass_scalar(parameters, real, (struct scalar){argument->real, 0});
    } else if (argument->kind == ARGUMENT_PAIR) {
        pass_scalar(parameters, real == SINGLE ? SINGLE_COMPLEX : DOUBLE_COMPLEX, argument->pair);
    } else {
        pass(parameters, &(uint8_t){(uint8_t)argument->matrix.buffer}, 1);
        if (!argument->is_pointer_only) {
            pass_int(parameters, argument->matrix.first);
            pass_int(parameters, argument->matrix.stride);
        }
    }
}

void program_launch(struct device *device, struct program *program,
                    const struct kernel_launch *launch, const struct kernel_argument *arguments)
{
    struct pipeline *const pipeline = &device->pipeline;
    if (launch->groups[0] <= 0 || launch->groups[1] <= 0 || !device_is_going(device) ||
        !program_load(device, program))
        return;
    struct operation *const operation = pipeline_next(pipeline, device->lane);
    if (!operation)
        return;
    struct device_command *const command = &operation->command;
    command->kind = COMMAND_LAUNCH;
    command->object = program->number;
    memcpy(command->launch.groups, launch->groups, sizeof launch->groups);
    memcpy(command->launch.group, launch->group, sizeof launch->group);
    strncpy(command->launch.kernel, launch->kernel, sizeof command->launch.kernel - 1);
    struct parameters parameters = {.launch = &command->launch};
    for (const struct kernel_argument *argument = arguments; argument->kind; argument++) {
        pass_argument(&parameters, argument, real_precision(program->precision));
        if (argument->kind == ARGUMENT_READ || argument->kind == ARGUMENT_WRITTEN)
            device_note_access(device, operation, argument->matrix,
                               argument->kind == ARGUMENT_WRITTEN);
    }
    if (parameters.has_overflowed)
        fault_note(&pipeline->fault, FAULT_OTHER, "a kernel has too many arguments");
    else
        pipeline_submit(pipeline, device->lane);
}

void device_launch(struct device *device, struct kernel_launch launch,
                   const struct kernel_argument *arguments)
{
    struct program *const program = program_of_module(device, launch.module, launch.precision);
    if (program)
        program_launch(device, program, &launch, arguments);
    else
        fault_note(&device->pipeline.fault, FAULT_OTHER, "the host is out of memory");
}
