/* Recognises processes in which a driver would hang, abort or starve the program. Drivers do not
   report these conditions as errors, so they have to be seen beforehand. Reasons are static text.
 */
#ifndef SHUNTBLAS_OPENCL_SURROUNDINGS_H
#define SHUNTBLAS_OPENCL_SURROUNDINGS_H

/* Why not even a thread may be started on a driver's behalf, or NULL. A thread's stack and malloc
   arena alone can use up a tight limit on address space. */
const char *surroundings_forbid_threads(void);

/* Why no driver may be started, or NULL. Call it before opening the ICD loader, which starts every
   driver while it sorts the platforms. */
const char *surroundings_forbid_drivers(void);

/* Why this platform may not be used just now, or NULL. Cheap enough to ask before each call. */
const char *surroundings_forbid_platform(const char *platform_name);

#endif
