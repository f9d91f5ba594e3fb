#include "tool/tune/measure.h"

#include "base/statistics.h"
#include "device/programs.h"
#include "model/routine.h"
#include "stream/stream.h"
#include "stream/timing.h"
#include "tool/tune/capacity.h"
#include "tool/tune/factoring.h"
#include "tool/workload.h"

#include <string.h>

enum { MOST_TURNS = 200, LEAST_CALLS = 3, LEAST_STEP_TURNS = 2, STEP_REPEATS = 3 };

/* Calls this many times longer than the effort are not repeated. */
enum { OVERTIME = 10 };

/* Every class gets the setup's kernel, so that any shape can test it. */
static bool take_setup(struct device *device, const struct trial *trial, enum role role,
                       enum precision precision)
{
    const struct setup *const setup = &trial->setups[role];
    struct profile profile = *device_profile(device);
    profile.transfer = setup->transfer;
    profile.lapack = setup->lapack;
    profile.rates.gflops[trial->precision] = setup->gflops;
    for (enum shape_class shape_class = 0; shape_class < CLASS_COUNT; shape_class++)
        profile.kernels[trial->precision][shape_class] = setup->kernel;
    device_use_profile(device, &profile);

    const struct product_kernels *const chosen = programs_choose(device, precision, CLASS_LARGE);
    const bool may_fall_back = role == HOLDER && trial->measure != MEASURE_NOTHING;
    return chosen && (may_fall_back || memcmp(&chosen->choice.code, &setup->kernel.code,
                                              sizeof setup->kernel.code) == 0);
}

/* 0 on failure. */
static double time_once(struct device *device, enum measure measure, const struct call *call)
{
    static const enum step_kind steps[] = {[MEASURE_MULTIPLY] = STEP_MULTIPLY,
                                           [MEASURE_PACK] = STEP_PACK,
                                           [MEASURE_UPLOAD] = STEP_UPLOAD,
                                           [MEASURE_DOWNLOAD] = STEP_DOWNLOAD};
    if (measure != MEASURE_CALL)
        return time_steps(device, call, steps[measure], STEP_REPEATS);
    const nanoseconds start = clock_now();
    return stream_run_alone(call, device) == OUTCOME_DONE ? seconds_since(start) : 0;
}

static enum ending take_turn(struct device *device, const struct trial *trial, enum role role,
                             const struct shape *shape, bool is_checked, double *seconds)
{
    const struct transfer_choice before = device_profile(device)->transfer;
    if (!take_setup(device, trial, role, trial->precision))
        return ENDED_UNUSABLE;
    if (is_lapack(shape->routine)) {
        *seconds = factoring_time(device, shape);
        return *seconds > 0 ? ENDED_WELL : ENDED_UNUSABLE;
    }
    const struct call workload = workload_call(shape), *const call = &workload;
    /* Other transfer choices need a new channel, whose memory is untouched. */
    if (memcmp(&device_profile(device)->transfer, &before, sizeof before) != 0)
        time_once(device, MEASURE_CALL, call);
    const struct spot_check check = is_checked ? spot_check_begin(call) : (struct spot_check){0};
    *seconds = time_once(device, trial->measure, call);
    if (*seconds == 0)
        return ENDED_IN_FAULT;
    return !is_checked || spot_check_passes(&check) ? ENDED_WELL : ENDED_WRONG;
}

static bool wants_more(const struct trial *trial, int timed_turns, nanoseconds spent)
{
    const int least = trial->measure == MEASURE_CALL ? LEAST_CALLS : LEAST_STEP_TURNS;
    return timed_turns < 1 || spent < trial->effort * (timed_turns < least ? OVERTIME : 1);
}

/* The setups take turns, so that a drifting clock or another load touches both alike. */
static enum ending time_shape(struct device *device, const struct trial *trial, int index,
                              struct result *result)
{
    /* time_steps warms up by itself. */
    const int warm_ups = trial->measure == MEASURE_CALL;
    /* Downloading alone overwrites the result with whatever the device's buffers last held. */
    const bool keeps_result = trial->measure != MEASURE_DOWNLOAD;
    double seconds[ROLE_COUNT][MOST_TURNS];
    nanoseconds start = clock_now();
    int turns = 0;
    for (; turns < MOST_TURNS && wants_more(trial, turns - warm_ups, clock_now() - start);
         turns++) {
        if (turns == warm_ups)
            start = clock_now();
        for (enum role role = 0; role < trial->setup_count; role++) {
            const enum ending ending = take_turn(device, trial, role, &trial->list.shapes[index],
                                                 turns == 0 && keeps_result, &seconds[role][turns]);
            if (ending != ENDED_WELL)
                return ending;
        }
    }
    for (enum role role = 0; role < trial->setup_count; role++)
        result->seconds[role][index] = median(seconds[role] + warm_ups, turns - warm_ups);
    return ENDED_WELL;
}

struct result measure_trial(struct device *device, const struct trial *trial)
{
    struct result result = {.ending = ENDED_WELL};
    if (trial->measure == MEASURE_CAPACITY &&
        !capacity_measure(device, trial->precision, &result.capacity))
        result.ending = ENDED_IN_FAULT;
    const enum precision paired = trial->precision == SINGLE ? SINGLE_COMPLEX : DOUBLE_COMPLEX;
    if (trial->measure == MEASURE_NOTHING &&
        !(take_setup(device, trial, HOLDER, trial->precision) &&
          take_setup(device, trial, HOLDER, paired)))
        result.ending = ENDED_UNUSABLE;
    /* Complex kernels need the most registers and local memory. */
    if (trial->measure == MEASURE_LAPACK_CHECK &&
        !(take_setup(device, trial, HOLDER, paired) && factoring_kernels_work(device, paired)))
        result.ending = ENDED_UNUSABLE;

    while (result.ending == ENDED_WELL && result.shape_count < trial->list.count) {
        const int index = result.shape_count++;
        result.ending = time_shape(device, trial, index, &result);
        if (result.seconds[CHALLENGER][index] > trial->hopeless * result.seconds[HOLDER][index])
            break;
    }
    return result;
}
