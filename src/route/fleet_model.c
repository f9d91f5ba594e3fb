#include "route/fleet_model.h"

#include "base/arithmetic.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/node.h"
#include "opencl/programs.h"
#include "route/cache.h"
#include "route/fleet.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>

/* Besides the build: the self-checks, and allocating buffers and rings. */
#define FIRST_USE_SECONDS 0.06

struct entry {
    uint64_t key;
    bool is_loaded, is_confirmed;
    bool is_passing; /* the model says nothing that a later run should believe */
    struct fleet_model model;
};

static struct entry entries[PRECISION_COUNT][2];

static uint64_t hash_age(uint64_t so_far, const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0
               ? hash_bytes(so_far, &status.st_mtim, sizeof status.st_mtim)
               : so_far;
}

/* Whatever can change the devices or their speed, as far as it shows without OpenCL. */
static uint64_t machine_key(enum precision precision, bool also_cpus)
{
    static const char *const variables[] = {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                                            "OCL_ICD_VENDORS",      "OCL_ICD_FILENAMES",
                                            "OPENCL_LAYERS",        "POCL_DEVICES"};
    const struct settings *const settings = settings_get();
    const struct local_rank rank = node_local_rank();
    const int64_t numbers[] = {precision,  also_cpus,        node_cores(),     rank.index,
                               rank.count, settings->memory, settings->threads};
    struct utsname host;
    uname(&host);
    uint64_t key = hash_text(hash_text(hash_bytes(0, numbers, sizeof numbers), host.nodename),
                             settings->device);
    for (int i = 0; i < COUNT_OF(variables); i++)
        key = hash_text(key, secure_getenv(variables[i]));

    char *const tuned_profiles = file_in_user_folder(CONFIG_FOLDER, "");
    char *const cards = file_read("/proc/bus/pci/devices", MIB, NULL);
    key = hash_text(hash_text(key, cards), settings->tuning);
    key =
        hash_age(hash_age(hash_age(key, tuned_profiles), settings->tuning), "/etc/OpenCL/vendors");
    free(cards);
    free(tuned_profiles);
    return key;
}

static struct entry *entry_for(enum precision precision, bool also_cpus)
{
    static const struct cost_model best_known = {
        .latency = 50e-6, .bytes_per_second = 100e9, .flops_per_second = 50e12, .overlaps = true};
    struct entry *const entry = &entries[precision][also_cpus];
    if (entry->is_loaded)
        return entry;
    entry->key = machine_key(precision, also_cpus);
    struct fleet_model *const model = &entry->model;
    if (!cache_load("devices", entry->key, model, sizeof *model)) {
        model->opening_seconds = 0.5;
        model->building_seconds = 0.7;
        model->count = 1;
        model->is_usable[0] = true;
        model->devices[0] = best_known;
    }
    entry->is_loaded = true;
    return entry;
}

const struct fleet_model *fleet_model_for(enum precision precision, bool also_cpus)
{
    return &entry_for(precision, also_cpus)->model;
}

static uint64_t fingerprint(const struct fleet *fleet)
{
    uint64_t print = 0;
    for (int i = 0; i < fleet->count; i++) {
        const struct device *const device = fleet->devices[i];
        print = hash_text(hash_text(print, device->listed->traits.identity.name),
                          device->listed->traits.driver);
        print = hash_bytes(print, device->profile.kernels, sizeof device->profile.kernels);
        print = hash_bytes(print, &device->profile.transfer, sizeof device->profile.transfer);
    }
    return print;
}

/* Returns whether the result says something lasting: a failure or an empty fleet may be passing. */
static bool measure(struct fleet_model *model, enum precision precision, bool also_cpus)
{
    const struct fleet *const fleet = fleet_open();
    *model = (struct fleet_model){.is_known = true,
                                  .fingerprint = fingerprint(fleet),
                                  .opening_seconds = fleet->opening_seconds,
                                  .building_seconds = FIRST_USE_SECONDS,
                                  .count = fleet->count};
    bool is_lasting = fleet->count > 0;
    for (int i = 0; i < fleet->count; i++) {
        const struct subject subject = {.device = fleet->devices[i], .precision = precision};
        const struct listed_device *const listed = subject.device->listed;
        if (listed->traits.is_cpu && !also_cpus) {
            is_lasting = false;
        } else if (listed->traits.arithmetic[real_precision(precision)].is_ieee) {
            const struct cost_model *const cost = &model->devices[i];
            model->is_usable[i] =
                !subject.device->lacks[precision] && calibrate_device(&subject, &model->devices[i]);
            model->building_seconds += programs_time_rebuild(subject.device, precision);
            is_lasting &= model->is_usable[i];
            log_line(LOG_DEBUG, "device %d runs %cgemm at %.0f GFLOP/s and %.1f GB/s after %.0f us",
                     listed->index, precision_letter(precision), cost->flops_per_second / 1e9,
                     cost->bytes_per_second / 1e9, cost->latency * 1e6);
        }
    }
    return is_lasting;
}

/* Without the places of devices that are not there, which every program would have to read. */
static void store(const struct entry *entry)
{
    cache_store("devices", entry->key, &entry->model,
                offsetof(struct fleet_model, devices) +
                    (size_t)entry->model.count * sizeof(struct cost_model));
}

const struct fleet_model *fleet_model_confirm(enum precision precision, bool also_cpus, bool keep)
{
    struct entry *const entry = entry_for(precision, also_cpus);
    struct fleet_model *const model = &entry->model;
    if (entry->is_confirmed)
        return model;
    fleet_warm_up(precision, also_cpus);
    fleet_lock();
    if (!model->is_known || model->fingerprint != fingerprint(fleet_open())) {
        entry->is_passing = !measure(model, precision, also_cpus);
        if (keep && !entry->is_passing)
            store(entry);
    }
    fleet_unlock();
    entry->is_confirmed = true;
    return model;
}

void fleet_model_refine(enum precision precision)
{
    struct entry *const entry = entry_for(precision, false);
    bool keep = !entry->is_passing;
    struct fleet_model *const model = &entry->model;
    const struct fleet *const fleet = fleet_open();
    fleet_lock();
    for (int i = 0; i < fleet->count; i++)
        if (model->is_usable[i])
            keep &= calibrate_refine(
                &(struct subject){.device = fleet->devices[i], .precision = precision},
                &model->devices[i]);
    fleet_unlock();
    model->is_refined = true;
    log_line(LOG_DEBUG, "refined the devices' model for %cgemm", precision_letter(precision));
    if (keep)
        store(entry);
}

int fleet_model_devices(const struct fleet_model *model, const bool takes[MOST_DEVICES],
                        const struct cost_model *devices[MOST_DEVICES])
{
    int count = 0;
    for (int i = 0; i < MOST_DEVICES; i++) {
        devices[i] = takes[i] && model->is_usable[i] ? &model->devices[i] : NULL;
        count += devices[i] != NULL;
    }
    return count;
}
