"""Non-negative matrix factorisation by multiplicative updates."""

import numpy as np
from sklearn.decomposition import NMF
from stopwatch import distance, reply, size, uniform, work

x = uniform(size(8000), size(5000))

with work():
    model = NMF(size(256), init="random", solver="mu", max_iter=20, tol=0, random_state=0)
    w = model.fit_transform(x)

# The updates never give a negative entry, and they bring the sum of the fit close to that of x.
h = model.components_
is_plausible = min(w.min(), h.min()) >= 0 and distance(w.sum(0) @ h.sum(1), x.sum()) < 0.1
reply(0 if is_plausible else np.inf, digest=model.reconstruction_err_)
