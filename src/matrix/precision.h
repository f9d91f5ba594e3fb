/* The four element types of BLAS. */
#ifndef SHUNTBLAS_MATRIX_PRECISION_H
#define SHUNTBLAS_MATRIX_PRECISION_H

#include <stdbool.h>
#include <stdint.h>

enum precision { SINGLE, DOUBLE, SINGLE_COMPLEX, DOUBLE_COMPLEX, PRECISION_COUNT };

/* Holds a number of any precision exactly. */
struct scalar {
    double real, imaginary;
};

#define SCALAR_ZERO ((struct scalar){0, 0})
#define SCALAR_ONE ((struct scalar){1, 0})

static inline bool is_complex(enum precision precision)
{
    return precision == SINGLE_COMPLEX || precision == DOUBLE_COMPLEX;
}

/* The precision of an element's real and imaginary parts. */
static inline enum precision real_precision(enum precision precision)
{
    return precision == DOUBLE || precision == DOUBLE_COMPLEX ? DOUBLE : SINGLE;
}

static inline int64_t reals_per_element(enum precision precision)
{
    return is_complex(precision) ? 2 : 1;
}

/* The real multiply-adds in one of this precision. */
static inline int real_multiply_adds(enum precision precision)
{
    return is_complex(precision) ? 4 : 1;
}

static inline int64_t element_bytes(enum precision precision)
{
    return (real_precision(precision) == DOUBLE ? 8 : 4) * reals_per_element(precision);
}

static inline char precision_letter(enum precision precision)
{
    return "sdcz"[precision];
}

static inline bool scalar_is(struct scalar value, double real)
{
    return value.real == real && value.imaginary == 0;
}

static inline struct scalar scalar_conjugate(struct scalar value)
{
    return (struct scalar){value.real, -value.imaginary};
}

static inline struct scalar scalar_load(enum precision precision, const void *element)
{
    const float *const floats = element;
    const double *const doubles = element;
    if (real_precision(precision) == SINGLE)
        return (struct scalar){floats[0], is_complex(precision) ? floats[1] : 0};
    return (struct scalar){doubles[0], is_complex(precision) ? doubles[1] : 0};
}

static inline void scalar_store(enum precision precision, void *element, struct scalar value)
{
    for (int part = 0; part < reals_per_element(precision); part++) {
        const double real = part == 0 ? value.real : value.imaginary;
        if (real_precision(precision) == SINGLE)
            ((float *)element)[part] = (float)real;
        else
            ((double *)element)[part] = real;
    }
}

/* Room for one element of any precision. */
union element {
    float floats[2];
    double doubles[2];
};

#endif
