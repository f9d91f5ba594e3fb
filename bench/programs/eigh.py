"""All eigenvalues and eigenvectors of a symmetric matrix."""

import numpy as np
from stopwatch import centred, distance, reply, size, work

n = size(4000)
a = centred(n, n)
a = a + a.T

with work():
    values, vectors = np.linalg.eigh(a)

x = centred(n)
reply(distance(vectors @ (values * (x @ vectors)), a @ x), distance(vectors @ (x @ vectors), x))
