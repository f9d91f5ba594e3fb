/* What must hold of every plan, for seeded shapes far larger than a test could run, under the
   kernels of every shipped profile and any budget. */
#include "stream/plan.h"
#include "base/arithmetic.h"
#include "base/embedded.h"
#include "matrix/arguments.h"
#include "profile/profile.h"
#include "unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct tally {
    const struct plan *plan;
    int64_t uploaded, downloads, stored_outputs;
    double multiply_adds;
};

static void assert_holds(const struct plan *plan, enum slot slot, int64_t elements)
{
    assert_in_range(elements * element_bytes(plan->call.precision), 1, plan->bytes[slot]);
}

static void check_pack(const struct plan *plan, const struct pack_step *pack)
{
    const struct kernel_code *const code = &plan->limits.kernel.code;
    assert_int_equal(pack->first_row % kernel_tile(code, pack->side), 0);
    assert_int_equal(pack->first_depth % code->depth_step, 0);
    assert_true(pack->first_row + pack->source.rows <= plan->block[pack->side]);
    assert_true(pack->first_depth + pack->source.depth <= plan->pitch);
}

static bool check_step(void *context, const struct step *step)
{
    struct tally *const tally = context;
    const struct plan *const plan = tally->plan;
    if (step->kind == STEP_UPLOAD) {
        const struct view *const view = &step->upload.view;
        assert_holds(plan, step->upload.slot, range_length(view->rows) * range_length(view->cols));
        assert_true(range_length(view->rows) <= LONGEST_RUN);
        tally->uploaded += view_bytes(view);
    } else if (step->kind == STEP_PACK) {
        check_pack(plan, &step->pack);
    } else if (step->kind == STEP_MULTIPLY) {
        const struct multiply_step *const multiply = &step->multiply;
        const int64_t size =
            range_length(multiply->rows[LEFT]) * range_length(multiply->rows[RIGHT]);
        assert_holds(plan, multiply->output, size);
        tally->multiply_adds += (double)size * (double)range_length(multiply->depth);
    } else if (step->kind == STEP_DOWNLOAD) {
        tally->downloads++;
        const struct view block = call_block(&plan->call, &step->download.region);
        assert_holds(plan, step->download.slot,
                     range_length(block.rows) * range_length(block.cols));
        assert_true(range_length(block.rows) <= LONGEST_RUN);
        for (int64_t col = block.cols.begin; col < block.cols.end; col++)
            tally->stored_outputs += range_length(view_stored_rows(&block, col));
    }
    return true;
}

static struct limits limits_of(const char *profile_name, const struct shape *shape, int64_t budget)
{
    const char *const text = embedded_text(embedded_profiles, profile_name);
    struct profile profile;
    assert_true(profile_parse(text, strlen(text), NULL, &profile, &(struct profile_error){0}));
    return (struct limits){
        .kernel = *profile_kernel(&profile, shape->precision, shape_classify(shape)),
        .compute_units = 132,
        .operations_per_byte = profile_operations_per_byte(&profile, shape->precision),
        .budget = budget,
        .largest_buffer = budget / 2,
        .largest_packed_right = budget / 2};
}

/* Returns false if the call does not fit. */
static bool walk(const struct shape *shape, const struct limits *limits, struct plan *plan,
                 struct tally *tally)
{
    static double never_read[3];
    struct call call;
    assert_true(call_of_shape(shape, &never_read[0], &never_read[1], &never_read[2], &call));
    if (!plan_make(plan, &call, call_region(&call), limits))
        return false;
    *tally = (struct tally){.plan = plan};
    plan_walk(plan, check_step, tally);
    return true;
}

static int64_t log_uniform(unsigned short seed[3], double least, double most)
{
    return (int64_t)(least * pow(most / least, erand48(seed)));
}

