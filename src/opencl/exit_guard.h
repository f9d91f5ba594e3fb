/* Makes exit wait, for a bounded time, until the library's threads have left the driver. Otherwise
   the destructors of the driver and its compiler run while their objects are in use. Fork waits
   likewise for work that compiles, since the child would run those destructors on half-made state.

   `compiles` marks work that may register destructors: starting a driver, building a kernel, and a
   kernel's first launch. */
#ifndef SHUNTBLAS_OPENCL_EXIT_GUARD_H
#define SHUNTBLAS_OPENCL_EXIT_GUARD_H

#include <stdbool.h>

/* For each of the program's threads, before it considers offloading. Cheap when repeated. */
void exit_guard_watch_thread(void);

/* Bracket all driver work; they may nest. Once the process is exiting, enter returns false, and
   then there is nothing to leave. */
bool exit_guard_enter(bool compiles);
void exit_guard_leave(bool compiles);

/* Long work polls this and stops early. */
bool exit_guard_exiting(void);

/* While another thread runs exit, holds this one back for a moment. Work that exit has taken off a
   device would otherwise go to the CPU BLAS just as that library's destructor frees its buffers. */
void exit_guard_stand_aside(void);

/* Leaves on behalf of a thread that is stuck for good, and that must then never leave itself. */
void exit_guard_write_off(bool compiles);

/* For the child of a fork, which has none of the threads that entered. */
void exit_guard_forget(void);

#endif
