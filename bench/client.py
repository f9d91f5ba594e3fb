"""An ordinary Python program for `bench.py clients` to time.

Each line of input is "KIND:DTYPE:SHAPE WARM_UP_SECONDS" and gets a reply like those of time-blas,
or an empty one if a package is missing. A workload returns the function to time, and one that
turns its result into two vectors that must agree. The checks use no level-3 BLAS.
"""

import ctypes
import math
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

GENERATOR = np.random.default_rng(1)
SHUNTBLAS_DEVICE_CALLS = 0
BUDGET_SECONDS = 0.5
MOST_CALLS = 50

Array = Any
Check = Callable[[Array], tuple[Array, Array]]
Workload = tuple[Callable[[], Array], Check]


def random_array(dtype: str, *shape: int) -> Array:
    array = np.empty(shape, dtype)
    numbers = array.view(array.real.dtype)
    GENERATOR.random(dtype=numbers.dtype, out=numbers)
    numbers -= 0.5
    return array


def product_check(a: Array, b: Array) -> Check:
    x = random_array(b.dtype, b.shape[1])
    return lambda product: (np.asarray(product) @ x, a @ (b @ x))


def matmul(dtype: str, m: int, n: int, k: int) -> Workload:
    a, b = random_array(dtype, m, k), random_array(dtype, k, n)
    return lambda: a @ b, product_check(a, b)


def gram(dtype: str, _: int, n: int, k: int) -> Workload:
    a = random_array(dtype, k, n)
    return lambda: a.T @ a, product_check(a.T, a)


def torch_matmul(dtype: str, m: int, n: int, k: int) -> Workload:
    import torch

    a, b = random_array(dtype, m, k), random_array(dtype, k, n)
    left, right = torch.from_numpy(a), torch.from_numpy(b)
    return lambda: left @ right, product_check(a, b)


def ridge(dtype: str, _: int, features: int, samples: int) -> Workload:
    from sklearn.linear_model import Ridge

    x, y = random_array(dtype, samples, features), random_array(dtype, samples)
    model = Ridge(alpha=1, fit_intercept=False, copy_X=False)
    return lambda: model.fit(x, y).coef_, lambda weights: (x.T @ (x @ weights) + weights, x.T @ y)


WORKLOADS = {"matmul": matmul, "gram": gram, "torch": torch_matmul, "ridge": ridge}


def device_calls() -> int:
    read_counter = getattr(ctypes.CDLL(None), "shuntblas_read_counter", None)
    return read_counter(SHUNTBLAS_DEVICE_CALLS) if read_counter else 0


def timed(function: Callable[[], Array]) -> tuple[Array, float, bool]:
    """The result, the seconds, and whether a device took part."""
    before = device_calls()
    start = time.perf_counter()
    result = function()
    return result, time.perf_counter() - start, device_calls() > before


def answer(workload: str, warm_up_seconds: str) -> str:
    kind, dtype, shape = workload.split(":")
    m, n, k = ([int(size) for size in shape.split("x")] * 3)[:3]
    function, check = WORKLOADS[kind](dtype, m, n, k)
    deadline = time.monotonic() + float(warm_up_seconds)
    while not timed(function)[2] and time.monotonic() < deadline:
        pass
    times: list[float] = []
    on_device = 0
    while sum(times) < BUDGET_SECONDS and len(times) < MOST_CALLS:
        result, seconds, reached = timed(function)
        times.append(seconds)
        on_device += reached
    got, expected = check(result)
    tolerance = (8 + 2 * math.sqrt(k)) * np.finfo(dtype).eps
    error = np.linalg.norm(got - expected) / np.linalg.norm(expected) / tolerance
    return (f"seconds={statistics.median(times)} calls={len(times) + 1} device_calls={on_device} "
            f"error={math.inf if math.isnan(error) else error}")


def main() -> None:
    for request in sys.stdin:
        try:
            print("reply", answer(*request.split()), flush=True)
        except ModuleNotFoundError:
            print("reply", flush=True)


if __name__ == "__main__":
    main()
