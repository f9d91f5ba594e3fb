"""One product of two square matrices."""

from stopwatch import centred, distance, reply, size, work

n = size(7500)
a, b = centred(n, n), centred(n, n)

with work():
    c = a @ b

x = centred(n)
reply(distance(c @ x, a @ (b @ x)))
