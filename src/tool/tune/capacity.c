#include "tool/tune/capacity.h"

#include "base/arithmetic.h"
#include "base/embedded.h"
#include "base/text.h"
#include "tool/tune/candidates.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { CHAINS = 12, TURNS = 2048, GROUP = 128, COPIED_PER_ITEM = 16, RUNS = 5 };

/* One tensor instruction multiplies 16 x 8 by 8 x 8 on the 32 work-items of a warp. */
enum { FRAGMENT_FLOPS_PER_ITEM = 2 * 16 * 8 * 8 / 32 };

/* Long enough to hide the launch, and far too short to upset a display. */
#define LONG_ENOUGH_SECONDS 0.01
#define LARGEST_BUFFER (512 * MIB)

enum { MULTIPLY_ADD, COPY_HALF, MULTIPLY_ADD_FRAGMENTS, YARDSTICK_COUNT };

/* Static, as the device's thread may outlive the call that posted its task. */
static struct yardsticks {
    struct device *device;
    enum precision precision;
    struct capacity capacity;
    cl_command_queue queue;
    cl_mem buffer;
    int64_t buffer_bytes;
    cl_kernel kernels[YARDSTICK_COUNT];
} probe;

static const char *const doing = "measuring the peak rates";

static bool build(const struct kernel_code *code, int64_t width, int count)
{
    static const char *const names[YARDSTICK_COUNT] = {"multiply_add", "copy_half",
                                                       "multiply_add_fragments"};
    struct device *const device = probe.device;
    char *const source = text_format(
        "#define WIDTH %" PRId64 "\n#define CHAINS %d\n#define TURNS %d\n%s\n%s\n%s", width, CHAINS,
        TURNS, embedded_text(embedded_kernels, "common.cl"),
        code->family == FAMILY_TENSOR ? embedded_text(embedded_kernels, "tensor.cl") : "",
        embedded_text(embedded_kernels, "peak.cl"));
    char *const options = program_options(code, probe.precision, &device->listed->traits);
    const bool built = build_kernels(device->context, device->listed->id, source, options, count,
                                     names, probe.kernels, &device->fault);
    free(source);
    free(options);
    return built;
}

static void release_kernels(void)
{
    for (int i = 0; i < YARDSTICK_COUNT; i++) {
        if (probe.kernels[i])
            opencl.clReleaseKernel(probe.kernels[i]);
        probe.kernels[i] = NULL;
    }
}

static size_t group_size(void)
{
    return (size_t)smaller(GROUP, probe.device->listed->traits.largest_group);
}

/* The best of a few runs. After a fault, infinite. */
static double time_kernel(int name, size_t items)
{
    cl_kernel kernel = probe.kernels[name];
    const size_t group = group_size();
    const cl_float start = 0.5F;
    struct fault *const fault = &probe.device->fault;
    succeeded(fault, opencl.clSetKernelArg(kernel, 0, sizeof(cl_mem), &probe.buffer), doing);
    succeeded(fault, opencl.clSetKernelArg(kernel, 1, sizeof start, &start), doing);
    double best = INFINITY;
    for (int run = 0; run < RUNS && !fault->code; run++) {
        const nanoseconds begun = clock_now();
        if (succeeded(fault,
                      opencl.clEnqueueNDRangeKernel(probe.queue, kernel, 1, NULL, &items, &group, 0,
                                                    NULL, NULL),
                      doing))
            succeeded(fault, opencl.clFinish(probe.queue), doing);
        best = fmin(best, seconds_since(begun));
    }
    return fault->code ? INFINITY : best;
}

static double items_per_second(int name)
{
    const size_t most = (size_t)probe.buffer_bytes / sizeof(cl_double);
    double rate = 0;
    for (size_t items = group_size() * (size_t)probe.device->listed->traits.identity.compute_units;
         items <= most; items *= 2) {
        const double seconds = time_kernel(name, items);
        rate = fmax(rate, (double)items / seconds);
        if (seconds > LONG_ENOUGH_SECONDS)
            break;
    }
    return rate;
}

static void measure_plain_kernels(void)
{
    struct capacity *const capacity = &probe.capacity;
    cl_uint width = 1;
    opencl.clGetDeviceInfo(probe.device->listed->id,
                           probe.precision == SINGLE ? CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT
                                                     : CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
                           sizeof width, &width, NULL);
    capacity->vector_width = clamp(width, 1, 16);
    if (!build(&profile_kernel(profile_default(), probe.precision, CLASS_LARGE)->code,
               capacity->vector_width, COPY_HALF + 1))
        return;
    capacity->flops_per_second =
        items_per_second(MULTIPLY_ADD) * 2 * CHAINS * TURNS * (double)capacity->vector_width;
    const int64_t items =
        round_down(probe.buffer_bytes / 2 / COPIED_PER_ITEM, (int64_t)group_size());
    /* Memory that was never written can be read faster than any that holds data. */
    const size_t half = (size_t)items * COPIED_PER_ITEM;
    succeeded(&probe.device->fault,
              opencl.clEnqueueCopyBuffer(probe.queue, probe.buffer, probe.buffer, half, 0, half, 0,
                                         NULL, NULL),
              doing);
    capacity->copied_bytes_per_second =
        2.0 * COPIED_PER_ITEM * (double)items / time_kernel(COPY_HALF, (size_t)items);
    capacity->launch_seconds = time_kernel(COPY_HALF, group_size());
}

/* The tensor cores serve single precision too. */
static void measure_tensor_cores(void)
{
    struct kernel_code code = profile_kernel(profile_default(), probe.precision, CLASS_LARGE)->code;
    if (candidate_seed(FAMILY_TENSOR, probe.precision, &probe.device->listed->traits, 1, &code) &&
        build(&code, 1, YARDSTICK_COUNT))
        probe.capacity.flops_per_second =
            fmax(probe.capacity.flops_per_second, items_per_second(MULTIPLY_ADD_FRAGMENTS) *
                                                      FRAGMENT_FLOPS_PER_ITEM * CHAINS * TURNS);
}

static void measure(void *context)
{
    struct device *const device = context;
    const struct traits *const traits = &device->listed->traits;
    cl_int code;
    probe.queue = opencl.clCreateCommandQueue(device->context, device->listed->id, 0, &code);
    if (!succeeded(&device->fault, code, doing))
        return;
    /* Well beyond the caches, but not so large that a slow memory takes long over it. */
    probe.buffer_bytes = smaller(LARGEST_BUFFER / (traits->shares_memory ? 4 : 1),
                                 smaller(traits->largest_buffer_bytes, device->budget));
    probe.buffer = opencl.clCreateBuffer(device->context, CL_MEM_READ_WRITE,
                                         (size_t)probe.buffer_bytes, NULL, &code);
    if (succeeded(&device->fault, code, doing)) {
        measure_plain_kernels();
        release_kernels();
        measure_tensor_cores();
        release_kernels();
        opencl.clReleaseMemObject(probe.buffer);
    }
    opencl.clReleaseCommandQueue(probe.queue);
}

bool capacity_measure(struct device *device, enum precision precision, struct capacity *capacity)
{
    probe = (struct yardsticks){.device = device, .precision = precision};
    if (!device_set_up(device, measure))
        return false;
    *capacity = probe.capacity;
    return true;
}
