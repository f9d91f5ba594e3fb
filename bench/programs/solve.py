"""A dense linear system with one right-hand side."""

import numpy as np
from stopwatch import backward_error, centred, reply, size, work

n = size(9000)
a, b = centred(n, n), centred(n)

with work():
    x = np.linalg.solve(a, b)

reply(backward_error(a, x, b), tolerance=1e-13)
