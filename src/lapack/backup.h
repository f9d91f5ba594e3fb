/* A copy of an array's stored elements, made by the copy threads while the device computes. */
#ifndef SHUNTBLAS_LAPACK_BACKUP_H
#define SHUNTBLAS_LAPACK_BACKUP_H

#include "matrix/view.h"

struct backup;

/* Returns at once; NULL if memory is short. */
struct backup *backup_begin(struct view array);

/* Completes the copy, with all the threads. */
void backup_finish(struct backup *backup);

/* Writes a finished copy back. */
void backup_restore(struct backup *backup);

/* Stops copying, and gives the memory back. */
void backup_end(struct backup *backup);

#endif
