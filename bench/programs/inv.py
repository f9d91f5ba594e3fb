"""The inverse of a general matrix."""

import numpy as np
from stopwatch import backward_error, centred, reply, size, work

n = size(5500)
a = centred(n, n)

with work():
    inverse = np.linalg.inv(a)

b = centred(n)
reply(backward_error(a, inverse @ b, b))
