"""A least-squares fit."""

from scipy.linalg import lstsq
from stopwatch import centred, distance, reply, size, work

m, n = size(16000), size(2200)
a, b = centred(m, n), centred(m)

with work():
    x, _, rank, _ = lstsq(a, b)

reply(distance((a @ x) @ a, b @ a), n - rank)
