#include "model/split.h"

#include <math.h>
#include <stddef.h>

/* Staying on the CPU for a close call costs little, so a device must promise this speed-up. */
#define LEAST_SPEED_UP 1.3

/* Each further worker also costs what the model leaves out, so it must cut the time to this. */
#define WORTHWHILE 0.85

/* The CPU has time to spare only while a device computes far longer than it copies, and sharing
   needs a call long enough to outlast the waking of threads. */
#define MOST_COPYING_WHILE_SHARING 0.35
#define LEAST_SECONDS_TO_SHARE 5e-3

static struct split share_among(const struct work *work, const struct device_rates *rates,
                                device_mask devices, const struct cpu_rates *cpu)
{
    struct split split = {.cpu_helps = cpu};
    const double cpu_speed = cpu ? 1 / cost_on_cpu(work, cpu) : 0;
    double speed = cpu_speed;
    for (int i = 0; devices >> i; i++)
        speed += split.shares[i] = devices >> i & 1 ? 1 / cost_on_device(work, &rates[i]) : 0;
    split.seconds = 1 / speed;

    /* Latency and the factor that everyone needs do not shrink with the share. */
    for (int i = 0; devices >> i; i++) {
        split.shares[i] /= speed;
        if (split.shares[i] > 0 && split.shares[i] < 1) {
            const struct work part = work_part(work, split.shares[i]);
            split.seconds = fmax(split.seconds, cost_on_device(&part, &rates[i]));
        }
    }
    if (cpu) {
        const struct work part = work_part(work, cpu_speed / speed);
        split.seconds = fmax(split.seconds, cost_on_cpu(&part, cpu));
    }
    return split;
}

static device_mask fastest_of(const struct work *work, const struct device_rates *rates,
                              device_mask devices)
{
    int fastest = __builtin_ctz(devices);
    for (int i = fastest + 1; devices >> i; i++)
        if (devices >> i & 1 &&
            cost_on_device(work, &rates[i]) < cost_on_device(work, &rates[fastest]))
            fastest = i;
    return 1U << fastest;
}

struct split split_among_all(const struct work *work, const struct device_rates *rates,
                             device_mask devices)
{
    const bool is_whole = is_lapack(work->shape.routine);
    return share_among(work, rates, is_whole ? fastest_of(work, rates, devices) : devices, NULL);
}

struct split split_fastest(const struct work *work, const struct device_rates *rates,
                           device_mask devices, const struct cpu_rates *cpu)
{
    device_mask chosen = fastest_of(work, rates, devices);
    struct split best = share_among(work, rates, chosen, NULL);
    if (is_lapack(work->shape.routine))
        return best;
    for (device_mask tried = chosen; tried != devices;) {
        tried |= fastest_of(work, rates, devices & ~tried);
        const struct split wider = share_among(work, rates, tried, NULL);
        if (wider.seconds < WORTHWHILE * best.seconds) {
            best = wider;
            chosen = tried;
        }
    }

    double copying = 0;
    for (int i = 0; chosen >> i; i++)
        if (chosen >> i & 1)
            copying += best.shares[i] * work->transfer_bytes / rates[i].transfer_bytes_per_second;
    if (!cpu || copying > MOST_COPYING_WHILE_SHARING * best.seconds)
        return best;
    const struct split shared = share_among(work, rates, chosen, cpu);
    const bool pays =
        shared.seconds > LEAST_SECONDS_TO_SHARE && shared.seconds < WORTHWHILE * best.seconds;
    return pays ? shared : best;
}

bool split_wins(const struct split *split, double cpu_seconds)
{
    return LEAST_SPEED_UP * split->seconds < cpu_seconds;
}
