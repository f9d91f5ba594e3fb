"""Times whole, warm LAPACK calls beside OpenBLAS, MKL and cuSOLVER, in one process."""

import argparse
import sys
from collections.abc import Iterator

from . import lapack_cases, launch, report
from .lapack_cases import FAMILIES, LapackCase
from .launch import BENCH_SOURCES, BenchError, Reply, Worker
from .output import Records, geometric_mean, start_table
from .timer import NEVER

CPU_PEERS = ("openblas", "mkl")
PEERS = (*CPU_PEERS, "cusolver")
PROBE_SIZE = 1500
ONE_CALL_SECONDS = 0.25  # a CPU's first call that takes this long is as good as a warm one


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", nargs="*", type=lapack_cases.parse, metavar="CASE",
                        help="such as dgetrf:5000, zgesv:6000x10 or dsyevd:3000:values; "
                             "without any, the next three options make the cases")
    launch.add_list_argument(parser, "--routines", FAMILIES,
                             ("getrf", "gesv", "potrf", "geqrf", "syevd", "gesdd"))
    launch.add_list_argument(parser, "--precisions", tuple(lapack_cases.COSTS), ("d",))
    parser.add_argument("--sizes", default="2300,5000", metavar="LIST",
                        type=lambda text: list(map(lapack_cases.parse_shape, text.split(","))),
                        help="each N or MxN, for the routines that take it (default: %(default)s)")
    launch.add_list_argument(parser, "--peers", (*PEERS, "torch-cpu"), PEERS)
    launch.add_arguments(parser)
    parser.add_argument("--seconds", type=float, default=0.1,
                        help="time to spend on each figure's warm calls (default: 0.1)")
    parser.add_argument("--patience", type=float, default=2, metavar="SECONDS",
                        help="skip a CPU's call that would take longer (default: 2)")
    parser.add_argument("--python", default=sys.executable,
                        help="an interpreter with SciPy, and PyTorch for MKL and cuSOLVER")


class Comparison:
    def __init__(self, options: argparse.Namespace, worker: Worker) -> None:
        self._options = options
        self._worker = worker
        # For each peer and kind of call, the seconds for a unit of work at the last size.
        self._paces: dict[tuple[str, str, bool], float] = {}

    def _ask(self, contender: str, case: LapackCase, calls: int, seconds: float,
             give_up: float) -> Reply:
        reply = self._worker.ask(contender, case.routine, case.family, case.m, case.n,
                                 int(case.vectors), calls, seconds, give_up)
        if reply and contender in CPU_PEERS:
            self._paces[contender, case.family, case.vectors] = reply["seconds"] / case.work
        return reply

    def _pace(self, peer: str, case: LapackCase) -> float:
        return self._paces.get((peer, case.family, case.vectors), 0)

    def time(self, case: LapackCase) -> Iterator[tuple[str, Reply]]:
        """A peer that is skipped, or that lacks the routine, gets an empty reply."""
        options = self._options
        for peer in CPU_PEERS:
            if peer in options.peers and not self._pace(peer, case):
                self._ask(peer, case.shrunk_to(PROBE_SIZE), 2, 0, NEVER)
        yield "shuntblas", self._ask("shuntblas", case, 3, options.seconds, NEVER)
        for peer in options.peers:
            if peer not in CPU_PEERS:
                yield peer, self._ask(peer, case, 2, options.seconds, NEVER)
            elif self._pace(peer, case) * case.work <= options.patience:
                yield peer, self._ask(peer, case, 2, options.seconds, ONE_CALL_SECONDS)


def _chosen_cases(options: argparse.Namespace) -> list[LapackCase]:
    combined = (LapackCase(precision, family, *shape) for family in options.routines
                for precision in options.precisions for shape in options.sizes)
    chosen = options.cases or [case for case in combined if case.is_possible]
    if not chosen:
        raise BenchError("none of the routines takes any of the sizes")
    return chosen


def _speed_up(replies: dict[str, Reply], rivals: tuple[str, ...]) -> float | None:
    times = {name: reply["seconds"] for name, reply in replies.items()
             if reply and not report.is_wrong(reply)}
    best = min((times[name] for name in rivals if name in times), default=None)
    return best / times["shuntblas"] if best and "shuntblas" in times else None


def _ratio(value: float | None) -> str:
    return f"{value:.2f}" if value else "-"


def run(options: argparse.Namespace) -> None:
    """Time warm LAPACK calls beside OpenBLAS, MKL and cuSOLVER."""
    chosen = _chosen_cases(options)
    records = Records(options.csv, report.FIELDS)
    rivals = {"x CPU": CPU_PEERS, "x peer": PEERS}
    gains: dict[str, list[float | None]] = {heading: [] for heading in rivals}
    columns = (*options.peers, "shuntblas")
    show = start_table("case (times in ms)", *columns, "side", *rivals,
                       first_width=max(len(str(case)) for case in chosen))
    with Worker([options.python, "-B", BENCH_SOURCES / "lapack" / "worker.py"],
                {"SHUNTBLAS_MODE": "gpu", **launch.with_shuntblas(options)}) as worker:
        comparison = Comparison(options, worker)
        for case in chosen:
            replies = {name: reply for name, reply in comparison.time(case) if reply}
            for name, reply in replies.items():
                records.add(case=str(case), contender=name, **reply)
            for heading, names in rivals.items():
                gains[heading].append(_speed_up(replies, names))
            show(case, *(report.time_cell(replies.get(name)) for name in columns),
                 report.side_of(replies["shuntblas"]),
                 *(_ratio(column[-1]) for column in gains.values()))
    show("geometric mean", *[""] * (len(columns) + 1),
         *(_ratio(geometric_mean(column)) for column in gains.values()))
    if wrong := [f"{row['contender']} got {row['case']} wrong" for row in records.rows
                 if report.is_wrong(row)]:
        raise BenchError("; ".join(wrong))
