#include "tool/tune/commentary.h"

#include "tool/tune/candidates.h"
#include "tool/tune/factoring.h"

#include <stdio.h>

const char *commentary_on_failure(enum ending ending)
{
    static const char *const phrases[ENDING_COUNT] = {
        [ENDED_UNUSABLE] = "did not build, or failed its self-check",
        [ENDED_WRONG] = "gave a wrong result",
        [ENDED_IN_FAULT] = "met an OpenCL error",
        [ENDED_IN_CRASH] = "crashed",
        [ENDED_LATE] = "timed out",
        [ENDED_WITH_TUNER] = "was running when the tuner was stopped"};
    return phrases[ending];
}

void commentary_begin(double seconds, const char *activity, const struct trial *duel)
{
    printf("%6.1f s, %s: %s: ", seconds, activity,
           candidate_differences(&duel->setups[CHALLENGER], &duel->setups[HOLDER]).text);
    fflush(stdout);
}

void commentary_end(const struct trial *duel, const struct result *result)
{
    const int last = result->shape_count - 1;
    if (result->ending != ENDED_WELL)
        printf("it %s\n", commentary_on_failure(result->ending));
    else if (duel->measure == MEASURE_PACK)
        printf("%.3fx the speed\n", 1 / result_ratio(result));
    else
        printf("%.3fx the speed, %.0f GFLOP/s %s\n", 1 / result_ratio(result),
               factoring_flops(&duel->list.shapes[last]) / result->seconds[CHALLENGER][last] / 1e9,
               duel->measure == MEASURE_CALL ? "with copies" : "alone");
    fflush(stdout);
}