UNIT_TEST(every_plan_fits_its_buffers_and_writes_each_output_once)
{
    unsigned short seed[3] = {1, 2, 3};
    int walked = 0;
    int profiles = 1;
    while (embedded_profiles[profiles].name)
        profiles++;
    for (int i = 0; i < 4000; i++) {
        struct shape shape = {
            (enum routine)(i % ROUTINE_COUNT), (enum precision)(nrand48(seed) % PRECISION_COUNT),
            log_uniform(seed, 1, 70000), log_uniform(seed, 1, 70000), log_uniform(seed, 1, 70000)};
        if (is_rank_update(shape.routine))
            shape.m = shape.n;
        else if (shape.routine != GEMM)
            shape.k = shape.m;
        const int64_t budget = log_uniform(seed, MIB, 8 * GIB);
        const struct limits limits =
            limits_of(embedded_profiles[nrand48(seed) % profiles].name, &shape, budget);
        /* Some would have too many steps to walk quickly. */
        if (shape_multiply_adds(&shape) / 20000 > (uint64_t)budget)
            continue;

        struct plan plan;
        struct tally tally;
        if (!walk(&shape, &limits, &plan, &tally)) {
            assert_true(is_triangular(shape.routine) && shape.k > 16); /* the engine halves those */
            continue;
        }
        assert_true(plan_bytes(&plan) <= budget);
        assert_int_equal(tally.stored_outputs, is_rank_update(shape.routine)
                                                   ? shape.n * (shape.n + 1) / 2
                                                   : shape.m * shape.n);
        walked++;
    }
    assert_true(walked > 3000);
}

static struct tally tally_on_hopper(struct shape shape, int64_t budget, struct plan *plan)
{
    const struct limits limits = limits_of("nvidia-hopper.ini", &shape, budget);
    struct tally tally = {0};
    assert_true(walk(&shape, &limits, plan, &tally));
    return tally;
}

static struct tally tally_of_cube(enum routine routine, int64_t budget, struct plan *plan)
{
    return tally_on_hopper((struct shape){routine, DOUBLE, 8192, 8192, 8192}, budget, plan);
}

#define MATRIX_BYTES (512 * MIB)
#define CUBE (8192.0 * 8192 * 8192)

UNIT_TEST(with_room_each_operand_goes_up_once)
{
    struct plan plan;
    assert_int_equal(tally_of_cube(SYRK, 8 * GIB, &plan).uploaded, MATRIX_BYTES);
    assert_int_equal(tally_of_cube(SYR2K, 8 * GIB, &plan).uploaded, 2 * MATRIX_BYTES);
    assert_int_equal(tally_of_cube(GEMM, 8 * GIB, &plan).uploaded, 2 * MATRIX_BYTES);
}

UNIT_TEST(only_calls_that_would_leave_the_kernel_behind_get_a_head_start)
{
    struct plan plan;
    tally_of_cube(GEMM, 8 * GIB, &plan);
    assert_true(plan.head_start > 0);
    tally_on_hopper((struct shape){GEMM, SINGLE, 4096, 4096, 4096}, 8 * GIB, &plan);
    assert_true(plan.head_start > 0);
    tally_on_hopper((struct shape){GEMM, DOUBLE, 4096, 4096, 4096}, 8 * GIB, &plan);
    assert_int_equal(plan.head_start, 0);
}

UNIT_TEST(one_row_more_makes_no_more_downloads)
{
    struct plan plan;
    for (int64_t n = 1024; n <= 8192; n *= 2)
        for (enum precision precision = SINGLE; precision <= DOUBLE; precision++)
            assert_true(tally_on_hopper((struct shape){GEMM, precision, n + 1, n + 1, n + 1},
                                        8 * GIB, &plan)
                            .downloads <=
                        tally_on_hopper((struct shape){GEMM, precision, n, n, n}, 8 * GIB, &plan)
                            .downloads);
}

UNIT_TEST(triangular_work_skips_the_empty_half)
{
    struct plan plan;
    const enum routine halves[] = {SYRK, TRMM, TRSM};
    for (int i = 0; i < COUNT_OF(halves); i++) {
        const struct tally tally = tally_of_cube(halves[i], 8 * GIB, &plan);
        assert_true(tally.multiply_adds < 0.6 * CUBE);
        assert_true(tally.uploaded < MATRIX_BYTES * 8 / 5);
    }
}

UNIT_TEST(traffic_grows_gently_as_the_budget_shrinks)
{
    struct plan plan;
    int64_t before = 2 * MATRIX_BYTES;
    for (int64_t budget = 4 * GIB; budget >= 16 * MIB; budget -= budget / 8) {
        const int64_t uploaded = tally_of_cube(GEMM, budget, &plan).uploaded;
        assert_true(uploaded <= 2 * before);
        before = uploaded;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_plan_fits_its_buffers_and_writes_each_output_once),
        cmocka_unit_test(with_room_each_operand_goes_up_once),
        cmocka_unit_test(only_calls_that_would_leave_the_kernel_behind_get_a_head_start),
        cmocka_unit_test(one_row_more_makes_no_more_downloads),
        cmocka_unit_test(triangular_work_skips_the_empty_half),
        cmocka_unit_test(traffic_grows_gently_as_the_budget_shrinks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
