"""The calls of QR, least squares, the eigenproblem and the SVD."""

from collections.abc import Callable
from typing import Any

import numpy as np
from problem import Array, Call, Problem, Workspace
from residuals import adjoint_times, distance, hermitian_times, q_times, triangle_times

WORK, RWORK, IWORK = Workspace


def _reflectors(p: Problem) -> tuple[Array, Array]:
    a = p.random(p.m, p.n, 1 / np.sqrt(p.m))
    return a, np.array([2 / (1 + np.sum(abs(a[j + 1:, j]) ** 2)) for j in range(p.n)], p.dtype)


def geqrf(p: Problem) -> Call:
    original, x = p.random(p.m, p.n), p.vector(p.n)
    a, tau = p.working_copy(original), p.output(p.n)
    return Call([p.m, p.n, a, p.m, tau, WORK],
                lambda: [distance(q_times(a, tau, triangle_times(a[:p.n], x)), original @ x)],
                [a], lambda torch, a: torch.geqrf(a), [a, tau])


def orgqr(p: Problem) -> Call:
    (reflectors, tau), x = _reflectors(p), p.vector(p.n)
    a = p.working_copy(reflectors)
    return Call([p.m, p.n, p.n, a, p.m, tau, WORK],
                lambda: [distance(a @ x, q_times(reflectors, tau, x))],
                [a, tau], lambda torch, a, tau: [torch.linalg.householder_product(a, tau)], [a])


def ormqr(p: Problem) -> Call:
    (a, tau), original, x = _reflectors(p), p.random(p.m, p.n), p.vector(p.n)
    c = p.working_copy(original)
    return Call(["L", "N", p.m, p.n, p.n, a, p.m, tau, c, p.m, WORK],
                lambda: [distance(c @ x, q_times(a, tau, original @ x))],
                [a, tau, c], lambda torch, a, tau, c: [torch.ormqr(a, tau, c)], [c])


def _least_squares(p: Problem) -> tuple[Array, Array, Callable[[], list[float]]]:
    original, b = p.random(p.m, p.n), p.random(p.m, 1)
    a, x = p.working_copy(original), p.working_copy(b)

    def normal_equations_error() -> list[float]:
        solution = x[:p.n, 0]
        gradient = adjoint_times(original, original @ solution - b[:, 0])
        return [np.linalg.norm(gradient) / (p.m * np.linalg.norm(solution))]

    return a, x, normal_equations_error


def gels(p: Problem) -> Call:
    a, x, errors = _least_squares(p)
    return Call(["N", p.m, p.n, 1, a, p.m, x, p.m, WORK], errors, [a, x],
                lambda torch, a, b: [torch.linalg.lstsq(a, b, driver="gels").solution], [x[:p.n]])


def _real_workspace(p: Problem, length: int) -> list[Array]:
    return [np.empty(length, p.real_dtype)] if p.is_complex else []


def gelsd(p: Problem) -> Call:
    a, x, errors = _least_squares(p)
    return Call([p.m, p.n, 1, a, p.m, x, p.m, p.output(p.n, dtype=p.real_dtype), -1.0, 0, WORK,
                 *_real_workspace(p, 400 * p.n + 4000), np.empty(100 * p.n, np.int32)], errors)


def _squares_error(values: Array, expected: float) -> list[float]:
    return [abs(np.sum(values.astype(float) ** 2) / expected - 1)]


def _squared_norm(a: Array, lower_only: bool = False) -> float:
    return sum(float(np.sum(abs(a[j * lower_only:, j]) ** 2)) for j in range(a.shape[1]))


def _eigen_errors(p: Problem, a: Array, values: Array, z: Array,
                  b: Array | None = None) -> list[float]:
    if not p.vectors and b is None:
        return _squares_error(values, 2 * _squared_norm(a, True) - np.sum(abs(a.diagonal()) ** 2))

    def b_times(x: Array) -> Array:
        return x if b is None else hermitian_times(b, x)

    x = p.vector(p.n)
    return [distance(b_times(z @ (values * x)), hermitian_times(a, z @ x)),
            distance(adjoint_times(z, b_times(z @ x)), x)]


