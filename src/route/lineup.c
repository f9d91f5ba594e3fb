#include "route/lineup.h"

#include "stream/shares.h"

#include <math.h>
#include <stddef.h>

/* Another member also costs what the models leave out, so it must promise this much. */
#define WORTHWHILE 0.85

/* The CPU has time to spare only while a device computes far longer than it copies, and sharing
   needs a call long enough to outlast the waking of threads. */
#define MOST_COPYING_WHILE_SHARING 0.35
#define LEAST_SECONDS_TO_SHARE 5e-3

enum { CPU_MEMBER = MOST_DEVICES, MEMBER_COUNT };

/* Members are the entries of `models` that are not NULL. */
static struct lineup share_among(const struct call *call, const struct cost_model *const *models)
{
    const struct shape shape = call_shape(call);
    double speeds[MEMBER_COUNT];
    double total = 0;
    for (int i = 0; i < MEMBER_COUNT; i++)
        total += speeds[i] = models[i] ? 1 / cost_seconds(models[i], &shape) : 0;

    struct lineup lineup = {.cpu_helps = models[CPU_MEMBER],
                            .seconds = total > 0 ? 1 / total : INFINITY};
    for (int i = 0; i < MEMBER_COUNT; i++) {
        if (!models[i])
            continue;
        const double share = speeds[i] / total;
        if (i != CPU_MEMBER)
            lineup.shares[i] = share;
        /* Latency and the factor that everyone needs do not shrink with the share. */
        struct shape part = shape;
        int64_t *const cut = share_side(call) == LEFT ? &part.m : &part.n;
        *cut = (int64_t)ceil((double)*cut * share);
        if (share < 1)
            lineup.seconds = fmax(lineup.seconds, cost_seconds(models[i], &part));
    }
    return lineup;
}

struct lineup lineup_of_all(const struct call *call, const struct cost_model *const *devices)
{
    const struct cost_model *members[MEMBER_COUNT] = {0};
    for (int i = 0; i < MOST_DEVICES; i++)
        members[i] = devices[i];
    return share_among(call, members);
}

/* The fastest device that is not yet a member, or -1. */
static int next_fastest(const struct shape *shape, const struct cost_model *const *devices,
                        const struct cost_model *const *members)
{
    int fastest = -1;
    for (int i = 0; i < MOST_DEVICES; i++)
        if (devices[i] && !members[i] &&
            (fastest < 0 ||
             cost_seconds(devices[i], shape) < cost_seconds(devices[fastest], shape)))
            fastest = i;
    return fastest;
}

struct lineup lineup_fastest(const struct call *call, const struct cost_model *const *devices,
                             const struct cost_model *cpu)
{
    const struct shape shape = call_shape(call);
    const struct cost_model *members[MEMBER_COUNT] = {0};
    struct lineup best = {.seconds = INFINITY};
    for (int next; (next = next_fastest(&shape, devices, members)) >= 0;) {
        members[next] = devices[next];
        const struct lineup larger_team = share_among(call, members);
        if (larger_team.seconds < WORTHWHILE * best.seconds)
            best = larger_team;
    }

    double copying = 0;
    for (int i = 0; i < MOST_DEVICES; i++) {
        members[i] = best.shares[i] > 0 ? devices[i] : NULL;
        copying +=
            members[i] ? best.shares[i] * shape_bytes(&shape) / members[i]->bytes_per_second : 0;
    }
    if (isinf(best.seconds) || copying > MOST_COPYING_WHILE_SHARING * best.seconds)
        return best;
    members[CPU_MEMBER] = cpu;
    const struct lineup shared = share_among(call, members);
    const bool pays = shared.seconds > LEAST_SECONDS_TO_SHARE &&
                      shared.seconds < WORTHWHILE * fmin(best.seconds, cost_seconds(cpu, &shape));
    return pays ? shared : best;
}
