#include "storage.h"

#include "tap.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Bytes of all ones are a NaN in both precisions, and not the one that arithmetic makes. */
enum { MARK = 0xff, MARKED_PADDING = 64 };

/* A line is a column, or a row of a row-major matrix. */
static int64_t line_count(const test_matrix *matrix)
{
    return matrix->row_major ? matrix->rows : matrix->columns;
}

static int64_t line_length(const test_matrix *matrix)
{
    return matrix->row_major ? matrix->columns : matrix->rows;
}

size_t storage_element_bytes(const test_matrix *matrix)
{
    return (matrix->is_single ? sizeof(float) : sizeof(double)) * (matrix->is_complex ? 2 : 1);
}

static size_t bytes_of(const test_matrix *matrix, int64_t elements)
{
    return (size_t)elements * storage_element_bytes(matrix);
}

static char *line_start(const test_matrix *matrix, int64_t line)
{
    return matrix->data + bytes_of(matrix, line * matrix->leading);
}

static size_t marked_bytes_after(const test_matrix *matrix, int64_t line)
{
    const int64_t padding = matrix->leading - line_length(matrix);
    if (line == line_count(matrix) - 1)
        return 0;
    return bytes_of(matrix, padding < MARKED_PADDING ? padding : MARKED_PADDING);
}

void storage_allocate(test_matrix *matrix, int64_t padding, bool misaligned)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const int64_t lines = line_count(matrix), length = line_length(matrix);
    matrix->leading = (length > 0 ? length : 1) + padding;
    size_t bytes = lines > 0 ? bytes_of(matrix, (lines - 1) * matrix->leading + length) : 0;
    if (misaligned && matrix->is_complex)
        bytes += storage_element_bytes(matrix) / 2;

    matrix->mapped_bytes = (bytes + page - 1) / page * page + 2 * page;
    matrix->mapping = mmap(NULL, matrix->mapped_bytes, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    require(matrix->mapping != MAP_FAILED, "address space for a matrix");
    if (padding > MARKED_PADDING)
        madvise(matrix->mapping, matrix->mapped_bytes, MADV_NOHUGEPAGE);
    matrix->data = matrix->mapping + matrix->mapped_bytes - page - bytes;
    storage_set_writable(matrix, true);
    for (int64_t line = 0; line < lines; line++)
        memset(line_start(matrix, line), MARK,
               bytes_of(matrix, length) + marked_bytes_after(matrix, line));
}

void storage_free(test_matrix *matrix)
{
    if (matrix->mapping)
        munmap(matrix->mapping, matrix->mapped_bytes);
    matrix->mapping = matrix->data = NULL;
}

void storage_set_writable(const test_matrix *matrix, bool writable)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    if (matrix->mapping)
        require(mprotect(matrix->mapping + page, matrix->mapped_bytes - 2 * page,
                         writable ? PROT_READ | PROT_WRITE : PROT_READ) == 0,
                "mprotect");
}

void storage_assign(const test_matrix *to, const test_matrix *from)
{
    for (int64_t line = 0; line < line_count(from); line++)
        memcpy(line_start(to, line), line_start(from, line), bytes_of(from, line_length(from)));
}

test_matrix storage_copy(const test_matrix *matrix)
{
    test_matrix copy = *matrix;
    storage_allocate(&copy, 0, false);
    storage_assign(&copy, matrix);
    return copy;
}

char *storage_address(const test_matrix *matrix, int64_t row, int64_t column)
{
    return matrix->row_major ? line_start(matrix, row) + bytes_of(matrix, column)
                             : line_start(matrix, column) + bytes_of(matrix, row);
}

double complex storage_get(const test_matrix *matrix, int64_t row, int64_t column)
{
    const void *element = storage_address(matrix, row, column);
    if (matrix->is_complex)
        return matrix->is_single ? *(const float complex *)element
                                 : *(const double complex *)element;
    return matrix->is_single ? *(const float *)element : *(const double *)element;
}

void storage_set(const test_matrix *matrix, int64_t row, int64_t column, double complex value)
{
    void *element = storage_address(matrix, row, column);
    if (matrix->is_complex && matrix->is_single)
        *(float complex *)element = (float complex)value;
    else if (matrix->is_complex)
        *(double complex *)element = value;
    else if (matrix->is_single)
        *(float *)element = (float)creal(value);
    else
        *(double *)element = creal(value);
}

void storage_scale(const test_matrix *matrix, double factor)
{
    for (int64_t column = 0; column < matrix->columns; column++)
        for (int64_t row = 0; row < matrix->rows; row++)
            storage_set(matrix, row, column, factor * storage_get(matrix, row, column));
}

bool storage_same(const test_matrix *one, const test_matrix *other, int64_t row, int64_t column)
{
    return memcmp(storage_address(one, row, column), storage_address(other, row, column),
                  storage_element_bytes(one)) == 0;
}

bool storage_all_same(const test_matrix *one, const test_matrix *other)
{
    const size_t bytes = bytes_of(one, line_length(one));
    for (int64_t line = 0; line < line_count(one); line++)
        if (memcmp(line_start(one, line), line_start(other, line), bytes) != 0)
            return false;
    return true;
}

bool storage_padding_intact(const test_matrix *matrix)
{
    for (int64_t line = 0; matrix->mapping && line < line_count(matrix); line++) {
        const char *padding = line_start(matrix, line) + bytes_of(matrix, line_length(matrix));
        for (size_t i = 0; i < marked_bytes_after(matrix, line); i++)
            if ((unsigned char)padding[i] != MARK)
                return false;
    }
    return true;
}
