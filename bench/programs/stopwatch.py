"""What the Python programs of `bench.py programs` share: sizes, data, the clock and the reply.

Each program takes one optional argument, a factor for its sizes. It makes its data, does its work
once inside `work()`, and passes the error of its result to `reply`.
"""

import contextlib
import ctypes
import math
import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

SHUNTBLAS_DEVICE_CALLS = 0
SMALLEST_SIZE = 8

_generator = np.random.default_rng(1)
_process = ctypes.CDLL(None)
_figures: dict[str, float] = {}


def size(full: int) -> int:
    return max(SMALLEST_SIZE, round(full * float(sys.argv[1]))) if sys.argv[1:] else full


def uniform(*shape: int) -> Any:
    """Random numbers from 0 to 1."""
    return _generator.random(shape)


def centred(*shape: int) -> Any:
    """Random numbers from -0.5 to 0.5."""
    numbers = uniform(*shape)
    numbers -= 0.5
    return numbers


def _call_if_loaded(name: str, *arguments: int) -> int:
    return getattr(_process, name)(*arguments) if hasattr(_process, name) else 0


@contextlib.contextmanager
def work() -> Iterator[None]:
    """Times the block, and counts the calls that a device finished in it."""
    _call_if_loaded("sampler_start")
    start = time.perf_counter()
    yield
    _figures["seconds"] = time.perf_counter() - start
    _call_if_loaded("sampler_stop")
    _figures["device_calls"] = _call_if_loaded("shuntblas_read_counter", SHUNTBLAS_DEVICE_CALLS)


def distance(got: Any, expected: Any) -> float:
    return float(np.linalg.norm(got - expected) / np.linalg.norm(expected))


def backward_error(a: Any, x: Any, b: Any) -> float:
    """The residual of a @ x = b, relative to the sizes of a and x."""
    return float(np.linalg.norm(a @ x - b) / (np.linalg.norm(a) * np.linalg.norm(x)))


def reply(*errors: float, tolerance: float = 1e-11, digest: float = 0) -> None:
    """An iterative fit has no residual to check, so it gives a digest that all runs must share."""
    error = float(np.max(errors)) / tolerance
    _figures.update(error=math.inf if math.isnan(error) else error, digest=digest)
    print("reply", *(f"{name}={value}" for name, value in _figures.items()))
