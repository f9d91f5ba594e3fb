/* One numbering for all routines. A shape's `routine` is one of level 3, or from ROUTINE_COUNT on a
   LAPACK routine, in the order of routines.def. */
#ifndef SHUNTBLAS_MODEL_ROUTINE_H
#define SHUNTBLAS_MODEL_ROUTINE_H

#include "matrix/call.h"

enum {
    LAST_BLAS_ROUTINE = ROUTINE_COUNT - 1,
#define LAPACK_ROUTINE(name, ...) number_of_##name,
#include "lapack/routines.def"
#undef LAPACK_ROUTINE
    ALL_ROUTINE_COUNT
};

static inline bool is_lapack(enum routine routine)
{
    return routine >= ROUTINE_COUNT;
}

/* Without the precision's letter: "gemm", "syevd" or "heevd". */
const char *routine_name(enum routine routine, enum precision precision);

struct lapack_routine;

enum routine routine_of_lapack(const struct lapack_routine *routine);

/* A topic is what one warm-up makes ready: a subject in one precision. Subject 0 is all of level 3,
   and each LAPACK routine is one of its own. */
enum {
    SUBJECT_COUNT = 1 + ALL_ROUTINE_COUNT - ROUTINE_COUNT,
    TOPIC_COUNT = SUBJECT_COUNT * PRECISION_COUNT
};

static inline int topic_of(enum routine routine, enum precision precision)
{
    const int subject = is_lapack(routine) ? 1 + (int)routine - ROUTINE_COUNT : 0;
    return subject * PRECISION_COUNT + (int)precision;
}

static inline int topic_subject(int topic)
{
    return topic / PRECISION_COUNT;
}

static inline enum precision topic_precision(int topic)
{
    return (enum precision)(topic % PRECISION_COUNT);
}

#endif
