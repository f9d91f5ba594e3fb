/* Where the search starts, and the steps that it can take. */
#ifndef SHUNTBLAS_TOOL_TUNE_CANDIDATES_H
#define SHUNTBLAS_TOOL_TUNE_CANDIDATES_H

#include "tool/tune/trial.h"

/* Doubles one key of a profile and halves another, or the reverse. Either may be NULL. */
struct move {
    const char *raised, *lowered;
};

/* Each list ends with an empty move, and starts with those that matter most. */
extern const struct move multiply_moves[], tile_moves[], pack_moves[], solve_moves[],
    direct_moves[], transfer_moves[], panel_moves[];

/* A family's starting point on this kind of device. */
const struct family_seed *candidate_seed_of(enum family family, const struct traits *traits);

/* Gives `code` a good multiply kernel of a family. Returns false if the device can run none. */
bool candidate_seed(enum family family, enum precision precision, const struct traits *traits,
                    int64_t vector_width, struct kernel_code *code);

/* Returns false if the move leads nowhere, or to something that the device cannot run. */
bool candidate_move(struct setup *setup, struct move move, bool reversed, enum precision precision,
                    const struct traits *traits);

/* Copies the keys that the moves can change. */
void candidate_copy_keys(struct setup *to, const struct setup *from, const struct move *moves);

struct setup_text {
    char text[512];
};

/* The keys in which `setup` differs from `other`. */
struct setup_text candidate_differences(const struct setup *setup, const struct setup *other);

/* The keys of the multiply kernel. */
struct setup_text candidate_multiply_keys(const struct setup *setup);

#endif
