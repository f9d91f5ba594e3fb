/* Which pages of an untouched output are made beforehand. */
#include "device/prefault.h"
#include "base/arithmetic.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ORDER = 1500 };

static void assert_makes_what_is_written(enum triangle stored, int64_t stride)
{
    const int64_t page = getpagesize();
    const int64_t pages = divide_up(stride * ORDER * element_bytes(DOUBLE), page) + 1;
    const size_t bytes = (size_t)(pages * page);
    char *const memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(memory != MAP_FAILED);
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    struct view out = view_of_array(memory + 16, DOUBLE, ORDER, ORDER);
    out.stride = stride;
    out.stored = stored;

    static struct prefault prefault;
    prefault_begin(&prefault, &out);
    assert_true(prefault_is_ahead_of(&prefault, &out));
    for (struct batch *batch; (batch = prefault_next(&prefault, false));)
        batch->run(batch, 0);
    assert_false(prefault_is_ahead_of(&prefault, &out));

    unsigned char *const made = calloc(2, (size_t)pages);
    assert_non_null(made);
    unsigned char *const written = made + pages;
    assert_int_equal(mincore(memory, bytes, made), 0);
    for (int64_t col = 0; col < ORDER; col++) {
        const struct range rows = view_stored_rows(&out, col);
        for (int64_t row = rows.begin; row < rows.end; row++)
            written[(view_address(&out, row, col) - memory) / page] = 1;
    }
    assert_memory_equal(made, written, (size_t)pages);

    prefault_begin(&prefault, &out);
    assert_null(prefault_next(&prefault, false));
    free(made);
    munmap(memory, bytes);
}

UNIT_TEST(exactly_the_pages_that_will_be_written_are_made_once)
{
    for (enum triangle stored = WHOLE; stored <= UPPER; stored++) {
        assert_makes_what_is_written(stored, ORDER);
        assert_makes_what_is_written(stored, 3 * ORDER + 1);
    }
}

int main(void)
{
    if (madvise(NULL, 0, MADV_POPULATE_WRITE) != 0)
        return puts("1..0 # SKIP needs Linux 5.14") == EOF;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_the_pages_that_will_be_written_are_made_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
