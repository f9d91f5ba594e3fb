/* A card in exclusive-process mode admits one process. Once the server has it, the program cannot
   use it, and nothing shows whether a program will load CUDA later. */
#ifndef SHUNTBLAS_DEVICE_EXCLUSIVE_H
#define SHUNTBLAS_DEVICE_EXCLUSIVE_H

#include <stdbool.h>

enum exclusive_rule {
    EXCLUSIVE_IF_ASKED, /* by gpu mode or SHUNTBLAS_DEVICE, unless the program has a GPU library */
    EXCLUSIVE_ALWAYS,   /* for the command, which runs no program */
    EXCLUSIVE_NEVER /* for the warm-up of a private server, which must leave that to its client */
};

/* Before any device is used. */
void exclusive_set_rule(enum exclusive_rule rule);

/* Whether the server may take such a card for this process. */
bool exclusive_card_may_be_taken(void);

#endif
