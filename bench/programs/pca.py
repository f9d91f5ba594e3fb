"""The principal components that explain 95% of the variance."""

from sklearn.decomposition import PCA
from stopwatch import centred, distance, reply, size, uniform, work

features = size(2000)
x = centred(size(8000), features) * uniform(features)

with work():
    model = PCA(n_components=0.95)
    scores = model.fit_transform(x)

x -= x.mean(axis=0)
mix = centred(model.n_components_)
direction = mix @ model.components_
scaled = (mix * model.explained_variance_) @ model.components_
reply(distance(scores @ mix, x @ direction), distance((x @ direction) @ x / (len(x) - 1), scaled))
