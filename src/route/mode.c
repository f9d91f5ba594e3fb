#include "route/mode.h"

#include "base/arithmetic.h"
#include "base/settings.h"
#include "route/summary.h"

#include <pthread.h>
#include <stdbool.h>

/* A cube of 128: a tuned BLAS is done before a device could answer. */
#define SMALL_BELOW shape_weight(&(struct shape){GEMM, DOUBLE, 128, 128, 128})

_Atomic uint64_t mode_shortcut_below;

static _Atomic shuntblas_mode mode_in_force;
static atomic_bool counts_every_call;

static uint64_t small_below(void)
{
    const int64_t edge = settings_get()->threshold;
    return edge == NO_THRESHOLD ? SMALL_BELOW : (uint64_t)(edge * edge * edge);
}

bool mode_finds_small(const struct shape *shape)
{
    /* A LAPACK call counts as the product that route_skips_lapack takes it for. */
    const struct shape product = {GEMM, shape->precision, shape->m, shape->n,
                                  larger(smaller(shape->m, shape->n), shape->k)};
    if (is_lapack(shape->routine))
        shape = &product;
    if (settings_get()->threshold != NO_THRESHOLD)
        return shape_multiply_adds(shape) < small_below();
    return shape_weight(shape) < SMALL_BELOW;
}

static uint64_t shortcut(void)
{
    if (counts_every_call || mode_in_force == SHUNTBLAS_MODE_GPU)
        return 0;
    return mode_in_force == SHUNTBLAS_MODE_CPU ? UINT64_MAX : small_below();
}

/* Of threads that race here, the last to store sees every change. */
static void update_shortcut(void)
{
    uint64_t stored;
    do
        mode_shortcut_below = stored = shortcut();
    while (stored != shortcut());
}

static void take_settings(void)
{
    mode_in_force = settings_get()->mode;
    counts_every_call = summary_is_wanted();
    update_shortcut();
}

shuntblas_mode mode_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_settings);
    return mode_in_force;
}

void mode_set(shuntblas_mode mode)
{
    mode_get();
    mode_in_force = mode;
    update_shortcut();
}

void mode_count_every_call(void)
{
    mode_get();
    counts_every_call = true;
    update_shortcut();
}
