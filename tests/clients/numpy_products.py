"""Prints every element of some NumPy products, one number to a line."""
import numpy as np

random = np.random.default_rng(1)
results = []
for dtype in (np.float32, np.float64, np.complex64, np.complex128):
    # Small integers keep single precision exact.
    a, b = (random.integers(-3, 4, shape).astype(dtype) for shape in ((70, 50), (50, 60)))
    if np.iscomplexobj(a):
        a += 1j * a[::-1]
    results += [a @ b, b.T @ a.T, a[:40, :30] @ b[:30, 5:], a.T @ a, a @ a.T]
results.append(np.cov(random.standard_normal((40, 90))))

for result in results:
    print(*result.real.ravel(), *result.imag.ravel(), sep="\n")
