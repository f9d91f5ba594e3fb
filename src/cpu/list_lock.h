/* The lock on the loader's list of objects, which dl_iterate_phdr takes. glibc does not free it in
   the child of a fork, so if another thread held it at that moment, it is held there for ever. */
#ifndef SHUNTBLAS_CPU_LIST_LOCK_H
#define SHUNTBLAS_CPU_LIST_LOCK_H

#include <stdbool.h>

/* Finds the lock. This must be done before any fork. */
void list_lock_find(void);

/* Whether its holder is no thread of this process. The list can then never change again. */
bool list_lock_is_orphaned(void);

#endif
