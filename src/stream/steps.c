#include "stream/steps.h"

#include "device/memory.h"
#include "device/transfer.h"
#include "matrix/batch.h"
#include "protocol/command.h"

struct queueing {
    const struct stream_job *job;
    unsigned kinds;
    struct screen operand_screen, result_screen;
};

bool stream_job_prepare(struct stream_job *job, struct device *device, const struct shape *shape,
                        struct limits *limits)
{
    job->device = device;
    job->kernels = device_has_products(device, shape->precision)
                       ? programs_choose(device, shape->precision, shape_classify(shape))
                       : NULL;
    if (!job->kernels)
        return false;
    const bool has_image = kernel_family(&job->kernels->choice.code)->right_in_image;
    /* Each buffer is rounded up to whole elements, and an image to whole rows. */
    const int64_t rounding = (SLOT_COUNT + OUTPUT_SLOTS) * element_bytes(DOUBLE_COMPLEX) +
                             (has_image ? IMAGE_ROW_BYTES : 0);
    *limits = (struct limits){
        .kernel = job->kernels->choice,
        .compute_units = device_traits(device)->identity.compute_units,
        .operations_per_byte =
            profile_operations_per_byte(device_profile(device), shape->precision),
        .budget = memory_limit(device) - rounding - product_scratch_bytes(device, job->kernels),
        .largest_buffer = memory_largest_buffer(device, false),
        .largest_packed_right = memory_largest_buffer(device, has_image)};
    return true;
}

bool stream_has_lower_limits(const struct stream_job *job)
{
    return memory_limit(job->device) < plan_bytes(&job->plan);
}

void stream_job_begin(struct stream_job *job)
{
    const struct plan *const plan = &job->plan;
    const bool has_image = kernel_family(&job->kernels->choice.code)->right_in_image;
    device_begin(job->device);
    const struct call *const call = &plan->call;
    const struct view output =
        is_batch(call) ? batch_output(call, &plan->region) : call_block(call, &plan->region);
    device_expect_output(job->device, output);
    job->streams_output = device_should_stream(is_batch(call) ? &output : &call->out);
    for (enum slot slot = 0; slot < SLOT_COUNT; slot++)
        job->slots[slot] = plan->bytes[slot] > 0
                               ? memory_allocate_bytes(job->device, plan->bytes[slot],
                                                       has_image && slot == PACKED_RIGHT)
                               : (struct device_matrix){0};
    if (plan->call.routine == TRSM) {
        job->alarms =
            device_allocate(job->device, real_precision(plan->call.precision), OUTPUT_SLOTS, 1);
        device_write(job->device, job->alarms, (const double[OUTPUT_SLOTS]){0});
    }
}

static struct device_matrix alarm_of(const struct stream_job *job, enum slot output)
{
    return device_rows(job->alarms, output - FIRST_OUTPUT, 1);
}

/* A dense matrix at the start of a slot. */
static struct device_matrix in_slot(const struct stream_job *job, enum slot slot, int64_t rows,
                                    int64_t cols)
{
    return (struct device_matrix){job->slots[slot].buffer, job->plan.call.precision, .stride = rows,
                                  .rows = rows, .cols = cols};
}

static struct factor factor_of(const struct stream_job *job, const struct source *source)
{
    struct device_matrix matrix =
        source->transposed
            ? device_transpose(in_slot(job, source->slot, source->depth, source->rows))
            : in_slot(job, source->slot, source->rows, source->depth);
    matrix.conjugated = source->conjugated;
    return (struct factor){matrix, source->scale};
}

static struct packed_factors packed_of(const struct stream_job *job)
{
    return (struct packed_factors){{job->slots[PACKED_LEFT], job->slots[PACKED_RIGHT]},
                                   job->plan.pitch,
                                   {job->plan.block[LEFT], job->plan.block[RIGHT]}};
}

static void queue_pack(const struct stream_job *job, const struct pack_step *step)
{
    const struct factor piece = factor_of(job, &step->source);
    const struct packed_factors packed = packed_of(job);
    product_pack(job->device, job->kernels, step->side, &piece, &packed, step->first_row,
                 step->first_depth);
}

