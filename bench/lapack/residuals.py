"""Products of matrices in LAPACK's storage forms with vectors, for the checks of results."""

import numpy as np
from problem import Array
from scipy.linalg import get_blas_funcs


def distance(got: Array, expected: Array) -> float:
    return float(np.linalg.norm(got - expected) / np.linalg.norm(expected))


def adjoint_times(a: Array, x: Array) -> Array:
    return (x.conj() @ a).conj()


def hermitian_times(lower: Array, x: Array) -> Array:
    return get_blas_funcs("hemv" if lower.dtype.kind == "c" else "symv", (lower,))(
        1, lower, x, lower=True)


def triangle_times(a: Array, x: Array, **flags: int) -> Array:
    return get_blas_funcs("trmv", (a,))(a, x, **flags)


def cholesky_times(factor: Array, x: Array) -> Array:
    return triangle_times(factor, triangle_times(factor, x, lower=1, trans=2), lower=1)


def lu_times(factors: Array, pivots: Array, x: Array) -> Array:
    y = triangle_times(factors, triangle_times(factors, x), lower=1, diag=1)
    for row, pivot in reversed(list(enumerate(pivots - 1))):
        y[row], y[pivot] = y[pivot], y[row]
    return y


def q_times(reflectors: Array, tau: Array, x: Array) -> Array:
    """x is extended with zeros to the height of the reflectors."""
    y = np.zeros(len(reflectors), reflectors.dtype)
    y[:len(x)] = x
    for j in reversed(range(len(tau))):
        below = reflectors[j + 1:, j]
        # einsum stays on one thread, where a BLAS would wake all of its own for each column.
        weight = tau[j] * (y[j] + np.einsum("i,i", below.conj(), y[j + 1:]))
        y[j] -= weight
        y[j + 1:] -= weight * below
    return y
