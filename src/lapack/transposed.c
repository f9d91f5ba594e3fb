#include "lapack/transposed.h"

void add_product(struct device *device, double alpha, struct device_matrix a,
                 struct device_matrix b, struct device_matrix c)
{
    if (c.transposed)
        device_gemm(device, alpha, device_transpose(b), device_transpose(a), 1, as_stored(c));
    else
        device_gemm(device, alpha, a, b, 1, c);
}

void add_lower_product(struct device *device, double alpha, struct device_matrix a,
                       struct device_matrix b, struct device_matrix c)
{
    if (c.transposed)
        device_gemmt(device, UPPER, alpha, device_transpose(b), device_transpose(a), 1,
                     as_stored(c));
    else
        device_gemmt(device, LOWER, alpha, a, b, 1, c);
}

void substitute(struct device *device, enum side side, enum triangle triangle,
                enum structure structure, struct device_matrix t, struct device_matrix b)
{
    if (b.transposed)
        device_trsm(device, other_side(side), triangle == LOWER ? UPPER : LOWER, structure,
                    device_transpose(t), as_stored(b));
    else
        device_trsm(device, side, triangle, structure, t, b);
}
