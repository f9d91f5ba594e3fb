#include "matrix/fresh_memory.h"

#include "base/arithmetic.h"
#include "base/files.h"
#include "base/fork_join.h"
#include "base/undisturbed.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* What one page table covers, so that no two threads need the same one. */
#define HUGE_PAGE_BYTES (2 * MIB)

bool memory_is_fresh(int64_t address)
{
    unsigned char is_present = 1;
    mincore((void *)round_down(address, getpagesize()), 1, &is_present);
    return !(is_present & 1);
}

/* A line of the list reads "BEGIN-END rw-p 00000000 00:00 0" for such a mapping. */
struct range memory_anonymous_part(struct range addresses)
{
    static const char anonymous[] = " rw-p 00000000 00:00 0 ";
    const struct thread_state state = thread_state_save();
    char *const list = file_read("/proc/self/maps", 4 * MIB, NULL);
    struct range part = {0, 0};
    for (char *line = list; line && *line && part.end == 0;) {
        const int64_t begin = strtoll(line, &line, 16);
        const int64_t end = *line == '-' ? strtoll(line + 1, &line, 16) : 0;
        if (begin <= addresses.begin && addresses.begin < end &&
            strncmp(line, anonymous, sizeof anonymous - 1) == 0)
            part = (struct range){addresses.begin, smaller(addresses.end, end)};
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    free(list);
    thread_state_restore(&state);
    return part;
}

/* Where the advice is refused, the pages come by ordinary faults. */
static void advise(struct range addresses, int64_t unit, int advice)
{
    const struct range pages = {round_up(addresses.begin, unit), round_down(addresses.end, unit)};
    if (pages.begin < pages.end)
        madvise((void *)pages.begin, (size_t)range_length(pages), advice);
}

void memory_ask_for_huge_pages(struct range addresses)
{
    advise(addresses, HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

static void make_part(const void *job, int part, int parts)
{
    const struct range *const all = job;
    const int64_t first = round_down(all->begin, HUGE_PAGE_BYTES);
    const int64_t count = divide_up(all->end - first, HUGE_PAGE_BYTES);
    const struct range own = {first + count * part / parts * HUGE_PAGE_BYTES,
                              first + count * (part + 1) / parts * HUGE_PAGE_BYTES};
    advise(range_overlap(own, *all), getpagesize(), MADV_POPULATE_WRITE);
}

void memory_make_pages(struct range addresses, int threads)
{
    fork_join_run(make_part, &addresses, sizeof addresses, threads);
}
