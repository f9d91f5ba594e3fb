"""Times the LAPACK calls that `bench.py lapack` asks for. It runs with shuntblas preloaded.

Each line of input is "CONTENDER ROUTINE FAMILY M N VECTORS LEAST_CALLS BUDGET GIVE_UP". It gets a
reply like those of time-blas, or an empty one if the contender lacks the routine.
"""

import ctypes
import functools
import math
import statistics
import sys
import time

import contenders
import numpy as np
import orthogonal
import solvers
from problem import Call, Problem

SHUNTBLAS_MODE_CPU = 1
SHUNTBLAS_DEVICE_CALLS = 0
MOST_CALLS = 20
SPIN_SECONDS = 0.12  # how long the threads of OpenBLAS keep the cores busy after a call

_shuntblas = ctypes.CDLL(None)
_given_mode = _shuntblas.shuntblas_get_mode()


@functools.lru_cache(maxsize=1)
def _prepare(routine: str, family: str, m: int, n: int, vectors: bool) -> tuple[Problem, Call]:
    problem = Problem(routine[0], m, n, vectors)
    return problem, getattr(solvers if hasattr(solvers, family) else orthogonal, family)(problem)


def _runner(contender: str, routine: str, call: Call, problem: Problem) -> contenders.Runner | None:
    try:
        if contender == "mkl":
            return contenders.through_mkl(routine, call, problem)
        if contender in ("cusolver", "torch-cpu"):
            return contenders.through_torch("cuda" if contender == "cusolver" else "cpu", call)
    except ModuleNotFoundError:
        return None
    return contenders.through_scipy(routine, call, problem)


def _timed(contender: str, run: contenders.Runner) -> tuple[float, bool]:
    """The seconds, and whether a device finished the call. All else here stays on the CPU."""
    before = _shuntblas.shuntblas_read_counter(SHUNTBLAS_DEVICE_CALLS)
    if contender == "shuntblas":
        _shuntblas.shuntblas_set_mode(_given_mode)
    start = time.perf_counter()
    run()
    seconds = time.perf_counter() - start
    _shuntblas.shuntblas_set_mode(SHUNTBLAS_MODE_CPU)
    return seconds, _shuntblas.shuntblas_read_counter(SHUNTBLAS_DEVICE_CALLS) > before


def _answer(contender: str, routine: str, family: str, *numbers: str) -> str:
    m, n, vectors, least_calls = map(int, numbers[:4])
    budget, give_up = map(float, numbers[4:])
    start = time.monotonic()
    problem, call = _prepare(routine, family, m, n, bool(vectors))
    run = _runner(contender, routine, call, problem)
    if not run:
        return ""
    # The last check used OpenBLAS, whose spinning threads would slow those of another library.
    if contender in ("shuntblas", "mkl"):
        time.sleep(max(0, start + SPIN_SECONDS - time.monotonic()))
    calls: list[tuple[float, bool]] = []
    while not calls or (calls[0][0] <= give_up and len(calls) < MOST_CALLS and (
            len(calls) < least_calls or sum(seconds for seconds, _ in calls[1:]) < budget)):
        problem.restore()
        calls.append(_timed(contender, run))
    # LAPACK's own syevr loses far more orthogonality than its other drivers.
    tolerance = (100 + (20 if family == "syevr" else 2) * max(m, n)) * np.finfo(problem.dtype).eps
    error = np.max(call.errors()) / tolerance
    warm = sorted(seconds for seconds, _ in calls)[:-1] or [calls[0][0]]
    return (f"seconds={statistics.median_low(warm)} calls={len(calls)} "
            f"device_calls={sum(reached for _, reached in calls[1:])} "
            f"error={math.inf if math.isnan(error) else error}")


def main() -> None:
    _shuntblas.shuntblas_set_mode(SHUNTBLAS_MODE_CPU)
    for request in sys.stdin:
        print("reply", _answer(*request.split()), flush=True)


if __name__ == "__main__":
    main()