def _standard_eigenproblem(p: Problem, arguments: Callable[[Array, Array], list[object]],
                           z: Array | None = None) -> Call:
    original, values = p.hermitian(p.n), p.output(p.n, dtype=p.real_dtype)
    a = p.working_copy(original)
    vectors = a if z is None else z
    return Call(["V" if p.vectors else "N", *arguments(a, values)],
                lambda: _eigen_errors(p, original, values, vectors), [a],
                lambda torch, a: torch.linalg.eigh(a) if p.vectors else [torch.linalg.eigvalsh(a)],
                [values, vectors][:1 + p.vectors])


def syevd(p: Problem) -> Call:
    return _standard_eigenproblem(p, lambda a, w: ["L", p.n, a, p.n, w, WORK, RWORK, IWORK])


def syev(p: Problem) -> Call:
    return _standard_eigenproblem(
        p, lambda a, w: ["L", p.n, a, p.n, w, WORK, *_real_workspace(p, 3 * p.n)])


def syevr(p: Problem) -> Call:
    z, support = p.output(p.n, p.n), p.output(2 * p.n, dtype=np.int32)
    return _standard_eigenproblem(p, lambda a, w: [
        "A", "L", p.n, a, p.n, 0.0, 0.0, 0, 0, 0.0, 0, w, z, p.n, support, WORK, RWORK, IWORK], z)


def _generalised_on_gpu(torch: Any, a: Any, b: Any) -> list[Any]:
    factor = torch.linalg.cholesky(b)
    half = torch.linalg.solve_triangular(factor, a.tril() + a.tril(-1).mH, upper=False)
    values, z = torch.linalg.eigh(torch.linalg.solve_triangular(factor, half.mH, upper=False))
    return [values, torch.linalg.solve_triangular(factor.mH, z, upper=True), factor]


def _generalised_eigenproblem(p: Problem, workspaces: list[object]) -> Call:
    original_a, original_b = p.hermitian(p.n), p.near_identity(p.n)
    a, b = p.working_copy(original_a), p.working_copy(original_b)
    values = p.output(p.n, dtype=p.real_dtype)
    return Call([1, "V", "L", p.n, a, p.n, b, p.n, values, *workspaces],
                lambda: _eigen_errors(p, original_a, values, a, original_b),
                [a, b], _generalised_on_gpu, [values, a, b])


def sygvd(p: Problem) -> Call:
    return _generalised_eigenproblem(p, [WORK, RWORK, IWORK])


def sygv(p: Problem) -> Call:
    return _generalised_eigenproblem(p, [WORK, *_real_workspace(p, 3 * p.n)])


def _svd(p: Problem, job_count: int, workspaces: list[object]) -> Call:
    k = min(p.m, p.n)
    original, x, y = p.random(p.m, p.n), p.vector(p.n), p.vector(k)
    a, s = p.working_copy(original), p.output(k, dtype=p.real_dtype)
    u, vh = p.output(p.m, k), p.output(k, p.n)

    def errors() -> list[float]:
        if not p.vectors:
            return _squares_error(s, _squared_norm(original))
        return [distance(u @ (s * (vh @ x)), original @ x), distance(adjoint_times(u, u @ y), y),
                distance(vh @ adjoint_times(vh, y), y)]

    def on_gpu(torch: Any, a: Any) -> Any:
        driver = "gesvd" if a.is_cuda else None  # PyTorch's default, gesvdj, is less accurate
        if p.vectors:
            return torch.linalg.svd(a, full_matrices=False, driver=driver)
        return [torch.linalg.svdvals(a, driver=driver)]

    return Call([*["S" if p.vectors else "N"] * job_count, p.m, p.n, a, p.m, s, u, p.m, vh, k, WORK,
                 *workspaces], errors, [a], on_gpu, [u, s, vh] if p.vectors else [s])


def gesdd(p: Problem) -> Call:
    k = min(p.m, p.n)
    return _svd(p, 1, [*_real_workspace(p, k * (5 * k + 2 * max(p.m, p.n) + 7)),
                       np.empty(8 * k, np.int32)])


def gesvd(p: Problem) -> Call:
    return _svd(p, 2, [*_real_workspace(p, 5 * min(p.m, p.n))])
