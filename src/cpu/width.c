#include "cpu/width.h"

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

enum { MAPPED_BYTES = 2 * sizeof(double), MOST_TRIES = 8 };

static double *map_near(uintptr_t address)
{
    void *const memory = mmap((void *)address, MAPPED_BYTES, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* The step's low half is 1, so 32-bit integers find the second element beside the first. 64-bit
   integers find it a multiple of 2^32 elements further on. */
static enum integer_width probe(void *dot, bool is_cblas, double *near, double *far)
{
    typedef double fortran_dot(const int64_t *, const double *, const int64_t *, const double *,
                               const int64_t *);
    typedef double cblas_dot(int64_t, const double *, int64_t, const double *, int64_t);
    const int64_t count = 2;
    const int64_t step = (int64_t)(((uintptr_t)far - (uintptr_t)near) / sizeof *near) + 1;
    const int64_t unit_step = 1;
    const double ones[] = {1, 1};
    near[1] = 32;
    far[1] = 64;
    const double sum = is_cblas ? ((cblas_dot *)dot)(count, near, step, ones, unit_step)
                                : ((fortran_dot *)dot)(&count, near, &step, ones, &unit_step);
    return sum == 32 ? WIDTH_32 : sum == 64 ? WIDTH_64 : WIDTH_UNKNOWN;
}

/* Only two pages are mapped, so a limit on the address space is no obstacle. */
enum integer_width width_by_dot(void *dot, bool is_cblas)
{
    double *const first = map_near(0);
    enum integer_width width = WIDTH_UNKNOWN;
    bool has_probed = false;
    for (int try = 0; first && try < MOST_TRIES && !has_probed; try++) {
        const uintptr_t distance = sizeof *first << (32 + try);
        const bool is_below = (uintptr_t)first > distance;
        const uintptr_t wanted =
            is_below ? (uintptr_t)first - distance : (uintptr_t)first + distance;
        double *const second = map_near(wanted);
        has_probed = second && (uintptr_t)second == wanted;
        if (has_probed)
            width = probe(dot, is_cblas, is_below ? second : first, is_below ? first : second);
        if (second)
            munmap(second, MAPPED_BYTES);
    }
    if (first)
        munmap(first, MAPPED_BYTES);
    return width;
}

/* 32-bit integers leave the high half of each result as it was. */
enum integer_width width_by_version(void *version)
{
    int64_t parts[] = {-1, -1, -1};
    ((void (*)(int64_t *, int64_t *, int64_t *))version)(&parts[0], &parts[1], &parts[2]);
    return parts[0] == -1 ? WIDTH_UNKNOWN : parts[0] < 0 ? WIDTH_32 : WIDTH_64;
}