static void queue_multiply(const struct stream_job *job, const struct multiply_step *step)
{
    const struct factor factors[SIDE_COUNT] = {factor_of(job, &step->unpacked[LEFT]),
                                               factor_of(job, &step->unpacked[RIGHT])};
    const struct packed_factors packed = packed_of(job);
    const int64_t rows = range_length(step->rows[LEFT]);
    const int64_t cols = range_length(step->rows[RIGHT]);
    struct device_matrix earlier = in_slot(job, step->earlier.slot, rows, cols);
    earlier.first = step->earlier.first;
    earlier.stride = step->earlier.stride;
    product_multiply(
        job->device, job->kernels,
        &(struct product){.unpacked = job->plan.direct ? factors : NULL,
                          .packed = &packed,
                          .first_rows = {step->rows[LEFT].begin, step->rows[RIGHT].begin},
                          .depth = step->depth,
                          .output = in_slot(job, step->output, rows, cols),
                          .earlier = earlier,
                          .beta = earlier.stride != 0,
                          .partial_sums = job->slots[PARTIAL_SUMS]});
}

static void queue_solve(const struct stream_job *job, const struct solve_step *step,
                        struct screen screen)
{
    const struct view *const triangle = &job->plan.call.factor[step->side];
    const struct device_matrix given = factor_of(job, &step->right_hand_sides).matrix;
    struct device_matrix output = given;
    output.buffer = job->slots[step->output].buffer;
    product_solve(job->device, job->kernels,
                  &(struct block_solve){.triangle = factor_of(job, &step->triangle).matrix,
                                        .given = given,
                                        .output = output,
                                        .alpha = job->plan.call.alpha,
                                        .subtracts_output = !step->output_is_zero,
                                        .is_lower = triangle->stored == LOWER,
                                        .is_unit = triangle->structure == UNIT_TRIANGULAR,
                                        .screen = screen,
                                        .alarm = alarm_of(job, step->output)});
}

static struct device_matrix slot_for(const struct stream_job *job, enum slot slot,
                                     const struct view *view)
{
    return in_slot(job, slot, range_length(view->rows), range_length(view->cols));
}

static void queue_download(const struct stream_job *job, const struct download_step *step)
{
    const struct call *const call = &job->plan.call;
    const int64_t index = batch_products(call, &step->region).begin;
    const struct call product = batch_product(call, index);
    const struct region region = batch_region_in(call, step->region, index);
    const struct view block = call_block(&product, &region);
    if (call->routine == TRSM)
        device_require_finite(job->device, alarm_of(job, step->slot));
    device_merge(job->device, block, slot_for(job, step->slot, &block),
                 &(struct merge_rule){.alpha = step->alpha,
                                      .beta = call->beta,
                                      .last_column_first = step->last_column_first,
                                      .streaming = job->streams_output});
}

static bool queue_step(void *context, const struct step *step)
{
    const struct queueing *const queueing = context;
    const struct stream_job *const job = queueing->job;
    if (!(queueing->kinds >> step->kind & 1))
        return true;
    switch (step->kind) {
    case STEP_UPLOAD:
        device_upload(job->device, slot_for(job, step->upload.slot, &step->upload.view),
                      step->upload.view, queueing->operand_screen);
        break;
    case STEP_PACK:
        queue_pack(job, &step->pack);
        break;
    case STEP_MULTIPLY:
        queue_multiply(job, &step->multiply);
        break;
    case STEP_SOLVE:
        queue_solve(job, &step->solve, queueing->result_screen);
        break;
    default:
        queue_download(job, &step->download);
    }
    return device_is_going(job->device);
}

void stream_job_queue(const struct stream_job *job, unsigned kinds)
{
    const struct call *const call = &job->plan.call;
    const bool flushes = stream_flushes_subnormals(job->device, call->precision);
    plan_walk(&job->plan, queue_step,
              &(struct queueing){job, kinds, screen_for_operands(call, flushes),
                                 screen_for_result(call, flushes)});
}
