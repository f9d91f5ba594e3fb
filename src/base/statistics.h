/* Summaries of timings. */
#ifndef SHUNTBLAS_BASE_STATISTICS_H
#define SHUNTBLAS_BASE_STATISTICS_H

/* Sorts the values, of which there must be at least one. Of two in the middle, takes the lower. */
double median(double *values, int count);

#endif
