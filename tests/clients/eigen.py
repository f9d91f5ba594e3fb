"""Prints eigenvalues, and what the vectors rebuild, by the library named; one number to a line."""

import importlib
import sys

import numpy as np

ORDER = 70
random = np.random.default_rng(1)
client = sys.argv[1]
linalg = importlib.import_module(client + ".linalg")


def decompositions(a):
    if client == "torch":
        a = sys.modules["torch"].from_numpy(a)
    yield linalg.eigh(a)
    yield linalg.eigvalsh(a), np.eye(ORDER)
    if client == "scipy":
        definite = a @ a / ORDER + np.eye(ORDER)
        yield linalg.eigh(a, subset_by_index=(60, 69), lower=False)
        yield linalg.eigh(a, subset_by_value=(-3, 4))
        yield linalg.eigh(a, driver="ev")
        yield linalg.eigh(a, definite)
        yield linalg.eigh(a, definite, type=3, driver="gv")
    else:
        yield linalg.eigh(a, "U")


x, y = random.standard_normal((2, ORDER, ORDER))
for matrix in (x + x.T, x + x.T + 1j * (y - y.T)):
    for pair in decompositions(matrix):
        values, vectors = map(np.asarray, pair)
        # The vectors' signs and phases are arbitrary, and cancel here.
        rebuilt = (vectors * values) @ vectors.conj().T / 10
        print(*values, *rebuilt.real.ravel(), *rebuilt.imag.ravel(), sep="\n")
