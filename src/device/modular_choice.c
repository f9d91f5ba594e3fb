#include "device/modular_choice.h"

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/log.h"
#include "device/gemm.h"
#include "device/transfer.h"
#include "profile/modular.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Splitting an entry of a factor, or rebuilding one of the output, costs about as much as this many
   multiply-adds of the modular product. */
enum { CONVERSION_WORK = 512 };

enum { LARGEST_TIMED_EDGE = 2048, TIMED_RUNS = 3 };
#define LONG_ENOUGH_SECONDS 0.005

static double native_work(int64_t rows, int64_t cols, int64_t depth)
{
    return (double)rows * (double)cols * (double)depth;
}

/* The integer kernels cannot split k, so an output of few cells leaves the device partly idle. */
static double modular_work(int64_t rows, int64_t cols, int64_t depth)
{
    enum { CELLS_TO_FILL_DEVICE = 16 };
    const double m = (double)round_up(rows, MODULAR_CELL);
    const double n = (double)round_up(cols, MODULAR_CELL);
    const double area = fmax(m * n, CELLS_TO_FILL_DEVICE * MODULAR_CELL * MODULAR_CELL);
    return area * (double)depth + CONVERSION_WORK * ((m + n) * (double)depth + m * n);
}

bool modular_takes(const struct product_kernels *kernels, const struct product *product)
{
    if (!kernel_family(&kernels->choice.code)->is_modular || product->unpacked ||
        (product->beta != 0 && product->beta != 1) || kernels->choice.modular == MODULAR_NEVER)
        return false;
    if (kernels->choice.modular == MODULAR_ALWAYS)
        return true;
    const struct modular_costs *const costs = &kernels->program->modular_costs;
    const struct device_matrix reals = device_as_reals(product->output);
    const int64_t depth =
        range_length(product->depth) * reals_per_element(product->output.precision);
    return costs->modular.fixed +
               costs->modular.per_work * modular_work(reals.rows, reals.cols, depth) <
           costs->native.fixed +
               costs->native.per_work * native_work(reals.rows, reals.cols, depth);
}

int64_t modular_native_gflops(const struct product_kernels *kernels, int64_t gflops)
{
    const double per_work = kernels->program->modular_costs.native.per_work;
    return per_work > 0 ? smaller(gflops, (int64_t)ceil(2e-9 / per_work)) : gflops;
}

/* The best time of a product with `edge` reals each way, or 0 after a failure. Zeros take as long
   as any other values. */
static double time_cube(struct device *device, const struct product_kernels *kernels, int64_t edge)
{
    const enum precision precision = kernels->program->precision;
    const int64_t elements = edge / reals_per_element(precision);
    void *const zeros = calloc((size_t)(edge * edge), sizeof(double));
    if (!zeros)
        return 0;
    device_begin(device);
    const struct device_matrix right = device_allocate(device, precision, edge, elements);
    const struct gemm gemm = {
        .factors = {{device_rows(right, 0, elements), SCALAR_ONE}, {right, SCALAR_ONE}},
        .c = device_allocate(device, precision, elements, edge)};
    device_write(device, right, zeros);
    double best = INFINITY;
    for (int run = 0; run < TIMED_RUNS && device_wait(device); run++) {
        const nanoseconds start = clock_now();
        gemm_with(device, kernels, &gemm);
        device_wait(device);
        best = fmin(best, seconds_since(start));
    }
    const bool is_done = device_end(device) == OUTCOME_DONE;
    free(zeros);
    return is_done ? best : 0;
}

/* Fits a line through the times of the smallest product and of one that takes long enough. */
static bool measure(struct device *device, struct product_kernels kernels, enum modular_use use,
                    struct product_cost *cost)
{
    double (*const work)(int64_t, int64_t, int64_t) =
        use == MODULAR_ALWAYS ? modular_work : native_work;
    kernels.choice.modular = use;
    kernels.choice.direct_below = 0;
    int64_t edge = MODULAR_CELL;
    const double least_work = work(edge, edge, edge);
    const double least = time_cube(device, &kernels, edge);
    double seconds = least;
    while (seconds > 0 && edge < LARGEST_TIMED_EDGE &&
           (edge == MODULAR_CELL || seconds < LONG_ENOUGH_SECONDS))
        seconds = time_cube(device, &kernels, edge *= 2);
    if (seconds == 0)
        return false;
    cost->per_work = fmax(seconds - least, seconds / 4) / (work(edge, edge, edge) - least_work);
    cost->fixed = fmax(least - cost->per_work * least_work, 0);
    return true;
}

static char *cache_path(const struct traits *traits, const struct program *program)
{
    const struct build_request request =
        program_request(&program->code, program->precision, traits);
    const uint64_t key =
        hash_text(hash_text(hash_text(0, traits->identity.name), traits->driver), request.options);
    char name[32];
    snprintf(name, sizeof name, "modular-%016" PRIx64, key);
    return file_in_user_folder(CACHE_FOLDER, name);
}

/* The file holds the costs and then their hash, which shows damage. */
struct cached_costs {
    struct modular_costs costs;
    uint64_t hash;
};

static bool recall(const char *path, struct cached_costs *cached)
{
    size_t size = 0;
    char *const bytes = path ? file_read(path, sizeof *cached, &size) : NULL;
    const bool is_whole = bytes && size == sizeof *cached;
    if (is_whole)
        memcpy(cached, bytes, size);
    free(bytes);
    return is_whole && cached->hash == hash_bytes(0, &cached->costs, sizeof cached->costs);
}

void modular_learn_costs(struct device *device, const struct product_kernels *kernels)
{
    struct program *const program = kernels->program;
    if (!kernel_family(&program->code)->is_modular ||
        kernels->choice.modular != MODULAR_IF_FASTER || program->modular_costs.native.per_work > 0)
        return;
    char *const path = cache_path(device_traits(device), program);
    struct cached_costs cached;
    bool is_known = recall(path, &cached);
    if (!is_known && measure(device, *kernels, MODULAR_NEVER, &cached.costs.native) &&
        measure(device, *kernels, MODULAR_ALWAYS, &cached.costs.modular)) {
        is_known = true;
        cached.hash = hash_bytes(0, &cached.costs, sizeof cached.costs);
        if (path)
            file_replace(path, &cached, sizeof cached, false);
    }
    free(path);
    if (!is_known)
        return;
    program->modular_costs = cached.costs;
    log_line(LOG_DEBUG,
             "device %d multiplies at %.1f GFLOP/s in FP64, and at up to %.1f with integers",
             device_index(device), 2e-9 / cached.costs.native.per_work,
             2e-9 / cached.costs.modular.per_work);
}
