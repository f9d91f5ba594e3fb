#include "model/device_model.h"

#include "base/arithmetic.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/node.h"
#include "device/launch.h"
#include "lapack/routines.h"
#include "model/cache.h"
#include "model/calibrate.h"

#include <stdlib.h>
#include <sys/stat.h>

/* An NVIDIA H200 on PCIe 5. */
static const struct device_model built_in = {.has_device = true,
                                             .usable = 1,
                                             .start_seconds = 0.5,
                                             .rates = {{.latency = 55e-6,
                                                        .transfer_bytes_per_second = 50e9,
                                                        .flops_per_second = 44e12,
                                                        .memory_bytes_per_second = 3e12,
                                                        .step_seconds = 9.5e-6,
                                                        .meeting_seconds = 1.9e-6}}};

static const struct device_model without_device = {.is_measured = true};

bool device_is_in_scope(const struct device *device, enum device_scope scope)
{
    return scope == ANY_DEVICE || !device_traits(device)->is_cpu;
}

static uint64_t hash_age(uint64_t so_far, const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0
               ? hash_bytes(so_far, &status.st_mtim, sizeof status.st_mtim)
               : so_far;
}

/* Whatever can change the devices or their speed, as far as it shows without a server. */
static uint64_t hash_machine(void)
{
    static const char *const variables[] = {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                                            "OCL_ICD_VENDORS",      "OCL_ICD_FILENAMES",
                                            "OPENCL_LAYERS",        "POCL_DEVICES"};
    const struct settings *const settings = settings_get();
    const struct local_rank rank = node_local_rank();
    const int64_t numbers[] = {SUBJECT_COUNT, node_cores(),     rank.index,
                               rank.count,    settings->memory, settings->threads};
    uint64_t key = hash_text(hash_bytes(0, numbers, sizeof numbers), settings->device);
    for (int i = 0; i < COUNT_OF(variables); i++)
        key = hash_text(key, secure_getenv(variables[i]));
    char *const tuned_profiles = file_in_user_folder(CONFIG_FOLDER, "");
    key = hash_age(hash_age(key, tuned_profiles), "/etc/OpenCL/vendors");
    free(tuned_profiles);
    return hash_age(hash_text(key, settings->tuning), settings->tuning);
}

static uint64_t machine_key(enum precision precision, enum device_scope scope)
{
    static _Atomic uint64_t machine;
    if (!machine)
        machine = hash_machine();
    return hash_bytes(machine, (const unsigned[]){precision, scope}, 2 * sizeof(unsigned));
}

/* The cache also holds whether there is any GPU, which is the same for all precisions. */
static bool load_presence(bool *has_gpu)
{
    return cache_load("gpu", machine_key(PRECISION_COUNT, GPUS_ONLY), has_gpu, sizeof *has_gpu);
}

static bool has_device(const struct device_set *set, enum device_scope scope)
{
    bool has_gpu = false;
    for (int i = 0; i < set->count; i++)
        has_gpu |= device_is_in_scope(set->devices[i], GPUS_ONLY);
    /* A driver that fails today must not hide the GPU from later runs. */
    bool had_gpu;
    if (set->has_answer && (!load_presence(&had_gpu) || (had_gpu != has_gpu && set->count > 0)))
        cache_store("gpu", machine_key(PRECISION_COUNT, GPUS_ONLY), &has_gpu, sizeof has_gpu);
    return scope == GPUS_ONLY ? has_gpu : set->count > 0;
}

struct device_model device_model_load(enum precision precision)
{
    struct device_model model = built_in;
    if (load_presence(&model.has_device) && !model.has_device)
        return without_device;
    cache_load("devices", machine_key(precision, GPUS_ONLY), &model, sizeof model);
    return model;
}

static uint64_t fingerprint(const struct device_set *set)
{
    uint64_t print = 1;
    for (int i = 0; i < set->count; i++) {
        const struct traits *const traits = device_traits(set->devices[i]);
        const struct profile *const profile = device_profile(set->devices[i]);
        print = hash_text(hash_text(print, traits->identity.name), traits->driver);
        print = hash_bytes(print, profile->kernels, sizeof profile->kernels);
        print = hash_bytes(print, &profile->transfer, sizeof profile->transfer);
    }
    return print;
}

/* Returns false if the device failed, which later runs must not take for a lasting fact. */
static bool make_ready(struct device *device, int topic, struct device_rates *rates)
{
    const enum precision precision = topic_precision(topic);
    if (!device_traits(device)->arithmetic[real_precision(precision)].is_ieee ||
        device_stands_by(device, precision))
        return true;
    if (!device_prepare_products(device, precision))
        return false;
    if (rates->flops_per_second == 0) {
        if (!device_prepare_blas(device, precision) || !calibrate_device(device, precision, rates))
            return false;
        log_line(LOG_DEBUG,
                 "device %d runs %cgemm at %.0f GFLOP/s and %.1f GB/s after %.0f us; "
                 "its memory at %.0f GB/s, and a step in %.1f us",
                 device_index(device), precision_letter(precision), rates->flops_per_second / 1e9,
                 rates->transfer_bytes_per_second / 1e9, rates->latency * 1e6,
                 rates->memory_bytes_per_second / 1e9, rates->step_seconds * 1e6);
    }
    return topic_subject(topic) == 0 ||
           lapack_routines[topic_subject(topic) - 1]->prepare(device, precision);
}

struct device_model device_model_complete(int topic, enum device_scope scope, bool measures_anew)
{
    const struct device_set *const set = device_set_open();
    if (!has_device(set, scope))
        return without_device;
    const uint64_t key = machine_key(topic_precision(topic), scope);
    const double start = device_set_start_seconds();
    struct device_model model;
    device_set_lock();
    if (!cache_load("devices", key, &model, sizeof model) || model.fingerprint != fingerprint(set))
        model = (struct device_model){.is_measured = true,
                                      .has_device = true,
                                      .fingerprint = fingerprint(set),
                                      .start_seconds = start > 0 ? start : built_in.start_seconds};
    const bool is_new = measures_anew || !model.is_built[topic_subject(topic)];
    const device_mask usable_before = model.usable;
    bool has_worked = true;
    for (int i = 0; i < set->count; i++) {
        if (measures_anew)
            model.rates[i].flops_per_second = 0;
        if (device_is_in_scope(set->devices[i], scope))
            has_worked &= make_ready(set->devices[i], topic, &model.rates[i]);
        model.usable &= ~(1U << i);
        model.usable |= (device_mask)(model.rates[i].flops_per_second > 0) << i;
    }
    device_set_unlock();
    model.is_built[0] = model.is_built[topic_subject(topic)] = true;
    if ((is_new || model.usable != usable_before) && has_worked)
        cache_store("devices", key, &model, sizeof model);
    return model;
}

double device_model_best_case(const struct device_model *model, const struct work *work)
{
    if (!model->usable)
        model = &built_in;
    return split_fastest(work, model->rates, model->usable, NULL).seconds;
}

bool device_model_lacks_gpu(void)
{
    static _Atomic enum { UNKNOWN, PRESENT, ABSENT } gpu;
    bool has_gpu;
    if (gpu == UNKNOWN) {
        if (device_set_if_open() || !load_presence(&has_gpu))
            has_gpu = has_device(device_set_open(), GPUS_ONLY);
        gpu = has_gpu ? PRESENT : ABSENT;
    }
    return gpu == ABSENT;
}
