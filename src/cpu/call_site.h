/* Works out whose reference to a name a call went through. That is usually the object to which the
   call returns, but a tail call or a call through a pointer hides it. */
#ifndef SHUNTBLAS_CPU_CALL_SITE_H
#define SHUNTBLAS_CPU_CALL_SITE_H

#include "cpu/definition.h"

struct call_site {
    const char *name;
    const void *return_address;
    earlier_binding *was_bound;
};

/* `caller` is the object that holds the return address, or -1. */
struct definition call_site_definition(const struct objects *objects, int caller,
                                       const struct call_site *site);

/* Notes that dlsym has given out our address for a name, so any object may call through it. */
void call_site_note_lookup(const char *name);

#endif
