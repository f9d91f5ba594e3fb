/* Gets a device the best kernels that work on it. */
#ifndef SHUNTBLAS_DEVICE_PROGRAMS_H
#define SHUNTBLAS_DEVICE_PROGRAMS_H

#include "device/launch.h"
#include "protocol/channel.h"

/* A product takes `fixed` seconds, and `per_work` more for each unit of its work. */
struct product_cost {
    double fixed, per_work;
};

struct modular_costs {
    struct product_cost native, modular;
};

/* A module in one precision, or else the level-3 kernels for one set of parameters. */
struct program {
    struct program *next;
    const struct module *module;
    struct kernel_code code;
    enum precision precision;
    enum { PROGRAM_UNTRIED, PROGRAM_GOOD, PROGRAM_BAD } state;
    int failed_tries;
    bool is_approved;       /* by a client of the server that has it now */
    int64_t channel_serial; /* of the channel in which it has a number, or 0 */
    int64_t number;
    struct modular_costs modular_costs; /* zeros unless they were needed and are known */
};

/* The level-3 kernels for one precision and class of shapes. */
struct product_kernels {
    struct program *program;
    struct kernel_choice choice;
};

/* What the compiler is given. */
struct build_request program_request(const struct kernel_code *code, enum precision precision,
                                     const struct traits *traits);

/* The profile's kernels if they build and pass their self-check, else the default profile's.
   Returns NULL if neither works. Unless it has succeeded before, this must be called outside a job.
 */
const struct product_kernels *programs_choose(struct device *device, enum precision precision,
                                              enum shape_class shape_class);

/* Returns NULL if memory is short. */
struct program *program_of_module(struct device *device, const struct module *module,
                                  enum precision precision);

/* Has the server build the program, unless the open channel has it. Returns false with a fault in
   the pipeline. */
bool program_load(struct device *device, struct program *program);

/* After a change of profile. */
void programs_forget_choices(struct device *device);

/* As device_launch, with the launch's module left out. */
void program_launch(struct device *device, struct program *program,
                    const struct kernel_launch *launch, const struct kernel_argument *arguments);

#endif
