/* The types and arithmetic of one precision. Every program starts with this file.

   DOUBLE_PRECISION  1 for double, 0 for float
   COMPLEX           1 if elements are pairs of reals

   Indices are 32 bits wide: the host keeps each buffer under 2^31 reals. */

#if DOUBLE_PRECISION
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

#define UNROLL _Pragma("unroll")
#define GROUP_OF(size) __attribute__((reqd_work_group_size(size, 1, 1)))

typedef REAL real;
typedef JOIN(REAL, 2) real2;

/* As enum triangle in the host's code. */
enum { WHOLE, LOWER, UPPER };

/* The parameters that the host passes for a device matrix whose elements have the given type. */
#define MATRIX(type, name) global type *name, int name##_first, int name##_stride
/* Passes such a matrix on to a function. */
#define PASS_MATRIX(name) name, name##_first, name##_stride
#define AT(name, row, col) name[name##_first + (row) + (col)*name##_stride]

#if COMPLEX
typedef real2 element;

element from_real(real value)
{
    return (element)(value, 0);
}

real real_part(element value)
{
    return value.x;
}

element conjugate(element value)
{
    return (element)(value.x, -value.y);
}

element times(element a, element b)
{
    return (element)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/* Smith's method, which does not overflow by squaring the divisor. */
element divided(element a, element b)
{
    if (fabs(b.x) < fabs(b.y)) {
        a = (element)(a.y, -a.x);
        b = (element)(b.y, -b.x);
    }
    const real ratio = b.y / b.x;
    return (element)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
}
#else
typedef real element;

element from_real(real value)
{
    return value;
}

real real_part(element value)
{
    return value;
}

element conjugate(element value)
{
    return value;
}

element times(element a, element b)
{
    return a * b;
}

element divided(element a, element b)
{
    return a / b;
}
#endif

/* The square of the absolute value. */
real squared(element value)
{
    return real_part(times(value, conjugate(value)));
}
