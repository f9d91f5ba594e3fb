/* The model's choices, against times that were measured on real machines. */
#include "base/text.h"
#include "matrix/arguments.h"
#include "model/split.h"
#include "unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The rates are as calibration finds them on each machine. */
struct recording {
    const char *file;
    double device_latency, transfer_bytes_per_second;
    struct cpu_rates cpu[DOUBLE + 1]; /* by the real precision */
};

struct timed_call {
    struct work work;
    double on_cpu, on_device;
};

struct score {
    int cases;
    int clear_wins, taken_wins;    /* where the device was 1.5 times as fast */
    int device_misses, cpu_misses; /* estimates that are off by more than a factor of 2 */
    double worst_loss;             /* the time of the chosen side over that of the CPU */
};

static struct timed_call read_call(char *line)
{
    const char *const name = strsep(&line, " ");
    struct shape shape = {.routine = (enum routine)text_find(name + 1, routine_names)};
    while (shape.precision < DOUBLE_COMPLEX && precision_letter(shape.precision) != name[0])
        shape.precision++;
    shape.m = strtol(line, &line, 10);
    shape.n = strtol(line, &line, 10);
    shape.k = strtol(line, &line, 10);
    struct call call;
    assert_true(call_of_shape(&shape, NULL, NULL, NULL, &call));
    call.beta.real = strtod(line, &line);
    struct timed_call timed = {.work = work_of_blas(&call), .on_cpu = strtod(line, &line)};
    timed.on_device = strtod(line, &line);
    return timed;
}

static bool is_far_off(double estimate, double seconds)
{
    return isfinite(seconds) && fabs(log2(estimate / seconds)) > 1;
}

static struct score score_of(const struct recording *recording)
{
    char *const path =
        text_format("%s/tests/unit/%s", getenv("srcdir") ? getenv("srcdir") : ".", recording->file);
    FILE *const file = fopen(path, "r");
    free(path);
    assert_non_null(file);
    const struct device_rates card = {.latency = recording->device_latency,
                                      .transfer_bytes_per_second =
                                          recording->transfer_bytes_per_second,
                                      .flops_per_second = 45e12,
                                      .memory_bytes_per_second = 2e12,
                                      .step_seconds = 9.5e-6};
    struct score score = {0};
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (line[0] == '#')
            continue;
        const struct timed_call call = read_call(line);
        const struct cpu_rates *const cpu =
            &recording->cpu[real_precision(call.work.shape.precision)];
        const struct split split = split_fastest(&call.work, &card, 1, cpu);
        const double cpu_estimate = cost_on_cpu(&call.work, cpu);
        const bool offloads = split_wins(&split, cpu_estimate);
        assert_false(split.cpu_helps);
        score.cases++;
        score.clear_wins += call.on_cpu >= 1.5 * call.on_device;
        score.taken_wins += call.on_cpu >= 1.5 * call.on_device && offloads;
        score.device_misses += is_far_off(split.seconds, call.on_device);
        score.cpu_misses += call.on_cpu > 2e-4 && is_far_off(cpu_estimate, call.on_cpu);
        score.worst_loss = fmax(score.worst_loss, offloads ? call.on_device / call.on_cpu : 1);
    }
    fclose(file);
    print_message("%s: took %d of %d clear wins; lost at most %.2f; far off: %d device, %d CPU\n",
                  recording->file, score.taken_wins, score.clear_wins, score.worst_loss,
                  score.device_misses, score.cpu_misses);
    return score;
}

static void require_good_choices(const struct recording *recording, double worst_loss,
                                 double part_of_wins)
{
    const struct score score = score_of(recording);
    assert_true(score.clear_wins >= 100);
    assert_true(score.worst_loss <= worst_loss);
    assert_true(score.taken_wins >= part_of_wins * score.clear_wins);
    assert_true(score.device_misses <= score.cases / 50);
    assert_true(score.cpu_misses <= score.cases / 6);
}

UNIT_TEST(gemm_against_sixteen_threads)
{
    require_good_choices(
        &(struct recording){"h200-16-threads.txt", 55e-6, 50e9, {{16, 880e9, 0}, {16, 450e9, 0}}},
        1.1, 0.93);
}

UNIT_TEST(gemm_against_one_thread)
{
    require_good_choices(
        &(struct recording){"h200-1-thread.txt", 55e-6, 50e9, {{1, 130e9, 0}, {1, 55e9, 0}}}, 1.1,
        0.98);
}

UNIT_TEST(all_routines_against_sixteen_faster_threads)
{
    require_good_choices(
        &(struct recording){
            "h100-all-routines.txt", 42e-6, 47e9, {{16, 1539e9, 0}, {16, 981e9, 0}}},
        1.25, 0.85);
}

UNIT_TEST(all_routines_on_a_slower_host)
{
    require_good_choices(
        &(struct recording){"h200-all-routines.txt", 60e-6, 52e9, {{16, 803e9, 0}, {16, 420e9, 0}}},
        1.5, 0.85);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gemm_against_sixteen_threads), cmocka_unit_test(gemm_against_one_thread),
        cmocka_unit_test(all_routines_against_sixteen_faster_threads),
        cmocka_unit_test(all_routines_on_a_slower_host)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
