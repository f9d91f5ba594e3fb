/* Matrices in memory that shows up stray accesses: a guard page at either end, with the last
   element against it, and a marked NaN in the padding and in every element not yet set. */
#ifndef TESTS_SUPPORT_STORAGE_H
#define TESTS_SUPPORT_STORAGE_H

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    bool is_single, is_complex, row_major;
    int64_t rows, columns;
    int64_t leading;
    char *data;
    char *mapping; /* null for a view of another matrix's memory */
    size_t mapped_bytes;
} test_matrix;

/* Allocates a matrix whose type, layout and size are filled in. A very wide padding stays
   untouched, and so costs no memory. `misaligned` moves complex data by half an element. */
void storage_allocate(test_matrix *matrix, int64_t padding, bool misaligned);
void storage_free(test_matrix *matrix);
void storage_set_writable(const test_matrix *matrix, bool writable);

/* Copies the elements into a matrix of the same type, layout and size. */
void storage_assign(const test_matrix *to, const test_matrix *from);
/* A copy with no padding. */
test_matrix storage_copy(const test_matrix *matrix);

size_t storage_element_bytes(const test_matrix *matrix);
char *storage_address(const test_matrix *matrix, int64_t row, int64_t column);
double complex storage_get(const test_matrix *matrix, int64_t row, int64_t column);
void storage_set(const test_matrix *matrix, int64_t row, int64_t column, double complex value);

void storage_scale(const test_matrix *matrix, double factor);

/* Whether two matrices of one type hold the same bits there. */
bool storage_same(const test_matrix *one, const test_matrix *other, int64_t row, int64_t column);
bool storage_all_same(const test_matrix *one, const test_matrix *other);
bool storage_padding_intact(const test_matrix *matrix);

#endif
