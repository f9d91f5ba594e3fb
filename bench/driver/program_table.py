"""The tables of `bench.py programs`, from its rows or from its CSV files."""

import argparse
import csv
import math
import statistics
from collections.abc import Callable
from pathlib import Path

from . import report
from .launch import BenchError
from .output import Row, geometric_mean, print_table

LEVEL_3, LAPACK = "level3", "lapack"
TIMED = ("run-first", "run", "preload-first", "preload", "serve")
CONFIGURATIONS = ("profile", "alone", *TIMED, "run-profile")
TEXTS = ("program", "kind", "configuration", "places")
NUMBERS = ("seconds", "process_seconds", "device_calls", "error", "blas_share", "linger_seconds")
FIELDS = (*TEXTS[:3], *NUMBERS, TEXTS[3])


class Results:
    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        self.kinds: dict[str, str] = {row["program"]: row["kind"] for row in rows}
        self.timed = [name for name in TIMED if any(row["configuration"] == name for row in rows)]

    def runs(self, program: str, configuration: str) -> list[Row]:
        return [row for row in self._rows
                if (row["program"], row["configuration"]) == (program, configuration)]

    def median(self, program: str, configuration: str, field: str = "seconds") -> float | None:
        """None unless the program ran that way, and was right each time."""
        runs = self.runs(program, configuration)
        values = [run[field] for run in runs if field in run]
        if not values or any(map(report.is_wrong, runs)):
            return None
        return float(statistics.median(values))

    def speed_up(self, program: str, configuration: str, field: str = "seconds") -> float | None:
        alone, ours = (self.median(program, name, field) for name in ("alone", configuration))
        return alone and ours and alone / ours

    def limit(self, program: str) -> float | None:
        """The speed-up if BLAS and LAPACK took no time."""
        share = self.median(program, "profile", "blas_share")
        return None if share is None else math.inf if share > 0.99 else 1 / (1 - share)


def print_last_run(rows: list[Row]) -> None:
    row = rows[-1]
    linger = row.get("linger_seconds", 0)
    alone = row["configuration"] in TIMED and Results(rows).median(row["program"], "alone")
    notes = [f"{alone / row['seconds']:.2f}x" if alone else "",
             f"{row['device_calls']:.0f} calls on a device" * ("linger_seconds" in row),
             f"the server stayed {linger:.1f} s" * (linger > 0.1),
             row.get("places", ""), "WRONG" * report.is_wrong(row)]
    print(f"{row['program']:<13}{row['configuration']:<14}work {row['seconds']:6.3f} s, "
          f"process {row['process_seconds']:6.3f} s", "; ".join(filter(None, notes)), sep="  ")


def _cell(value: float | None, style: str = "{:.2f}") -> str:
    return "-" if value is None else "over 100" if value == math.inf else style.format(value)


def _summary_rows(results: Results, field: str) -> list[list[str]]:
    def summary(title: str, combine: Callable[[list[float]], float | None],
                kinds: tuple[str, ...]) -> list[str]:
        columns = ([gain for program, kind in results.kinds.items() if kind in kinds
                    and (gain := results.speed_up(program, name, field))] for name in results.timed)
        return [title, "", *(_cell(combine(gains) if gains else None) for gains in columns)]

    return [summary("level 3, geometric mean", geometric_mean, (LEVEL_3,)),
            summary("LAPACK, geometric mean", geometric_mean, (LAPACK,)),
            summary("all, geometric mean", geometric_mean, (LEVEL_3, LAPACK)),
            summary("worst", min, (LEVEL_3, LAPACK))]


def _speed_ups(results: Results, title: str, field: str) -> list[list[str]]:
    def cell(program: str, configuration: str) -> str:
        is_wrong = any(map(report.is_wrong, results.runs(program, configuration)))
        return "WRONG" if is_wrong else _cell(results.speed_up(program, configuration, field))

    return [[title, "alone, s", *results.timed],
            *([program, _cell(results.median(program, "alone", field)),
               *(cell(program, name) for name in results.timed)] for program in results.kinds),
            *_summary_rows(results, field)]


def print_tables(results: Results) -> None:
    if not results.kinds:
        return
    work = _speed_ups(results, "speed-up of the work", "seconds")
    limits = [["in BLAS", "limit"],
              *([_cell(results.median(program, "profile", "blas_share"), "{:.0%}"),
                 _cell(results.limit(program), "{:.1f}")] for program in results.kinds)]
    limits += [["", ""]] * (len(work) - len(limits))
    print()
    print_table([row + limit for row, limit in zip(work, limits, strict=True)])
    print()
    print_table(_speed_ups(results, "speed-up of the process", "process_seconds"))


def read(paths: list[Path]) -> Results:
    rows: list[Row] = []
    for path in paths:
        found: list[Row]
        with open(path, newline="", encoding="utf-8-sig", errors="replace") as file:
            try:
                found = [{**{name: row[name] for name in TEXTS},
                          **{name: float(row[name]) for name in NUMBERS if row[name]}}
                         for row in csv.DictReader(file)]
            except (KeyError, TypeError, ValueError, csv.Error):
                found = []
        if not found or not all(0 < row.get("seconds", 0) < math.inf for row in found):
            raise BenchError(f"{path} does not hold the figures of 'bench.py programs --csv'")
        rows += found
    return Results(rows)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("csv", type=Path, nargs="+", help="from 'programs --csv'")


def run(options: argparse.Namespace) -> None:
    """Print the tables of saved whole programs."""
    print_tables(read(options.csv))
