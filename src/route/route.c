#include "route/route.h"

#include "base/rounding.h"
#include "base/settings.h"
#include "base/undisturbed.h"
#include "cpu/execute.h"
#include "lapack/routine.h"
#include "route/router.h"
#include "route/summary.h"

#include <fenv.h>

static struct router router = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local struct {
    /* Our own use of the CPU library may come back through the entry points. */
    bool is_inside;
    /* Netlib's CBLAS hands each call on to its Fortran name, where we meet it again. This only
       marks that call, and is harmless if a longjmp leaves it behind. */
    const void *forwarded_output;
    unsigned events; /* this thread's part of the router's count */
} this_thread;

static void after_fork_in_child(void)
{
    router_forget_server(&router);
}

__attribute__((destructor)) static void at_exit(void)
{
    if (!router.has_put_off)
        return;
    const struct thread_state state = thread_state_save();
    router_warm_up_for_next_run(&router);
    thread_state_restore(&state);
}

static void set_up(void)
{
    pthread_atfork(NULL, NULL, after_fork_in_child);
    summary_start();
    mode_get();
}

static void set_up_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool is_set_up;
    if (is_set_up)
        return;
    const struct thread_state state = thread_state_save();
    pthread_once(&once, set_up);
    is_set_up = true;
    thread_state_restore(&state);
}

/* Notes that a large call starts or ends, and returns how often that has happened in other threads.
 */
static unsigned count_event(void)
{
    return ++router.events - ++this_thread.events;
}

static struct decision decide(const struct request *request)
{
    const shuntblas_mode mode = mode_get();
    if (mode == SHUNTBLAS_MODE_CPU)
        return (struct decision){.reason = REASON_MODE};
    /* Interval arithmetic relies on directed rounding, which kernels cannot follow. */
    if (!rounding_is_to_nearest())
        return (struct decision){.reason = REASON_ROUNDING};
    if (!request->library || request->library->width == WIDTH_UNKNOWN ||
        (request->blas && !cpu_can_finish(request->library, request->blas)))
        return (struct decision){.reason = REASON_LIBRARY};
    if (mode == SHUNTBLAS_MODE_GPU)
        return decide_forced(&router, request, REASON_FORCED);
    return settings_get()->threshold == NO_THRESHOLD
               ? decide_automatically(&router, request)
               : decide_forced(&router, request, REASON_THRESHOLD);
}

/* For `shuntblas run --report`, which wants the best case of a call that stays on the CPU. */
static void estimate_best_case(const struct work *work, struct call_report *report)
{
    pthread_mutex_lock(&router.lock);
    const struct device_model *const model = router_model(&router, work->shape.precision);
    report->device_estimate = to_nanoseconds(device_model_best_case(model, work));
    report->has_built_in_rates = !model->is_measured || !model->usable;
    pthread_mutex_unlock(&router.lock);
}

/* Returns whether the call was taken. */
static bool route_large(struct request *request, struct routed_call *routed)
{
    const struct thread_state state = thread_state_save();
    this_thread.is_inside = true;
    if (request->blas)
        request->work = work_of_blas(request->blas);
    struct decision decision = decide(request);
    routed->foreign_events = count_event();
    const bool is_taken =
        reason_is_for_device(decision.reason) && offload(&router, request, &decision);
    struct call_report *const report = &routed->report;
    report->reason = decision.reason;
    report->cpu_helped = decision.split.cpu_helps;
    report->cpu_estimate = to_nanoseconds(decision.cpu_estimate);
    if (summary_has_totals_file() && reason_leaves_room(report->reason))
        estimate_best_case(&request->work, report);
    if (!is_taken && decision.cpu && cpu_model_is_learning(decision.cpu)) {
        routed->learner = decision.cpu;
        routed->work = request->work;
    }
    if (is_taken)
        record_call(report);
    routed->is_open = !is_taken;
    this_thread.is_inside = false;
    thread_state_restore(&state);
    routed->forwarded_at = routed->learner ? clock_now() : 0;
    return is_taken;
}

/* `if_invalid` is the reason for a request that is NULL. A small call takes no lock and makes no
   system call here. */
static bool route(struct request *request, const struct shape *shape, enum reason if_invalid,
                  struct routed_call *routed)
{
    set_up_once();
    routed->report = record_begin(shape);
    const shuntblas_mode mode = mode_get();
    if (request && (mode == SHUNTBLAS_MODE_GPU || !mode_finds_small(shape)))
        return route_large(request, routed);
    routed->report.reason = !request                     ? if_invalid
                            : mode == SHUNTBLAS_MODE_CPU ? REASON_MODE
                                                         : REASON_SMALL;
    /* The error handler that an invalid call reaches may never return. */
    if (routed->report.reason == REASON_INVALID)
        record_call(&routed->report);
    routed->is_open = true;
    return false;
}

bool route_blas(const struct arguments *arguments, struct cpu_library *library, bool is_cblas,
                struct routed_call *routed)
{
    const bool is_handed_on =
        !is_cblas && this_thread.forwarded_output && this_thread.forwarded_output == arguments->c;
    this_thread.forwarded_output = NULL;
    routed->is_open = false;
    routed->learner = NULL;
    if (this_thread.is_inside || is_handed_on)
        return false;
    struct call call;
    struct request request = {.blas = &call, .library = library};
    const struct shape shape = arguments_shape(arguments);
    const bool is_taken = route(arguments_to_call(arguments, &call) ? &request : NULL, &shape,
                                REASON_INVALID, routed);
    this_thread.forwarded_output = is_cblas && !is_taken ? arguments->c : NULL;
    return is_taken;
}

bool route_lapack(const struct lapack_call *call, struct routed_call *routed)
{
    routed->is_open = false;
    routed->learner = NULL;
    if (this_thread.is_inside)
        return false;
    struct request request = {.lapack = call, .library = call->library};
    if (!call->library || call->library->width == WIDTH_UNKNOWN) {
        const struct shape shape = {routine_of_lapack(call->routine), call->precision, 0, 0, 0};
        return route(NULL, &shape, REASON_LIBRARY, routed);
    }
    fenv_t floating_point;
    feholdexcept(&floating_point);
    const bool is_valid = work_of_lapack(call, &request.work);
    fesetenv(&floating_point);
    return route(is_valid ? &request : NULL, &request.work.shape, REASON_INVALID, routed);
}

void route_forwarded(const struct routed_call *routed)
{
    this_thread.forwarded_output = NULL;
    if (routed->learner && count_event() == routed->foreign_events) {
        const struct thread_state state = thread_state_save();
        cpu_model_learn(routed->learner, &routed->work, seconds_since(routed->forwarded_at));
        thread_state_restore(&state);
    }
    if (routed->is_open && routed->report.reason != REASON_INVALID)
        record_call(&routed->report);
}

void route_prepare(struct cpu_library *library, enum routine routine, enum precision precision)
{
    set_up_once();
    /* The devices come first, since a CPU library's threads spin for a while after a call. */
    router_make_ready(&router, topic_of(routine, precision), GPUS_ONLY, true);
    struct cpu_model *const cpu = cpu_model_for(&router.cpu_models, library, precision);
    if (cpu)
        cpu_model_measure(cpu, library);
}
