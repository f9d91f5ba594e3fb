#include "route/route.h"

#include "base/settings.h"
#include "base/undisturbed.h"
#include "cpu/execute.h"
#include "opencl/exit_guard.h"
#include "route/automatic.h"
#include "route/fleet.h"
#include "route/forced.h"
#include "route/mode.h"

static pthread_mutex_t deciding = PTHREAD_MUTEX_INITIALIZER;

static struct {
    atomic_int cpu_calls, device_calls;
    _Atomic nanoseconds device_time;
} under_way;

/* Our own use of the CPU BLAS, or a signal handler's, may come back through the entry points. */
static _Thread_local bool is_inside;

/* Netlib's CBLAS hands each call on to its Fortran name, where we meet it again. This only marks
   that call, and is harmless if a longjmp leaves it behind. */
static _Thread_local const void *forwarded_output;

static void after_fork_in_child(void)
{
    pthread_mutex_init(&deciding, NULL);
    under_way.cpu_calls = under_way.device_calls = 0;
    under_way.device_time = 0;
    fleet_forget();
    record_forget();
    exit_guard_forget();
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

static struct decision decide(const struct call *call, struct cpu_library *library)
{
    const shuntblas_mode mode = mode_get();
    const struct shape shape = call_shape(call);
    if (mode == SHUNTBLAS_MODE_CPU)
        return (struct decision){.reason = REASON_MODE};
    if (mode == SHUNTBLAS_MODE_AUTO && mode_finds_small(&shape))
        return (struct decision){.reason = REASON_SMALL};
    /* Interval arithmetic relies on directed rounding, which kernels cannot follow. */
    if (fegetround() != FE_TONEAREST)
        return (struct decision){.reason = REASON_ROUNDING};
    if (!library || library->width == WIDTH_UNKNOWN || !cpu_can_finish(library, call))
        return (struct decision){.reason = REASON_LIBRARY};
    if (exit_guard_exiting()) {
        exit_guard_stand_aside();
        return (struct decision){.reason = REASON_NO_DEVICE};
    }

    exit_guard_watch_thread();
    pthread_mutex_lock(&deciding);
    const struct load load = {under_way.cpu_calls, under_way.device_calls,
                              (double)under_way.device_time / (double)SECOND};
    const struct decision decision = mode == SHUNTBLAS_MODE_GPU ? decide_forced(call, REASON_FORCED)
                                     : settings_get()->threshold != NO_THRESHOLD
                                         ? decide_forced(call, REASON_THRESHOLD)
                                         : decide_automatically(call, library, &load);
    if (reason_is_for_device(decision.reason)) {
        under_way.device_calls++;
        under_way.device_time += to_nanoseconds(decision.lineup.seconds);
    }
    pthread_mutex_unlock(&deciding);
    return decision;
}

static enum reason offload(const struct call *call, struct cpu_library *library,
                           const struct decision *decision)
{
    const enum outcome outcome = fleet_run(call, &decision->lineup, library);
    under_way.device_time -= to_nanoseconds(decision->lineup.seconds);
    under_way.device_calls--;
    return outcome == OUTCOME_DONE       ? decision->reason
           : outcome == OUTCOME_DECLINED ? REASON_OPERANDS
                                         : REASON_DEVICE_FAILED;
}

bool route_blas(const struct arguments *arguments, struct cpu_library *library, bool is_cblas,
                struct routed_call *routed)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const bool is_handed_on = !is_cblas && forwarded_output && forwarded_output == arguments->c;
    forwarded_output = NULL;
    routed->is_open = false;
    if (is_inside || is_handed_on)
        return false;
    const struct thread_state state = thread_state_save();
    is_inside = true;
    pthread_once(&once, watch_forks);

    struct call call;
    const struct decision decision = arguments_to_call(arguments, &call)
                                         ? decide(&call, library)
                                         : (struct decision){.reason = REASON_INVALID};
    routed->report =
        (struct call_report){arguments_shape(arguments), decision.reason, decision.lineup.cpu_helps,
                             clock_now(), to_nanoseconds(decision.cpu_estimate)};
    const bool is_taken = reason_is_for_device(decision.reason);
    if (is_taken)
        routed->report.reason = offload(&call, library, &decision);
    /* The error handler that an invalid call reaches may never return. */
    if (is_taken || decision.reason == REASON_INVALID) {
        record_call(&routed->report);
    } else {
        routed->is_in_load = decision.cpu_estimate > 0 || decision.reason == REASON_NOT_YET;
        under_way.cpu_calls += routed->is_in_load;
    }
    routed->is_open = !is_taken;
    forwarded_output = is_cblas && !is_taken ? arguments->c : NULL;
    is_inside = false;
    thread_state_restore(&state);
    return is_taken;
}

bool route_lapack(const struct lapack_call *call, struct routed_call *routed)
{
    (void)call; /* every LAPACK call is forwarded until there is a device layer to run it on */
    routed->is_open = false;
    return false;
}

void route_forwarded(const struct routed_call *routed)
{
    if (!routed->is_open)
        return;
    forwarded_output = NULL;
    if (routed->report.reason == REASON_INVALID)
        return;
    under_way.cpu_calls -= routed->is_in_load;
    record_call(&routed->report);
}
