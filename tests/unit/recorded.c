/* The cost models that calibration made on real machines, against times measured there on shapes
   that the models had not seen. The files say how they were made. */
#include "matrix/arguments.h"
#include "route/lineup.h"
#include "unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct score {
    int cases, on_device, within_5_percent;
    double worst;
};

/* The next word that is a number; words that are not, such as labels, are passed over. */
static bool read_number(FILE *file, double *number)
{
    char word[64];
    for (char *end = word; fscanf(file, "%63s", word) == 1;) {
        if (word[0] == '#' && fscanf(file, "%*[^\n]") != EOF)
            continue;
        *number = strtod(word, &end);
        if (*end == '\0')
            return true;
    }
    return false;
}

static double number_from(FILE *file)
{
    double number = 0;
    assert_true(read_number(file, &number));
    return number;
}

static void read_model(FILE *file, bool overlaps, struct cost_model *model)
{
    *model = (struct cost_model){.overlaps = overlaps, .is_refined = true};
    model->latency = number_from(file);
    model->bytes_per_second = number_from(file);
    model->flops_per_second = number_from(file);
    for (enum operand operand = 0; operand < OPERAND_COUNT; operand++)
        model->spill_seconds_per_byte[operand] = number_from(file);
    for (int m = 0; m < GRID_SIZE; m++)
        for (int n = 0; n < GRID_SIZE; n++)
            for (int k = 0; k < GRID_SIZE; k++)
                model->log_excess[m][n][k] = (float)number_from(file);
}

static struct score score_of(const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/unit/%s", getenv("srcdir") ? getenv("srcdir") : ".",
             name);
    FILE *const file = fopen(path, "r");
    assert_non_null(file);
    struct cost_model cpu[2];
    struct cost_model device[2];
    for (enum precision precision = SINGLE; precision <= DOUBLE; precision++) {
        read_model(file, false, &cpu[precision]);
        read_model(file, true, &device[precision]);
    }

    struct score score = {0};
    for (double bits; read_number(file, &bits); score.cases++) {
        struct shape shape = {.routine = GEMM, .precision = bits == 32 ? SINGLE : DOUBLE};
        shape.m = (int64_t)number_from(file);
        shape.n = (int64_t)number_from(file);
        shape.k = (int64_t)number_from(file);
        const double on_cpu = number_from(file);
        const double on_device = number_from(file);
        struct call call;
        assert_true(call_of_shape(&shape, NULL, NULL, NULL, &call));
        const struct cost_model *devices[MOST_DEVICES] = {&device[shape.precision]};
        const struct lineup lineup = lineup_fastest(&call, devices, &cpu[shape.precision]);
        const bool offloads = lineup.seconds < cost_seconds(&cpu[shape.precision], &shape);
        const double ratio = (offloads ? on_device : on_cpu) / fmin(on_cpu, on_device);
        assert_false(lineup.cpu_helps);
        score.on_device += offloads;
        score.within_5_percent += ratio <= 1.05;
        score.worst = fmax(score.worst, ratio);
    }
    fclose(file);
    return score;
}

UNIT_TEST(against_sixteen_threads)
{
    const struct score score = score_of("h200-16-threads.txt");
    assert_int_equal(score.cases, 200);
    assert_in_range(score.within_5_percent, 186, 200);
    assert_true(score.worst < 1.5);
}

UNIT_TEST(against_one_thread_more_calls_go_to_the_device)
{
    const struct score score = score_of("h200-1-thread.txt");
    assert_in_range(score.within_5_percent, 196, 200);
    assert_true(score.worst < 1.5);
    assert_true(score.on_device > score_of("h200-16-threads.txt").on_device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(against_sixteen_threads),
        cmocka_unit_test(against_one_thread_more_calls_go_to_the_device)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
