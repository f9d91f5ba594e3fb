/* Memory that is fresh from malloc has no pages yet. Taking its faults one by one costs several
   times as much as filling it, so these make the pages in bulk. They change no byte. */
#ifndef SHUNTBLAS_MATRIX_FRESH_MEMORY_H
#define SHUNTBLAS_MATRIX_FRESH_MEMORY_H

#include "matrix/view.h"

/* Whether the page at this address has yet to be made. */
bool memory_is_fresh(int64_t address);

/* Cuts a range of addresses short where the private, anonymous mapping at its start ends. It is
   empty if there is none, since making a file's pages would mark them as written. */
struct range memory_anonymous_part(struct range addresses);

/* As NumPy does for its own large arrays. */
void memory_ask_for_huge_pages(struct range addresses);

void memory_make_pages(struct range addresses, int threads);

#endif
