/* The rate of one CPU library, at one thread count, in one precision. It starts as a high guess,
   and the first run that forwards a large product replaces that by what the product took. It then
   stays as it is, so that later runs route alike. Any thread may call these, and none takes a
   lock. */
#ifndef SHUNTBLAS_MODEL_CPU_MODEL_H
#define SHUNTBLAS_MODEL_CPU_MODEL_H

#include "cpu/library.h"
#include "model/cost.h"

struct cpu_model;

/* `models` is a list of those in use. A model that is not in the cache costs a few tiny products on
   the library. Returns NULL if memory is short. */
struct cpu_model *cpu_model_for(_Atomic(struct cpu_model *) *models, struct cpu_library *library,
                                enum precision precision);

struct cpu_rates cpu_model_rates(const struct cpu_model *model);

/* Whether the library has a thread for every core that the process may use. */
bool cpu_model_fills_cores(const struct cpu_model *model);

/* Whether its rate is more than a guess. */
bool cpu_model_is_timed(const struct cpu_model *model);

/* Whether this process should time its calls for cpu_model_learn. */
bool cpu_model_is_learning(const struct cpu_model *model);

/* For a call that had the library to itself. */
void cpu_model_learn(struct cpu_model *model, const struct work *work, double seconds);

/* Times the library now, and replaces what the cache holds. */
void cpu_model_measure(struct cpu_model *model, struct cpu_library *library);

#endif
