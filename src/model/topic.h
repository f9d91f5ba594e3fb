/* A topic is what one warm-up makes ready: in one precision, either all of level 3 or one LAPACK
   routine. */
#ifndef SHUNTBLAS_MODEL_TOPIC_H
#define SHUNTBLAS_MODEL_TOPIC_H

#include "model/routine.h"

/* Subject 0 is level 3, and the LAPACK routines follow it. */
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
