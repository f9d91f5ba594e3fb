"""Turns a call into a function to time, for each library. None stands for a missing routine."""

import ctypes
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from problem import Array, Call, Problem, Workspace
from scipy.linalg import cython_lapack

Runner = Callable[[], None]


def _as_array(argument: object, problem: Problem) -> Array:
    if isinstance(argument, str):
        return np.array(argument, "S1")
    if isinstance(argument, int | float):
        return np.array(argument, np.int32 if isinstance(argument, int) else problem.real_dtype)
    return argument


def _fortran_runner(address: int, arguments: Sequence[object], problem: Problem) -> Runner:
    """Makes the workspace query now, so that only the call itself is left to time."""
    types = {Workspace.WORK: problem.dtype, Workspace.IWORK: np.dtype(np.int32)}
    if problem.is_complex:
        types[Workspace.COMPLEX_RWORK] = problem.real_dtype
    info = np.array(0, np.int32)

    def runner_with(workspaces: dict[Workspace, list[object]]) -> Runner:
        arrays = [_as_array(part, problem) for argument in arguments for part in (
            workspaces.get(argument, []) if isinstance(argument, Workspace) else [argument])]
        lengths = [1 for argument in arguments if isinstance(argument, str)]
        routine = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * (len(arrays) + 1 + len(lengths)))(
            address)

        def run() -> None:
            routine(*(array.ctypes.data for array in (*arrays, info)), *lengths)
            if info != 0:
                raise SystemExit(f"a LAPACK call gave info = {info}")

        return run

    answers = {kind: np.zeros(1, dtype) for kind, dtype in types.items()}
    if any(argument is Workspace.WORK for argument in arguments):
        runner_with({kind: [answer, -1] for kind, answer in answers.items()})()
    # In single precision the answer may have been rounded down.
    sizes = {kind: math.ceil(float(answer[0].real) * (1 + 1e-6))
             for kind, answer in answers.items()}
    return runner_with({kind: [np.empty(size, types[kind]), size] for kind, size in sizes.items()})


def through_scipy(name: str, call: Call, problem: Problem) -> Runner | None:
    """SciPy's thin wrappers for Cython, which neither copy nor allocate."""
    capsule = ctypes.py_object(cython_lapack.__pyx_capi__[name])
    api = ctypes.pythonapi
    api.PyCapsule_GetName.restype = ctypes.c_char_p
    api.PyCapsule_GetPointer.restype = ctypes.c_void_p
    address = api.PyCapsule_GetPointer(capsule, api.PyCapsule_GetName(capsule))
    return _fortran_runner(address, call.arguments, problem)


def through_mkl(name: str, call: Call, problem: Problem) -> Runner | None:
    """The routines of MKL that are linked into PyTorch. Two drivers are made from their parts."""
    import torch

    if not torch.backends.mkl.is_available():
        return None
    library = ctypes.CDLL(str(Path(torch.__file__).parent / "lib" / "libtorch_cpu.so"))
    given = call.arguments
    steps = {name: given}
    if name[1:] == "gesv":
        steps = {name[0] + "getrf": [given[0], given[0], *given[2:5]],
                 name[0] + "getrs": ["N", *given]}
    elif name[1:] == "posv":
        steps = {name[0] + "potrf": [*given[:2], *given[3:5]], name[0] + "potrs": given}
    runners = []
    for step, arguments in steps.items():
        if not hasattr(library, step + "_"):
            return None
        address = ctypes.cast(library[step + "_"], ctypes.c_void_p).value or 0
        runners.append(_fortran_runner(address, arguments, problem))

    def run() -> None:
        for runner in runners:
            runner()

    return run


def through_torch(device: str, call: Call) -> Runner | None:
    """Copies the inputs to the device, and the results into arrays that are in use."""
    import torch

    on_gpu = call.on_gpu
    if not on_gpu or (device == "cuda" and not torch.cuda.is_available()):
        return None
    if device == "cuda":
        torch.backends.cuda.preferred_linalg_library("cusolver")

    def transposed(tensor: Any) -> Any:
        """A column-major matrix is contiguous this way, so that its copy is a plain one."""
        return tensor.mT if tensor.ndim == 2 else tensor

    def run() -> None:
        results = on_gpu(torch, *(torch.from_numpy(array).to(device) for array in call.inputs))
        for array, result in zip(call.outputs, results, strict=True):
            transposed(torch.from_numpy(array)).copy_(
                transposed(result).resolve_conj().contiguous())

    return run
