/* The progress bar, on standard error if that is a terminal. */
#ifndef SHUNTBLAS_TOOL_TUNE_PROGRESS_H
#define SHUNTBLAS_TOOL_TUNE_PROGRESS_H

/* The bar runs on by itself from `spent_seconds`. */
void progress_set(const char *label, double spent_seconds, double total_seconds);

void progress_draw(void);

/* Erases the bar. Call it before printing anything else. */
void progress_clear(void);

#endif
