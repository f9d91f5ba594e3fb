/* The process that stays behind under `shuntblas run --report`. */
#ifndef SHUNTBLAS_TOOL_REPORT_WATCH_H
#define SHUNTBLAS_TOOL_REPORT_WATCH_H

/* Forks, and returns only in the child, which is to become the program. The parent passes signals
   on to it, reports on its calls once it has ended, and then ends in the same way. */
void watch_and_report(void);

#endif
