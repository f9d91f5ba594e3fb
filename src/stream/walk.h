/* What the schedules share: giving out slots, and getting pieces of factors onto the device. */
#ifndef SHUNTBLAS_STREAM_WALK_H
#define SHUNTBLAS_STREAM_WALK_H

#include "stream/plan.h"

struct walk {
    const struct plan *plan;
    step_taker *take;
    void *context;
    bool going;
    int64_t fetches, outputs;
    int64_t first_column; /* of the plan's product, within a batch */
    struct held_input {
        struct view view;
        int64_t last_fetch; /* 0 while the slot is empty */
    } inputs[INPUT_SLOTS];
};

void walk_strips(struct walk *walk);
void walk_blocks(struct walk *walk);
void walk_triangle(struct walk *walk);

void walk_step(struct walk *walk, const struct step *step);

/* Uploads a piece of one term's factor, unless a slot still holds it. That is how a rank update
   sends its operand only once. */
struct source walk_fetch(struct walk *walk, int term, enum side side, struct range rows,
                         struct range depth);

/* The first piece of `depth` that one upload can carry for these rows of the structured factor. A
   piece lies on the diagonal or clear of it, and then goes up as it is stored, mirrored or not. */
struct range walk_depth_piece(const struct walk *walk, struct range rows, struct range depth);

/* Fetches and packs a panel of every term, at `first_row` of the side's packed buffer. */
void walk_load(struct walk *walk, enum side side, struct range rows, struct range depth,
               int64_t first_row);

enum slot walk_next_output(struct walk *walk);

void walk_download(struct walk *walk, enum slot slot, struct region region);

#endif
