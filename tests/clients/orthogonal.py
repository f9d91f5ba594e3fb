"""Prints QR factors, fits and SVDs from the library named, one number to a line.

The signs of singular vectors are free, so only products that cancel them are printed.
"""

import importlib
import sys

import numpy as np

random = np.random.default_rng(1)
client = sys.argv[1]
linalg = importlib.import_module(client + ".linalg")


def results(a, b):
    deficient = a[:, :9] @ a[:9]
    options = {"numpy": {"rcond": 1e-10}, "scipy": {"cond": 1e-10}}.get(client)
    if client == "torch":
        a, b, deficient = map(sys.modules["torch"].from_numpy, (a, b, deficient))
        options = {"rcond": 1e-10, "driver": "gelsd"}
    yield from linalg.qr(a)
    for matrix in (a, deficient):
        solution, _, rank, values = linalg.lstsq(matrix, b, **options)
        yield from (solution, rank, values)
        u, values, vt = linalg.svd(matrix, full_matrices=False)
        yield from (values, u[:, :9] @ vt[:9])


for rows, columns, unit in ((70, 40, 0), (35, 45, 1j)):
    x, y = random.standard_normal((2, rows, columns))
    for result in map(np.asarray, results(x + unit * y, y[:, :3] + unit)):
        print(*result.real.ravel(), *result.imag.ravel(), sep="\n")
