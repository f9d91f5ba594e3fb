"""Kernel ridge regression with a Gaussian kernel."""

from sklearn.kernel_ridge import KernelRidge
from stopwatch import centred, distance, reply, size, work

samples = size(8000)
x, y = centred(samples, 100), centred(samples)

with work():
    model = KernelRidge(alpha=1.0, kernel="rbf", gamma=0.05).fit(x, y)

some = slice(None, None, 50)
reply(distance(model.predict(x[some]) + model.dual_coef_[some], y[some]), tolerance=1e-9)
