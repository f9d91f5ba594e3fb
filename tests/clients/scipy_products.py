"""Prints every element of some results of SciPy's BLAS wrappers, one number to a line."""
import numpy as np
from scipy.linalg import blas

random = np.random.default_rng(1)
a, b = random.standard_normal((2, 60, 60))
triangle = np.triu(a) / 60 + np.eye(60)
z = a + 1j * b

for result in (
    blas.dgemm(0.7, a, b, beta=1.3, c=a, trans_b=True),
    blas.dsymm(0.7, a, b, lower=True),
    blas.dsyrk(0.7, a),
    blas.dsyr2k(0.7, a, b),
    blas.dtrmm(0.7, triangle, b),
    blas.dtrsm(0.7, triangle, b, side=1),
    blas.zhemm(0.7j, z, z),
    blas.zherk(0.7, z),
    blas.zher2k(0.7j, z, z.T),
    a @ b,  # through NumPy, whose wheel has a BLAS of its own
):
    print(*result.real.ravel(), *result.imag.ravel(), sep="\n")
