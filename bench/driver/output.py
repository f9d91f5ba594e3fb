"""Text tables, and CSV files that are complete up to the last row whenever a run stops."""

import csv
import os
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

Row = dict[str, Any]


class Records:
    """Keeps rows, and writes each to the CSV file, if there is one, as it comes."""

    def __init__(self, path: Path | None, fields: Sequence[str]) -> None:
        self.rows: list[Row] = []
        self._path = path or os.devnull
        self._fields = fields
        self._write("w", dict(zip(fields, fields, strict=False)))

    def _write(self, mode: str, row: Mapping[str, object]) -> None:
        with open(self._path, mode, newline="", encoding="utf-8") as file:
            csv.DictWriter(file, self._fields, extrasaction="ignore").writerow(row)

    def add(self, **row: object) -> None:
        self.rows.append(row)
        self._write("a", row)


def figure(value: float) -> str:
    """Three significant digits, without an exponent for large values."""
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def milliseconds(seconds: float) -> str:
    return figure(seconds * 1e3)


def geometric_mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value]
    return statistics.geometric_mean(known) if known else None


def print_row(cells: Iterable[object], widths: Sequence[int]) -> None:
    first, *rest = zip(map(str, cells), widths, strict=False)
    print("  ".join([first[0].ljust(first[1]), *(c.rjust(width) for c, width in rest)]).rstrip())


def print_table(rows: Sequence[Sequence[object]]) -> None:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=False)]
    for row in rows:
        print_row(row, widths)


def start_table(*headings: str, first_width: int = 0) -> Callable[..., None]:
    """Prints the headings, and returns a function that prints a row under them."""
    widths = [max(len(headings[0]), first_width), *(max(len(word), 8) for word in headings[1:])]
    print_row(headings, widths)
    return lambda *cells: print_row(cells, widths)
