"""The table of a comparison, from its rows or from its CSV file."""

import argparse
import csv
import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

from . import cases
from .cases import Case
from .launch import BenchError
from .output import Row, figure, geometric_mean, milliseconds, print_table

FIELDS = ("case", "contender", "seconds", "kernel_seconds", "error", "calls", "device_calls")
PEER_NAMES = ("openblas", "nvblas", "cublas", "clblast")
YARDSTICKS = ("floor", "ideal")
HEADLINE_SIZES = (2048, 4096, 8192, 16384)
KERNEL_RATE_SIZE = 8192

ScoreColumn = tuple[str, Callable[[Case], float | None], Callable[[float], str]]


def is_wrong(row: Row) -> bool:
    return not row.get("error", 0) <= 1


class Results:
    """For each case and column, one row. NVBLAS's column holds its best tile size."""

    def __init__(self, rows: list[Row]) -> None:
        self._rows: dict[tuple[Case, str], Row] = {}
        for row in sorted(rows, key=lambda row: (is_wrong(row), row["seconds"])):
            column = "nvblas" if row["contender"].startswith("nvblas") else row["contender"]
            self._rows.setdefault((cases.parse(row["case"]), column), row)
        self.cases = [cases.parse(text) for text in dict.fromkeys(row["case"] for row in rows)]
        columns = {column for _, column in self._rows}
        self.peers = [name for name in PEER_NAMES if name in columns]
        self.yardsticks = [name for name in YARDSTICKS if name in columns]
        self.ours = [name for name in dict.fromkeys(row["contender"] for row in rows)
                     if not name.startswith((*PEER_NAMES, *YARDSTICKS))]

    def row(self, case: Case, column: str) -> Row | None:
        return self._rows.get((case, column))

    def seconds(self, case: Case, column: str) -> float | None:
        """None unless there is a time for a right result."""
        row = self.row(case, column)
        return row["seconds"] if row and not is_wrong(row) else None

    def teraflops(self, case: Case, column: str) -> float | None:
        seconds = self.seconds(case, column)
        return seconds and case.operations / seconds / 1e12

    def speed_up(self, case: Case, column: str, rivals: Sequence[str]) -> float | None:
        """How many times faster the column is than the best of the rivals."""
        own = self.seconds(case, column)
        best = min(filter(None, (self.seconds(case, rival) for rival in rivals)), default=None)
        return own and best and best / own


def read(path: Path) -> Results:
    rows: list[Row]
    with open(path, newline="", encoding="utf-8-sig", errors="replace") as file:
        try:
            rows = [{"case": row["case"], "contender": row["contender"],
                     "seconds": float(row["seconds"]),
                     **{name: float(row[name] or 0) for name in FIELDS[3:]}}
                    for row in csv.DictReader(file)]
        except (KeyError, TypeError, ValueError, csv.Error):
            rows = []
    if not rows or not all(0 < row["seconds"] < math.inf for row in rows):
        raise BenchError(f"{path} does not hold the figures of 'bench.py compare --csv'")
    return Results(rows)


def time_cell(row: Row | None) -> str:
    if not row:
        return "-"
    if is_wrong(row):
        return "WRONG"
    return "~" * (row.get("calls") == 1) + milliseconds(row["seconds"])


def side_of(row: Row) -> str:
    """Where shuntblas ran the warm calls."""
    if not row["device_calls"]:
        return "cpu"
    return "gpu" if row["device_calls"] == row["calls"] - 1 else "mixed"


def _score_columns(results: Results) -> list[ScoreColumn]:
    """The heading, the function of a case, and the format of each column that has a mean."""
    columns: list[ScoreColumn] = []
    for own in results.ours:
        prefix = f"{own} " * (len(results.ours) > 1)
        columns.append((prefix + "TFLOP/s", partial(results.teraflops, column=own), figure))
        shares = [(f"% {name}", [name], "{:.0%}".format) for name in results.yardsticks]
        for heading, rivals, style in (("x peer", results.peers, "{:.2f}".format), *shares):
            if rivals:
                columns.append((prefix + heading,
                                partial(results.speed_up, column=own, rivals=rivals), style))
    return columns


def _print_times(results: Results, ordered: list[Case]) -> None:
    timed = results.peers + results.yardsticks + results.ours
    scores = _score_columns(results)
    table = [["case (times in ms)", *timed, "side", *(heading for heading, _, _ in scores)]]
    for case in ordered:
        rows = (results.row(case, own) for own in results.ours)
        table.append([case, *(time_cell(results.row(case, column)) for column in timed),
                      "/".join(side_of(row) if row else "-" for row in rows),
                      *(style(value) if (value := score(case)) else "-"
                        for _, score, style in scores)])
    headline = [case for case in ordered if case.routine in ("dgemm", "sgemm")
                and case in (cases.square(case.routine, size) for size in HEADLINE_SIZES)]
    groups = {"geometric mean": ordered}
    if 1 < len(headline) < len(ordered):
        groups[f"of the {len(headline)} square gemms from 2048"] = headline
    for title, group in groups.items():
        means = ((geometric_mean(map(score, group)), style) for _, score, style in scores)
        table.append([title, *[""] * (len(timed) + 1),
                      *(style(mean) if mean else "-" for mean, style in means)])
    print_table(table)


def _print_kernel_rates(results: Results) -> None:
    for routine in ("dgemm", "sgemm"):
        case = cases.square(routine, KERNEL_RATE_SIZE)
        for peer in results.peers:
            if (row := results.row(case, peer)) and not is_wrong(row) and row["kernel_seconds"]:
                rate = case.operations / row["kernel_seconds"]
                print(f"{peer} kernel alone, {case}: {rate / 1e12:.1f} TFLOP/s")


def _print_cliffs(results: Results) -> None:
    """For a sweep over square sizes, the worst fall in rate from one size to the next."""
    for own in results.ours:
        for routine in cases.ROUTINES:
            sweep = sorted((case.shape[0], rate) for case in results.cases
                           if case == cases.square(routine, case.shape[0])
                           and (rate := results.teraflops(case, own)))
            if len(sweep) >= 10:
                change, start, end = min((after / before - 1, small, large)
                                         for (small, before), (large, after) in pairwise(sweep))
                print(f"{own} {routine}: worst step in rate {change:+.1%}, from {start} to {end}")


def print_report(results: Results, sort: str | None) -> None:
    if not results.cases:
        return
    ordered = results.cases
    if sort and results.ours:
        rivals = results.peers if sort == "peer" else [sort]
        ordered = sorted(ordered, key=lambda c: results.speed_up(c, results.ours[0], rivals) or 0)
    _print_times(results, ordered)
    _print_kernel_rates(results)
    _print_cliffs(results)


def add_sort_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sort", choices=("peer", *YARDSTICKS),
                        help="rank the cases against this, worst first")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("csv", type=Path, help="from 'compare --csv'")
    add_sort_argument(parser)


def run(options: argparse.Namespace) -> None:
    """Print the table of a saved comparison."""
    print_report(read(options.csv), options.sort)
