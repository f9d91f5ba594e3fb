"""Text tables, and CSV files that are complete up to the last row whenever a run stops."""

import csv
import os
import statistics


class Records:
    """Keeps rows, and writes each to the CSV file, if there is one, as it comes."""

    def __init__(self, path, fields):
        self.rows = []
        self._path = path or os.devnull
        self._fields = fields
        self._write("w", dict(zip(fields, fields)))

    def _write(self, mode, row):
        with open(self._path, mode, newline="", encoding="utf-8") as file:
            csv.DictWriter(file, self._fields, extrasaction="ignore").writerow(row)

    def add(self, **row):
        self.rows.append(row)
        self._write("a", row)


def figure(value):
    """Three significant digits, without an exponent for large values."""
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def milliseconds(seconds):
    return figure(seconds * 1e3)


def geometric_mean(values):
    known = [value for value in values if value]
    return statistics.geometric_mean(known) if known else None


def print_row(cells, widths):
    first, *rest = zip(map(str, cells), widths)
    print("  ".join([first[0].ljust(first[1]), *(c.rjust(width) for c, width in rest)]).rstrip())


def print_table(rows):
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    for row in rows:
        print_row(row, widths)


def start_table(*headings, first_width=0):
    """Prints the headings, and returns a function that prints a row under them."""
    widths = [max(len(headings[0]), first_width), *(max(len(word), 8) for word in headings[1:])]
    print_row(headings, widths)
    return lambda *cells: print_row(cells, widths)
