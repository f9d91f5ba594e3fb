/* shuntblas info: what the library finds on this machine, and what it would do with it. */
#include "base/arithmetic.h"
#include "base/embedded.h"
#include "base/settings.h"
#include "config.h"
#include "device/programs.h"
#include "device/selection.h"
#include "profile/choose.h"
#include "profile/keys.h"
#include "profile/modular.h"
#include "tool/machine.h"
#include "tool/values.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OPTION_PROFILE, OPTION_KERNEL, OPTION_CLASS };

static const struct command_option options[] = {
    [OPTION_PROFILE] = {"profile", NULL, "print only the profile in force, with every key"},
    [OPTION_KERNEL] = {"kernel", "ROUTINE",
                       "print only the kernels of sgemm, dgemm, cgemm or zgemm, as compiled"},
    [OPTION_CLASS] = {"class", "CLASS", "for --kernel: large (default), small, thin or deep"},
    {0}};

static void field(const char *name, const char *format, ...) PRINTF_LIKE(2);

static void field(const char *name, const char *format, ...)
{
    char label[32];
    char value[LONGEST_SETTING + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    text_make_printable(value);
    snprintf(label, sizeof label, "%s:", name);
    printf("  %-26s %s\n", label, value);
}

static void print_limits(const struct traits *traits)
{
    field("compute units", "%" PRId64 " at %" PRId64 " MHz", traits->identity.compute_units,
          traits->clock_mhz);
    if (traits->identity.compute_capability)
        field("compute capability", "%.1f", (double)traits->identity.compute_capability / 10);
    field("memory", "%" PRId64 " MiB%s", traits->memory_bytes / MIB,
          traits->shares_memory ? ", shared with the host" : "");
    field("largest buffer", "%" PRId64 " MiB", traits->largest_buffer_bytes / MIB);
    field("local memory", "%" PRId64 " KiB", traits->local_memory_bytes / KIB);
    field("largest work-group", "%" PRId64, traits->largest_group);
    if (traits->image_width)
        field("largest image", "%" PRId64 " x %" PRId64, traits->image_width, traits->image_height);
}

static void print_precision(const struct traits *traits, const struct profile *profile,
                            enum precision precision)
{
    const struct arithmetic *const arithmetic = &traits->arithmetic[precision];
    const struct kernel_code *const code = &profile_kernel(profile, precision, CLASS_LARGE)->code;
    if (arithmetic->is_ieee)
        field(real_precision_names[precision], "%s family, tiles of %" PRId64 " x %" PRId64 "%s",
              family_names[code->family], kernel_tile(code, LEFT), kernel_tile(code, RIGHT),
              arithmetic->has_subnormals ? "" : "; the device flushes subnormals");
    else if (precision == DOUBLE && modular_can_replace_fp64(traits))
        field(real_precision_names[precision],
              "modular family, for products in gpu mode: the device lacks FP64");
    else
        field(real_precision_names[precision], "left to the CPU: the device lacks it");
}

static void print_device(const struct listed_device *device, const struct selection *selection)
{
    const struct traits *const traits = &device->traits;
    bool is_chosen = false;
    for (int i = 0; i < selection->count; i++)
        is_chosen |= selection->devices[i] == device;
    struct profile profile;
    struct profile_origin origin;
    profile_choose(traits, &profile, &origin);

    printf("\nDevice %d: %s\n", device->index, traits->identity.name);
    field("type", "%s", traits->is_cpu ? "CPU" : "GPU");
    field("used", "%s",
          selection->spare == device ? "only if the chosen device fails"
          : !is_chosen               ? "no; SHUNTBLAS_DEVICE can choose it"
          : traits->is_cpu           ? "in gpu mode only"
                                     : "in auto and gpu mode");
    field("platform", "%s", traits->identity.platform);
    field("vendor", "%s", traits->identity.vendor);
    field("driver", "%s", traits->driver);
    print_limits(traits);
    field("profile", "%s (%s; %s)", origin.file, origin.layer,
          profile.measured ? "measured" : "not measured: run 'shuntblas tune'");
    print_precision(traits, &profile, SINGLE);
    print_precision(traits, &profile, DOUBLE);
}

static void print_opencl(void)
{
    struct inventory *const inventory = allocated(malloc(sizeof *inventory));
    device_set_list_all(inventory);
    putchar('\n');
    for (int i = 0; i < inventory->platform_count; i++)
        printf("Platform: %s\n", inventory->platforms[i]);
    if (*inventory->problem)
        printf("OpenCL: %s\n", inventory->problem);
    if (inventory->device_count == 0)
        puts("There is no OpenCL device, so every call stays on the CPU.");
    const struct selection selection =
        select_devices(inventory, settings_get()->device, node_local_rank());
    for (int i = 0; i < inventory->device_count; i++)
        print_device(&inventory->devices[i], &selection);
    free(inventory);
}

static void print_cpu_blas(void)
{
    const struct cpu_library *const library = machine_cpu_blas();
    puts(settings_get()->cpu_blas ? "\nCPU BLAS" : "\nCPU BLAS, for programs without their own");
    field("library", "%s", library ? library->path : "none; see SHUNTBLAS_CPU_BLAS");
    if (library)
        field("threads", "%d", cpu_library_threads(library));
    field("usable cores", "%d", node_cores());
}

static void print_settings(void)
{
    puts("\nSettings");
    for (enum setting setting = 0; setting < SETTING_COUNT; setting++) {
        const struct setting_description *const about = &setting_descriptions[setting];
        const char *const given = settings_get()->given[setting];
        field(about->variable, "%s (%s)", given ? given : about->by_default,
              given ? "environment" : "default");
    }
}

/* What --profile and --kernel print is fit to be saved as a file. */
static void print_text(const struct invocation *invocation)
{
    static const char *const gemms[PRECISION_COUNT + 1] = {"sgemm", "dgemm", "cgemm", "zgemm"};
    const enum precision precision =
        (enum precision)option_word(invocation, OPTION_KERNEL, gemms, 0);
    const enum shape_class shape_class =
        (enum shape_class)option_word(invocation, OPTION_CLASS, class_names, CLASS_LARGE);
    const struct device *const device = machine_require_device();
    const struct profile *const profile = device_profile(device);
    if (invocation->values[OPTION_PROFILE]) {
        char *const text = allocated(profile_format(profile));
        fputs(text, stdout);
        free(text);
        return;
    }
    struct build_request request = program_request(
        &profile_kernel(profile, precision, shape_class)->code, precision, device_traits(device));
    printf("// Build options: %s\n", request.options);
    for (char *rest = request.files; *rest;)
        fputs(embedded_text(embedded_kernels, strsep(&rest, " ")), stdout);
}

static int info(const struct invocation *invocation)
{
    const char *const *const given = invocation->values;
    if (given[OPTION_PROFILE] && given[OPTION_KERNEL])
        quit(EXIT_USAGE, "give --profile or --kernel, not both");
    if (given[OPTION_CLASS] && !given[OPTION_KERNEL])
        quit(EXIT_USAGE, "--class needs --kernel");
    if (given[OPTION_PROFILE] || given[OPTION_KERNEL]) {
        print_text(invocation);
    } else {
        puts(PACKAGE_STRING);
        print_opencl();
        print_cpu_blas();
        print_settings();
    }
    return EXIT_SUCCESS;
}

const struct command info_command = {
    .name = "info",
    .summary = "Show the devices, their profiles, the CPU BLAS and the settings",
    .options = options,
    .run = info};
