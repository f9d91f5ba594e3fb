"""Prints every element of some results of the library named, one number to a line."""

import importlib
import sys

import numpy as np

ORDER = 70
random = np.random.default_rng(1)
client = sys.argv[1]
linalg = importlib.import_module(client + ".linalg")


def results(a, b):
    definite = a @ a.conj().T / ORDER + np.eye(ORDER)
    if client == "torch":
        a, b, definite = map(sys.modules["torch"].from_numpy, (a, b, definite))
    yield linalg.solve(a, b)
    yield linalg.inv(a)
    yield linalg.det(a / 15)
    yield linalg.cholesky(definite)
    if client == "scipy":
        yield linalg.lu_solve(linalg.lu_factor(a), b, trans=2)
        yield linalg.solve(definite, b, assume_a="pos")
        yield linalg.cho_solve(linalg.cho_factor(definite, lower=True), b)
        yield linalg.solve_triangular(definite, b)
        yield linalg.solve(definite - 2 * np.eye(ORDER), b) / 1e3  # potrf may be tried, and fail


x, y = random.standard_normal((2, ORDER, ORDER))
general = (x + 15 * np.eye(ORDER))[random.permutation(ORDER)]
for matrix, sides in ((general, y[:, :5]), (general + 0.3j * y, x[:, :5] + 1j)):
    for result in map(np.asarray, results(matrix, np.ascontiguousarray(sides))):
        print(*result.real.ravel(), *result.imag.ravel(), sep="\n")
