#include "tool/tune/factoring.h"

#include "lapack/lu.h"
#include "lapack/routines.h"
#include "model/cost.h"
#include "model/routine.h"
#include "tool/tune/climb.h"
#include "tool/workload.h"

#define MARGIN 0.97

/* `meeting` is left alone: it is on by default wherever it is safe and gains. */
static const struct move block_moves[] = {{"block", NULL}, {0}};
static const struct move kernel_moves[] = {{"group", NULL}, {"panel", NULL}, {0}};

struct shape_list factoring_shapes(const struct session *session, enum precision precision)
{
    const enum routine getrf = routine_of_lapack(&lapack_getrf);
    const int64_t edge = session->top_edges[precision];
    return (struct shape_list){
        2, {{getrf, precision, edge / 3 + 5, edge / 3 + 5, 0}, {getrf, precision, edge, edge, 0}}};
}

double factoring_flops(const struct shape *shape)
{
    const struct shape cube = cube_shape(GEMM, shape->precision, shape->n);
    return is_lapack(shape->routine) ? shape_flops(&cube) / 3 : shape_flops(shape);
}

static bool suits_all_routines(const struct contest *contest, const struct setup *setup)
{
    const struct trial check = {.measure = MEASURE_LAPACK_CHECK,
                                .precision = contest->precision,
                                .setup_count = 1,
                                .setups = {*setup}};
    return session_try(contest->session, &check).ending == ENDED_WELL;
}

void tune_factoring(struct session *session, enum precision precision, enum shape_class shape_class)
{
    const struct contest contest = {session, precision, MEASURE_CALL,
                                    factoring_shapes(session, precision), MARGIN};
    struct setup start = setup_of(&session->best, precision, shape_class);
    start.lapack = lapack_choice_for(&session->worker.traits, start.lapack);
    struct climb climb;
    climb_begin(&climb, &contest, &start);
    climb_by(&climb, block_moves);
    if (climb.holder_time < 1)
        session->best.lapack = climb.holder.lapack;

    const double time_with_old_kernels = climb.holder_time;
    climb_by(&climb, kernel_moves);
    if (climb.holder_time < time_with_old_kernels && suits_all_routines(&contest, &climb.holder))
        session->best.lapack = climb.holder.lapack;
}

double factoring_time(struct device *device, const struct shape *shape)
{
    if (!lu_prepare(device, shape->precision))
        return 0;
    const struct shape cube = cube_shape(GEMM, shape->precision, shape->n);
    const struct call matrices = workload_call(&cube);
    const nanoseconds start = clock_now();
    struct job job = job_begin(device);
    const struct device_matrix a = device_allocate(device, shape->precision, shape->n, shape->n);
    job_upload(&job, a, view_as_stored(matrices.factor[RIGHT]));
    lu_factor(&job, a, device_allocate_integers(device, shape->n));
    job_download_finite(&job, matrices.out, a);
    return job_end(&job) == OUTCOME_DONE ? seconds_since(start) : 0;
}

bool factoring_kernels_work(struct device *device, enum precision precision)
{
    for (int i = 0; i < LAPACK_ROUTINE_COUNT; i++)
        if (!lapack_routines[i]->prepare(device, precision))
            return false;
    return true;
}
