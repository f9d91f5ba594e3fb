#include "model/cpu_model.h"

#include "base/arithmetic.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/node.h"
#include "model/cache.h"
#include "model/calibrate.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* What a tuned library gets from a thread in double precision while all threads work. */
#define TUNED_FLOPS_PER_THREAD 55e9

/* A product this small runs on one thread, whatever else the machine is doing, and at half of the
   library's rate or more. A library of plain loops stays under this part of a tuned one's rate. */
enum { PROBE_EDGE = 64, PROBE_RUNS = 6, MEASURING_EDGE = 1536, MEASURING_RUNS = 3 };
#define PROBE_EFFICIENCY 0.5
#define PLAIN_BELOW 0.2

/* A timing can be disturbed, and then understates the rate. So it may lower the guess only to this
   part, and one that is faster by this factor replaces it within the same run. */
#define LEAST_PART_OF_GUESS 0.5
#define CLEARLY_FASTER 1.1

/* The LAPACK routines describe their cost on the best CPU library. OpenBLAS loses this much more
   for each column and further thread, which is most of its time below an order of 1000. */
#define OPENBLAS_COLUMN_SECONDS 0.15e-6
enum { MOST_WAITING_THREADS = 15 };

struct cpu_record {
    double guessed, timed; /* operations per second; `timed` is 0 until a call has told */
    int64_t threads;
};

struct cpu_model {
    struct cpu_model *next;
    uint64_t key;
    enum precision precision;
    int threads;
    bool is_learning, fills_cores;
    double guessed, column_seconds;
    _Atomic double timed;
};

/* `threads` is 0 if the library does not say. */
static struct cpu_record guess(struct cpu_library *library, enum precision precision, int threads)
{
    const double tuned = TUNED_FLOPS_PER_THREAD * (real_precision(precision) == SINGLE ? 2 : 1);
    const double probed = calibrate_cpu(library, precision, PROBE_EDGE, PROBE_RUNS);
    const bool is_plain = probed > 0 && probed < PLAIN_BELOW * tuned;
    const int64_t working = threads ? smaller(threads, node_cores()) : is_plain ? 1 : node_cores();
    return (struct cpu_record){.guessed =
                                   (double)working * (is_plain ? probed / PROBE_EFFICIENCY : tuned),
                               .threads = working};
}

static void store(const struct cpu_model *model)
{
    const struct cpu_record record = {model->guessed, model->timed, model->threads};
    log_line(LOG_DEBUG, "the CPU library %s %cgemm at %.0f GFLOP/s on %d threads",
             record.timed > 0 ? "runs" : "is taken to run", precision_letter(model->precision),
             cpu_model_rates(model).flops_per_second / 1e9, model->threads);
    cache_store("cpu", model->key, &record, sizeof record);
}

struct cpu_model *cpu_model_for(_Atomic(struct cpu_model *) *models, struct cpu_library *library,
                                enum precision precision)
{
    static _Atomic int cores;
    if (!cores)
        cores = node_cores();
    const int threads = library->count_threads ? cpu_library_threads(library) : 0;
    const int numbers[] = {(int)precision, threads, cores};
    const uint64_t key = hash_text(hash_bytes(0, numbers, sizeof numbers), library->path);
    struct cpu_model *model = *models;
    for (; model; model = model->next)
        if (model->key == key)
            return model;

    model = malloc(sizeof *model);
    if (!model)
        return NULL;
    struct cpu_record record;
    const bool is_cached = cache_load("cpu", key, &record, sizeof record);
    if (!is_cached)
        record = guess(library, precision, threads);
    const int64_t waiting_threads =
        strstr(library->path, "openblas") ? smaller(record.threads - 1, MOST_WAITING_THREADS) : 0;
    *model = (struct cpu_model){.next = *models,
                                .key = key,
                                .precision = precision,
                                .threads = (int)record.threads,
                                .is_learning = record.timed == 0,
                                .fills_cores = record.threads >= cores,
                                .guessed = record.guessed,
                                .column_seconds = OPENBLAS_COLUMN_SECONDS * (double)waiting_threads,
                                .timed = record.timed};
    if (!is_cached)
        store(model);
    /* A race only lists a model twice. */
    while (!atomic_compare_exchange_weak(models, &model->next, model))
        continue;
    return model;
}

struct cpu_rates cpu_model_rates(const struct cpu_model *model)
{
    const double timed = model->timed;
    return (struct cpu_rates){model->threads, timed > 0 ? timed : model->guessed,
                              model->column_seconds};
}

bool cpu_model_fills_cores(const struct cpu_model *model)
{
    return model->fills_cores;
}

bool cpu_model_is_timed(const struct cpu_model *model)
{
    return model->timed > 0;
}

bool cpu_model_is_learning(const struct cpu_model *model)
{
    return model->is_learning;
}

void cpu_model_learn(struct cpu_model *model, const struct work *work, double seconds)
{
    const struct cpu_rates rates = cpu_model_rates(model);
    const double shown = cost_shown_rate(work, &rates, seconds);
    if (shown > CLEARLY_FASTER * model->timed) {
        model->timed = fmax(shown, LEAST_PART_OF_GUESS * model->guessed);
        store(model);
    }
}

void cpu_model_measure(struct cpu_model *model, struct cpu_library *library)
{
    /* A slow library gets a smaller product, of about a tenth of a second. */
    const int64_t edge = clamp((int64_t)cbrt(model->guessed / 40), PROBE_EDGE, MEASURING_EDGE);
    model->timed = calibrate_cpu(library, model->precision, edge, MEASURING_RUNS);
    model->is_learning = false;
    store(model);
}
