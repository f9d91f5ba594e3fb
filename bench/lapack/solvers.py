"""The calls of LU, Cholesky and the triangular routines. For a solver, n counts the right sides."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from problem import Array, Call, Problem, Workspace
from residuals import cholesky_times, distance, hermitian_times, lu_times, triangle_times


def _random_pivots(order: int) -> Array:
    return np.random.default_rng(1).integers(np.arange(1, order + 1), order + 1, dtype=np.int32)


def _solver(p: Problem, leading: Sequence[object], times: Callable[[Array], Array],
            inputs: Sequence[Array], on_gpu: Callable[..., Any]) -> Call:
    """A call whose arguments end with B, which it replaces by X. `times` applies A."""
    b = p.random(p.m, p.n)
    x, mix = p.working_copy(b), p.vector(p.n)

    def backward_error() -> list[float]:
        solution = x @ mix
        scale = np.linalg.norm(times(p.vector(p.m))) / np.sqrt(p.m / 12)
        return [np.linalg.norm(times(solution) - b @ mix) / (scale * np.linalg.norm(solution))]

    return Call([*leading, x, p.m], backward_error, [*inputs, x],
                lambda *operands: [on_gpu(*operands)], [x])


def getrf(p: Problem) -> Call:
    original, x = p.random(p.n, p.n), p.vector(p.n)
    a, pivots = p.working_copy(original), p.output(p.n, dtype=np.int32)
    return Call([p.n, p.n, a, p.n, pivots],
                lambda: [distance(lu_times(a, pivots, x), original @ x)],
                [a], lambda torch, a: torch.linalg.lu_factor(a), [a, pivots])


def getrs(p: Problem) -> Call:
    a, pivots = p.near_identity(p.m), _random_pivots(p.m)
    return _solver(p, ["N", p.m, p.n, a, p.m, pivots], lambda x: lu_times(a, pivots, x),
                   [a, pivots], lambda torch, a, pivots, b: torch.linalg.lu_solve(a, pivots, b))


def gesv(p: Problem) -> Call:
    original = p.random(p.m, p.m)
    a = p.working_copy(original)
    return _solver(p, [p.m, p.n, a, p.m, p.output(p.m, dtype=np.int32)], lambda x: original @ x,
                   [a], lambda torch, a, b: torch.linalg.solve(a, b))


def _identity_like(torch: Any, a: Any) -> Any:
    return torch.eye(len(a), dtype=a.dtype, device=a.device)


def getri(p: Problem) -> Call:
    factors, pivots, x = p.near_identity(p.n), _random_pivots(p.n), p.vector(p.n)
    a = p.working_copy(factors)
    return Call([p.n, a, p.n, pivots, Workspace.WORK],
                lambda: [distance(lu_times(factors, pivots, a @ x), x)], [a, pivots],
                lambda torch, a, pivots: [torch.linalg.lu_solve(a, pivots,
                                                                _identity_like(torch, a))], [a])


def potrf(p: Problem) -> Call:
    original, x = p.near_identity(p.n), p.vector(p.n)
    a = p.working_copy(original)
    return Call(["L", p.n, a, p.n],
                lambda: [distance(cholesky_times(a, x), hermitian_times(original, x))],
                [a], lambda torch, a: [torch.linalg.cholesky(a)], [a])


def potrs(p: Problem) -> Call:
    a = p.near_identity(p.m)
    return _solver(p, ["L", p.m, p.n, a, p.m], lambda x: cholesky_times(a, x),
                   [a], lambda torch, a, b: torch.cholesky_solve(b, a))


def posv(p: Problem) -> Call:
    original = p.near_identity(p.m)
    a = p.working_copy(original)
    return _solver(p, ["L", p.m, p.n, a, p.m], lambda x: hermitian_times(original, x),
                   [a], lambda torch, a, b: torch.cholesky_solve(b, torch.linalg.cholesky(a)))


def potri(p: Problem) -> Call:
    factor, x = p.near_identity(p.n), p.vector(p.n)
    a = p.working_copy(factor)
    return Call(["L", p.n, a, p.n],
                lambda: [distance(cholesky_times(factor, hermitian_times(a, x)), x)],
                [a], lambda torch, a: [torch.cholesky_inverse(a)], [a])


def trtrs(p: Problem) -> Call:
    a = p.near_identity(p.m)
    return _solver(p, ["L", "N", "N", p.m, p.n, a, p.m], lambda x: triangle_times(a, x, lower=1),
                   [a], lambda torch, a, b: torch.linalg.solve_triangular(a, b, upper=False))


def trtri(p: Problem) -> Call:
    original, x = p.near_identity(p.n), p.vector(p.n)
    a = p.working_copy(original)
    return Call(["L", "N", p.n, a, p.n],
                lambda: [distance(triangle_times(original, triangle_times(a, x, lower=1), lower=1),
                                  x)],
                [a], lambda torch, a: [torch.linalg.solve_triangular(a, _identity_like(torch, a),
                                                                     upper=False)], [a])
