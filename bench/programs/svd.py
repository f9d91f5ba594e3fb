"""The singular value decomposition of a square matrix."""

import numpy as np
from stopwatch import centred, distance, reply, size, work

n = size(2500)
a = centred(n, n)

with work():
    u, s, vt = np.linalg.svd(a)

x = centred(n)
reply(distance(u @ (s * (vt @ x)), a @ x), distance((u @ x) @ u, x), distance((vt @ x) @ vt, x))
