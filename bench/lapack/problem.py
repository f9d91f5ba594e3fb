"""The random matrices of a LAPACK call, and the description of that call."""

import dataclasses
import enum
import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

TYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}
THREADS = min(16, len(os.sched_getaffinity(0)))

Array = Any
_pool = ThreadPoolExecutor(THREADS)


class Workspace(enum.Enum):
    """Stands for an array and its length, which a workspace query gives."""

    WORK = enum.auto()
    COMPLEX_RWORK = enum.auto()  # left out of the real routines
    IWORK = enum.auto()


@dataclasses.dataclass
class Call:
    """`arguments` are LAPACK's, without `info`. `errors` are relative, and use no level-3 BLAS."""

    arguments: Sequence[object]
    errors: Callable[[], Sequence[float]]
    # The same in PyTorch: the arrays to upload, a function of torch and them, and where its
    # results go.
    inputs: Sequence[Array] = ()
    on_gpu: Callable[..., Sequence[Any]] | None = None
    outputs: Sequence[Array] = ()


def _for_column_blocks(function: Callable[[int, slice], object], columns: int) -> None:
    width = math.ceil(columns / THREADS)
    list(_pool.map(lambda start: function(start, slice(start, start + width)),
                   range(0, columns, width)))


def _copy(target: Array, source: Array) -> None:
    _for_column_blocks(lambda _, block: np.copyto(target[:, block], source[:, block]),
                       source.shape[1])


class Problem:
    def __init__(self, precision: str, m: int, n: int, vectors: bool) -> None:
        self.dtype: Any = np.dtype(TYPES[precision])
        self.is_complex = self.dtype.kind == "c"
        self.real_dtype: Any = np.finfo(self.dtype).dtype
        self.m, self.n, self.vectors = m, n, vectors
        self._seed = 0
        self._overwritten: list[tuple[Array, Array]] = []
        self._outputs: list[Array] = []

    def random(self, rows: int, columns: int, scale: float = 1) -> Array:
        matrix = np.empty((rows, columns), self.dtype, order="F")
        self._seed += 1

        def fill(start: int, block: slice) -> None:
            numbers = matrix[:, block].T.view(self.real_dtype)
            np.random.default_rng([self._seed, start]).random(dtype=self.real_dtype, out=numbers)
            numbers -= 0.5
            numbers *= scale

        _for_column_blocks(fill, columns)
        return matrix

    def vector(self, length: int) -> Array:
        return self.random(length, 1)[:, 0]

    def hermitian(self, order: int) -> Array:
        """Only the lower triangle counts."""
        matrix = self.random(order, order)
        np.fill_diagonal(matrix, matrix.diagonal().real)
        return matrix

    def near_identity(self, order: int) -> Array:
        """Its lower triangle gives a positive definite matrix, and each triangle a good factor."""
        matrix = self.random(order, order, 0.5 / math.sqrt(order))
        np.fill_diagonal(matrix, matrix.diagonal().real + 1)
        return matrix

    def output(self, *shape: int, dtype: Any = None) -> Array:
        """Memory in use. `restore` resets it, so that no check sees an earlier call's result."""
        self._outputs.append(np.ones(shape, self.dtype if dtype is None else dtype, order="F"))
        return self._outputs[-1]

    def working_copy(self, original: Array) -> Array:
        """A matrix for the call to overwrite, which `restore` fills."""
        self._overwritten.append((np.empty_like(original), original))
        return self._overwritten[-1][0]

    def restore(self) -> None:
        for working, original in self._overwritten:
            _copy(working, original)
        for output in self._outputs:
            output.fill(1)
