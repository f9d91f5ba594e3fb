"""The transition probabilities of a Markov chain in continuous time."""

import numpy as np
from scipy.linalg import expm
from stopwatch import centred, distance, reply, size, uniform, work

n = size(3200)
rates = uniform(n, n) * (8 / n)
rates[np.diag_indices(n)] -= rates.sum(axis=1)

with work():
    transitions = expm(rates)

x = centred(n)
term, taylor_sum = x, x
for order in range(1, 40):
    term = rates @ term / order
    taylor_sum = taylor_sum + term
reply(distance(transitions @ x, taylor_sum), tolerance=1e-10)
