"""The correlation matrix of many time series."""

import numpy as np
from stopwatch import centred, distance, reply, size, uniform, work

series = uniform(size(5000), size(15000))

with work():
    correlation = np.corrcoef(series)

series -= series.mean(axis=1, keepdims=True)
norms = np.sqrt(np.einsum("ij,ij->i", series, series))
x = centred(len(series))
reply(distance(correlation @ x, series @ ((x / norms) @ series) / norms))
