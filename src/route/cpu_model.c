#include "route/cpu_model.h"

#include "base/arithmetic.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/node.h"
#include "route/cache.h"

#include <math.h>
#include <stdlib.h>
#include <sys/utsname.h>

enum { FIRST_EDGE = 128, LAST_EDGE = 1024, WORK_PER_PROBE = 128 };

/* A library has reached its full rate once a probe takes this long, and gains little on the last.
 */
#define LONG_ENOUGH_SECONDS 4e-3
#define LEVEL_WITHIN 2

/* Until the model is refined. A high guess, so that the time on the CPU is not overstated. */
#define BYTES_PER_SECOND_PER_THREAD 12e9
enum { THREADS_THAT_FILL_THE_BUS = 8 };

static struct cpu_model *models;

struct cpu_model *cpu_model_for(struct cpu_library *library, enum precision precision)
{
    const int threads = cpu_library_threads(library);
    struct cpu_model *model = models;
    for (; model; model = model->next)
        if (model->subject.library->handle == library->handle &&
            model->subject.precision == precision && model->threads == threads)
            return model;

    model = malloc(sizeof *model);
    if (!model)
        return NULL;
    struct utsname host;
    uname(&host);
    *model = (struct cpu_model){.next = models,
                                .subject = {.library = library, .precision = precision},
                                .threads = threads,
                                .cores = node_cores()};
    const int numbers[] = {(int)precision, threads, model->cores};
    model->key =
        hash_text(hash_text(hash_bytes(0, numbers, sizeof numbers), library->path), host.nodename);
    cache_load("cpu", model->key, &model->record, sizeof model->record);
    return models = model;
}

static void store(const struct cpu_model *model, bool keep)
{
    log_line(LOG_DEBUG, "%s runs %cgemm at %.0f GFLOP/s on %d threads%s",
             model->subject.library->path, precision_letter(model->subject.precision),
             model->record.cost.flops_per_second / 1e9, model->threads,
             model->record.cost.is_refined ? "; model refined" : "");
    if (keep)
        cache_store("cpu", model->key, &model->record, sizeof model->record);
}

void cpu_model_note_work(struct cpu_model *model, double multiply_adds, double crowding, bool keep)
{
    struct cpu_record *const record = &model->record;
    const int64_t edge_before = record->probed_edge;
    model->multiply_adds += multiply_adds;
    while (!record->is_probed_enough) {
        const int64_t edge = larger(2 * record->probed_edge, FIRST_EDGE);
        const struct shape shape = cube_shape(GEMM, model->subject.precision, edge);
        if ((double)shape_multiply_adds(&shape) * WORK_PER_PROBE > model->multiply_adds)
            break;
        const double seconds = calibrate_cube(&model->subject, edge) / crowding;
        if (seconds == 0)
            break;
        record->probed_edge = edge;
        /* While the rate still climbs, the time is spent waking threads or waiting for cores. */
        const double rate = shape_flops(&shape) / seconds;
        const bool is_level = rate < LEVEL_WITHIN * record->cost.flops_per_second;
        record->is_probed_enough = edge == LAST_EDGE || (is_level && seconds > LONG_ENOUGH_SECONDS);
        record->cost.flops_per_second = fmax(record->cost.flops_per_second, rate);
        record->cost.bytes_per_second = BYTES_PER_SECOND_PER_THREAD *
                                        (double)smaller(model->threads, THREADS_THAT_FILL_THE_BUS);
    }
    if (record->probed_edge != edge_before)
        store(model, keep);
}

void cpu_model_refine(struct cpu_model *model)
{
    cpu_model_note_work(model, INFINITY, 1, false);
    if (model->record.probed_edge && calibrate_refine(&model->subject, &model->record.cost))
        store(model, true);
}
