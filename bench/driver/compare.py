"""Times shuntblas and its peers on the same cases, one process after another."""

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from . import cases, launch, report, suites, timer
from .cases import Case
from .launch import CUDA_LIBRARIES, NVBLAS_TILES, BenchError, Reply, Variables
from .output import Records, milliseconds
from .timer import HOPELESS, Timer

PEERS = ("floor", "nvblas", "cublas", "clblast", "openblas")
ONE_OFF_SECONDS = 0.25  # what a first call may spend on loading kernels and allocating


def add_arguments(parser: argparse.ArgumentParser) -> None:
    suites.add_arguments(parser, "gemm")
    launch.add_arguments(parser)
    timer.add_arguments(parser, seconds=0.05)
    report.add_sort_argument(parser)
    launch.add_list_argument(parser, "--peers", PEERS, PEERS)
    parser.add_argument("--variant", nargs="+", action="append", metavar=("LABEL", "NAME=VALUE"),
                        help="a column for shuntblas with these variables; may be repeated")
    parser.add_argument("--patience", type=float, default=0.25, metavar="SECONDS",
                        help="skip hopeless OpenBLAS calls longer than this (default: 0.25)")
    parser.add_argument("--quiet", action="store_true", help="print only the table")


class Comparison:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.cases = suites.select(options)
        self.program = launch.built(options, "bench/time-blas")
        self.records = Records(options.csv, report.FIELDS)
        self.best_peer: dict[Case, float] = {}
        self.failures: list[str] = []

    def record(self, case: Case, contender: str, result: Reply) -> None:
        self.records.add(case=str(case), contender=contender, **result)
        wrong = report.is_wrong(result)
        if wrong:
            self.failures.append(f"{contender} got {case} wrong")
        elif contender.startswith(report.PEER_NAMES):
            self.best_peer[case] = min(result["seconds"], self.best_peer.get(case, math.inf))
        if not self.options.quiet:
            print(contender, case, milliseconds(result["seconds"]), "ms" + " WRONG" * wrong,
                  file=sys.stderr)

    def time_shuntblas(self, label: str, settings: Variables) -> None:
        preloaded = [case for case in self.cases if case.interface != "link"]
        linked = [case for case in self.cases if case.interface == "link"]
        if preloaded:
            variables = launch.with_shuntblas(self.options) | settings
            self._time_ours(label, preloaded, self.program, variables)
        if linked:
            variables = launch.search_first(launch.library_folder(self.options))
            self._time_ours(label, linked, launch.built(self.options, "bench/time-blas-linked"),
                            variables | dict(self.options.set) | settings)

    def _time_ours(self, label: str, chosen: list[Case], program: str | Path,
                   variables: Variables) -> None:
        with Timer(program, variables) as worker:
            if not self.options.no_warm_up:
                worker.warm_up(chosen)
            for case in chosen:
                self.record(case, label, worker.time(case, self.options.seconds, calls=4))

    def hopeless_seconds(self, case: Case) -> float:
        return HOPELESS * self.best_peer.get(case, math.inf)

    def time_peer(self, name: str, variables: Variables, backend: str | None,
                  wanted: Callable[[Timer, Case], bool]) -> None:
        results, started = {}, set()
        with Timer(self.program, variables, backend) as worker:
            for case in self.cases:
                if not wanted(worker, case):
                    continue
                if case.routine not in started:  # so that loading kernels does not look hopeless
                    worker.time(cases.square(case.routine, min(512, *case.shape)), calls=1)
                    started.add(case.routine)
                same_call = replace(case, interface="fortran")
                if same_call not in results:
                    give_up = self.hopeless_seconds(case) + ONE_OFF_SECONDS
                    results[same_call] = worker.time(same_call, self.options.seconds, 2, give_up)
                self.record(case, name, results[same_call])

    def time_nvblas(self, tile: int) -> None:
        # Once a tile holds the whole case, a larger one does the same.
        smaller = max((other for other in NVBLAS_TILES if other < tile), default=0)
        self.time_peer(f"nvblas-{tile}", launch.with_nvblas(self.program, tile), "fortran",
                       lambda _, case: max(case.shape) > smaller)

    def openblas_has_hope(self, worker: Timer, case: Case) -> bool:
        limit = max(self.options.patience, self.hopeless_seconds(case))
        return limit == math.inf or worker.least_cpu_seconds(case) <= limit

    def measure_floor(self) -> None:
        size = max(1, int(report.KERNEL_RATE_SIZE / self.options.shrink))
        with Timer(self.program, launch.search_first(CUDA_LIBRARIES), "cublas") as worker:
            link = worker.ask("link")
            rates = {}
            for precision in dict.fromkeys(case.real_precision for case in self.cases):
                probe = cases.square(precision + "gemm", size)
                rates[precision] = probe.operations / worker.time(probe, calls=3)["kernel_seconds"]
        print("floor:", *(f"{name} {rate / 1e9:.1f} GB/s," for name, rate in link.items()),
              ", ".join(f"cuBLAS {p}gemm {rate / 1e12:.1f} TFLOP/s" for p, rate in rates.items()))
        for case in self.cases:
            up, down = case.input_bytes, case.output_bytes
            floor = max(up / link["upload"], down / link["download"], (up + down) / link["two_way"])
            self.records.add(case=str(case), contender="floor", seconds=floor)
            # Arithmetic sets no floor, since a product made from integer ones can beat cuBLAS.
            self.records.add(case=str(case), contender="ideal",
                             seconds=max(floor, case.operations / rates[case.real_precision]))

    def peer_steps(self) -> Iterator[tuple[str, Callable[..., None], tuple[object, ...]]]:
        """The fastest peers come first, so that the slow ones can be cut short."""
        yield "floor", self.measure_floor, ()
        for tile in NVBLAS_TILES:
            yield "nvblas", self.time_nvblas, (tile,)
        yield "cublas", self.time_peer, (
            "cublas", launch.search_first(CUDA_LIBRARIES), "cublas", lambda *_: True)
        yield "clblast", self.time_peer, (
            "clblast", {}, "clblast", lambda _, case: case.family == "gemm")
        yield "openblas", self.time_peer, ("openblas", {}, "fortran", self.openblas_has_hope)


def _variants(options: argparse.Namespace) -> dict[str, Variables]:
    """The label and the variables of each column for shuntblas."""
    variants = {}
    for label, *words in options.variant or [["shuntblas"]]:
        if "=" in label or label in variants or label.startswith((*PEERS, *report.YARDSTICKS)):
            raise BenchError(f"--variant needs a label of its own first, not '{label}'")
        try:
            variants[label] = dict(map(launch.setting, words))
        except argparse.ArgumentTypeError as error:
            raise BenchError(f"--variant: {error}") from None
    return variants


def run(options: argparse.Namespace) -> None:
    """Time shuntblas beside OpenBLAS, NVBLAS, cuBLAS and CLBlast."""
    variants = _variants(options)
    comparison = Comparison(options)
    try:
        for label, settings in variants.items():
            try:
                comparison.time_shuntblas(label, settings)
            except BenchError as error:
                comparison.failures.append(f"{label}: {error}")
        for name, step, arguments in comparison.peer_steps():
            try:
                if name in options.peers:
                    step(*arguments)
            except BenchError as error:
                print(f"{name} is missing or incomplete: {error}")
    finally:
        report.print_report(report.Results(comparison.records.rows), options.sort)
    if comparison.failures:
        raise BenchError("; ".join(comparison.failures))
