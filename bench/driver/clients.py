"""NumPy, PyTorch and scikit-learn, with and without the library."""

import argparse
import re
import sys

from . import launch, report
from .launch import BENCH_SOURCES, WARM_UP_SECONDS, BenchError, Worker
from .output import Records, milliseconds, start_table

DEFAULT_WORKLOADS = ("matmul:float64:8192", "matmul:float32:8192", "matmul:complex128:4096",
                     "matmul:complex64:4096", "gram:float64:8192", "torch:float32:8192",
                     "ridge:float64:2048x2048x32768")
FIELDS = ("workload", "alone_seconds", "seconds", "calls", "device_calls", "error")


def _workload(text: str) -> str:
    size = r"[1-9]\d{0,6}"
    if not re.fullmatch(r"(matmul|gram|torch|ridge):(float32|float64|complex64|complex128):"
                        f"{size}(x{size}x{size})?", text.lower()):
        raise argparse.ArgumentTypeError(f"'{text}' is not matmul|gram|torch|ridge:DTYPE:N|MxNxK")
    return text.lower()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("workloads", nargs="*", type=_workload, default=DEFAULT_WORKLOADS,
                        metavar="KIND:DTYPE:SHAPE", help=f"default: {' '.join(DEFAULT_WORKLOADS)}")
    launch.add_arguments(parser)
    parser.add_argument("--python", default=sys.executable, help="the interpreter to time")


def run(options: argparse.Namespace) -> None:
    """Time Python programs with and without the library."""
    command = [options.python, BENCH_SOURCES / "client.py"]
    records = Records(options.csv, FIELDS)
    show = start_table("workload", "alone, ms", "preloaded, ms", "speed-up", "side", "result",
                       first_width=max(map(len, options.workloads)))
    with Worker(command, {}) as plain, Worker(command, launch.with_shuntblas(options)) as preloaded:
        warm_up_seconds = WARM_UP_SECONDS
        for workload in options.workloads:
            alone = plain.ask(workload, 0)
            if not alone:
                show(workload, "not installed")
                continue
            ours = preloaded.ask(workload, warm_up_seconds)
            if ours["device_calls"]:  # it is open now, so later workloads need no long wait
                warm_up_seconds = 3
            ours["error"] = max(ours["error"], alone["error"])
            records.add(workload=workload, alone_seconds=alone["seconds"], **ours)
            show(workload, milliseconds(alone["seconds"]), milliseconds(ours["seconds"]),
                 f"{alone['seconds'] / ours['seconds']:.2f}x", report.side_of(ours),
                 "WRONG" if report.is_wrong(ours) else "right")
    if any(map(report.is_wrong, records.rows)):
        raise BenchError("a result is wrong")
