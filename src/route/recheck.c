#include "route/recheck.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/statistics.h"
#include "route/cache.h"
#include "route/cost.h"
#include "route/fleet.h"

#include <math.h>

enum {
    CLOSE_WITHIN = 3, /* times as long as the other side */
    RUNS = 5,         /* on each side */
    /* So a check at most doubles what the program has spent on such calls. */
    CALLS_BEFORE_CHECK = 2 * RUNS,
    SIZES_PER_DOUBLING = 4,
    REMEMBERED_KINDS = 4096
};

#define FILLED_BYTES_PER_SECOND 2e9

/* Measured time over the model's. */
struct correction {
    float cpu, device;
};

/* Calls of about the same sizes, with the same flags. A kind that is pushed out starts over. */
static struct kind {
    uint64_t key;
    int calls;
    bool is_checked;
    struct correction correction;
} kinds[REMEMBERED_KINDS];

static int64_t rounded_size(int64_t size)
{
    return llround(SIZES_PER_DOUBLING * log2((double)size));
}

static struct kind *kind_of(const struct race *race)
{
    const struct call *const call = race->call;
    const struct shape shape = call_shape(call);
    const int64_t features[] = {shape.routine,
                                rounded_size(shape.m),
                                rounded_size(shape.n),
                                rounded_size(shape.k),
                                call->factor[LEFT].transposed,
                                call->factor[RIGHT].transposed,
                                call_structured_side(call),
                                scalar_is(call->beta, 0)};
    const uint64_t key = hash_bytes(race->models, features, sizeof features);
    struct kind *const kind = &kinds[key % REMEMBERED_KINDS];
    if (kind->key != key)
        *kind = (struct kind){.key = key, .correction = {1, 1}};
    return kind;
}

/* Not the best time, since a threaded BLAS often does worse. */
static double typical_seconds(const struct subject *subject, const struct call *call)
{
    double seconds[RUNS];
    for (int run = 0; run < RUNS; run++)
        if ((seconds[run] = probe_call(subject, call, 1)) == 0)
            return 0;
    return median(seconds, RUNS);
}

static bool measure(const struct race *race, struct correction *correction)
{
    struct scratch scratch;
    if (!scratch_open_like(&scratch, race->call))
        return false;
    const struct call call = scratch_imitation(&scratch, race->call);
    /* The device first: after a call, the CPU BLAS's threads spin for a while. */
    fleet_lock();
    const double on_device = typical_seconds(&race->device, &call);
    fleet_unlock();
    const double on_cpu = typical_seconds(&race->cpu, &call);
    scratch_close(&scratch);

    const struct shape shape = call_shape(&call);
    log_line(LOG_DEBUG, "%c%s of %dx%dx%d takes %.0f us on the CPU and %.0f us on the device",
             precision_letter(shape.precision), routine_names[shape.routine], (int)shape.m,
             (int)shape.n, (int)shape.k, on_cpu * 1e6, on_device * 1e6);
    *correction = (struct correction){(float)(on_cpu / race->cpu_seconds),
                                      (float)(on_device / race->device_seconds)};
    return on_cpu > 0 && on_device > 0;
}

/* Every run must switch sides at the same call. So a cached result is used no sooner, and is booked
   at the same cost, as a new one; and one that cannot be cached is not used. */
static void check(const struct race *race, struct kind *kind, struct ledger *ledger)
{
    static bool is_cache_stuck;
    const struct shape shape = call_shape(race->call);
    const double bytes = shape_bytes(&shape);
    if (bytes > (double)scratch_limit() ||
        !ledger_spend(ledger, RUNS * (race->cpu_seconds + race->device_seconds) +
                                  bytes / FILLED_BYTES_PER_SECOND))
        return;
    kind->is_checked = true;
    struct correction correction;
    if (cache_load("race", kind->key, &kind->correction, sizeof correction) || is_cache_stuck ||
        !measure(race, &correction))
        return;
    is_cache_stuck = !cache_store("race", kind->key, &correction, sizeof correction);
    if (!is_cache_stuck)
        kind->correction = correction;
}

void recheck(struct race *race, struct ledger *ledger, bool is_alone)
{
    if (fmax(race->cpu_seconds, race->device_seconds) >
        CLOSE_WITHIN * fmin(race->cpu_seconds, race->device_seconds))
        return;
    struct kind *const kind = kind_of(race);
    if (kind->calls < CALLS_BEFORE_CHECK)
        kind->calls++;
    else if (!kind->is_checked && is_alone)
        check(race, kind, ledger);
    race->cpu_seconds *= kind->correction.cpu;
    race->device_seconds *= kind->correction.device;
}
