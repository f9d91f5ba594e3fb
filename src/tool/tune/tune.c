/* shuntblas tune: searches for the fastest profile for a device. This process never touches OpenCL;
   a worker does. */
#include "base/settings.h"
#include "profile/choose.h"
#include "profile/keys.h"
#include "tool/tune/candidates.h"
#include "tool/tune/destination.h"
#include "tool/tune/search.h"
#include "tool/tune/verdict.h"
#include "tool/values.h"
#include "tool/workload.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 120, MOST_SECONDS = 86400 };

enum {
    OPTION_SECONDS,
    OPTION_OUTPUT,
    OPTION_SHAPE,
    OPTION_PRECISION,
    OPTION_FAMILY,
    OPTION_ONLY,
    OPTION_VERBOSE
};

static const struct command_option options[] = {
    [OPTION_SECONDS] = {"seconds", "N", "take about N seconds (default 120)"},
    [OPTION_OUTPUT] = {"output", "FILE",
                       "write the winner, new or old, to FILE, and store nothing"},
    [OPTION_SHAPE] = {"shape", "MxNxK", "tune the class of this gemm, on this gemm alone"},
    [OPTION_PRECISION] = {"precision", "LIST", "only these of: single, double"},
    [OPTION_FAMILY] = {"family", "LIST",
                       "only these of: local, register, image, dot, tensor, modular"},
    [OPTION_ONLY] =
        {"only", "LIST",
         "only these of: multiply, pack, solve, direct, tiles, transfer, panels, switch, lapack"},
    [OPTION_VERBOSE] = {"verbose", NULL, "print each candidate and its result"},
    {0}};

static struct aims read_aims(const struct invocation *invocation)
{
    struct aims aims = {
        .seconds =
            (double)option_integer(invocation, OPTION_SECONDS, 1, MOST_SECONDS, DEFAULT_SECONDS),
        .precisions = option_word_set(invocation, OPTION_PRECISION, real_precision_names),
        .families = option_word_set(invocation, OPTION_FAMILY, family_names),
        .stages = option_word_set(invocation, OPTION_ONLY, stage_names),
        .is_verbose = invocation->values[OPTION_VERBOSE]};
    if (invocation->values[OPTION_SHAPE]) {
        aims.shape = shape_argument(invocation->values[OPTION_SHAPE]);
        aims.shape.precision = aims.precisions >> DOUBLE & 1 ? DOUBLE : SINGLE;
        workload_require_room(&aims.shape);
    }
    return aims;
}

static void refuse_empty_aims(const struct session *session)
{
    const struct traits *const traits = &session->worker.traits;
    if (!session_tunes_precision(session, SINGLE) && !session_tunes_precision(session, DOUBLE))
        quit(EXIT_FAILURE, "%s lacks that precision", traits->identity.name);
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        for (enum precision precision = SINGLE; precision <= DOUBLE; precision++) {
            struct kernel_code code =
                profile_kernel(profile_default(), precision, CLASS_LARGE)->code;
            if (session->aims.families >> family & 1 &&
                session_tunes_precision(session, precision) &&
                candidate_seed(family, precision, traits, 1, &code))
                return;
        }
    }
    quit(EXIT_FAILURE, "%s cannot run that family of kernels", traits->identity.name);
}

/* Nothing needs saving, because the journal is written before each trial. */
static void on_interrupt(int number)
{
    static const char message[] = "\nshuntblas: interrupted; the same command resumes\n";
    const ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    signal(number, SIG_DFL);
    raise(number);
}

static void print_outcome(const struct session *session, bool is_faster, const char *written,
                          bool is_stored)
{
    printf("\nTried %d candidates in %.0f s; %d failed.\n", session->candidates,
           session->spent_seconds, session->failures);
    printf("%s%s%s\n", is_faster ? "The new profile is faster" : "The profile in force stays",
           written ? ", and is in " : ": nothing was faster.", written ? written : "");
    if (is_faster && is_stored && settings_get()->tuning)
        puts("Programs will use it once SHUNTBLAS_TUNING is unset.");
}

static int tune(const struct invocation *invocation)
{
    static struct session session;
    const char *const output = invocation->values[OPTION_OUTPUT];
    const struct traits *const traits = &session.worker.traits;
    session.aims = read_aims(invocation);
    session.last_trial_end = clock_now();
    settings_get(); /* before the fork, so that a bad value is reported once */
    worker_start(&session.worker);
    refuse_empty_aims(&session);
    char *const path = destination_choose(output, traits);
    struct profile_origin origin;
    profile_choose(traits, &session.before, &origin);
    session.best = session.before;
    journal_open(&session.journal, traits);

    printf("Tuning %s for %.0f s, from %s (%s).\n", traits->identity.name, session.aims.seconds,
           origin.file, origin.layer);
    if (session.journal.count > 0)
        printf("Resuming, with the results of %d earlier trials.\n", session.journal.count);
    fflush(stdout);
    signal(SIGINT, on_interrupt);
    search(&session);
    const bool is_faster = verdict_reach(&session);
    worker_stop(&session.worker);
    if (output || is_faster)
        destination_write(path, &session.best, traits);
    journal_remove(&session.journal);
    print_outcome(&session, is_faster, output || is_faster ? path : NULL, !output);
    free(path);
    return EXIT_SUCCESS;
}

const struct command tune_command = {.name = "tune",
                                     .summary = "Search for the fastest kernels for a device",
                                     .options = options,
                                     .run = tune};
