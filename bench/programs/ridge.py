"""Ridge regression with many more samples than features."""

from sklearn.linear_model import Ridge
from stopwatch import centred, distance, reply, size, work

samples, features = size(25000), size(4000)
x, y = centred(samples, features), centred(samples)

with work():
    model = Ridge(alpha=1.0).fit(x, y)

reply(distance((y - x @ model.coef_ - model.intercept_) @ x, model.coef_), tolerance=1e-8)
