"""Times the whole programs of bench/programs, alone and in each way of using shuntblas."""

import argparse
import math
import os
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from . import launch, program_table, report, samples, servers
from .launch import BENCH_SOURCES, BenchError, Variables
from .output import Records, Row
from .program_table import CONFIGURATIONS, LAPACK, LEVEL_3

DIGEST_TOLERANCE = 1e-4
TINY_SCALE = 0.01


class Program(NamedTuple):
    kind: str
    package: str | None  # None for a program in C


PROGRAMS = {
    "product": Program(LEVEL_3, "numpy"),
    "correlation": Program(LEVEL_3, "numpy"),
    "expm": Program(LEVEL_3, "scipy"),
    "ridge": Program(LEVEL_3, "sklearn"),
    "nmf": Program(LEVEL_3, "sklearn"),
    "transformer": Program(LEVEL_3, "torch"),
    "markov": Program(LEVEL_3, None),
    "solve": Program(LAPACK, "numpy"),
    "inv": Program(LAPACK, "numpy"),
    "lstsq": Program(LAPACK, "scipy"),
    "eigh": Program(LAPACK, "numpy"),
    "svd": Program(LAPACK, "numpy"),
    "pca": Program(LAPACK, "sklearn"),
    "kernel_ridge": Program(LAPACK, "sklearn"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    launch.add_arguments(parser)
    launch.add_list_argument(parser, "--only", [*PROGRAMS, LEVEL_3, LAPACK], (LEVEL_3, LAPACK))
    launch.add_list_argument(parser, "--configurations", CONFIGURATIONS,
                             [name for name in CONFIGURATIONS if name != "run-profile"])
    parser.add_argument("--scale", type=launch.positive_number, default=1,
                        help="a factor for every dimension (default: 1)")
    parser.add_argument("--rounds", type=launch.positive, default=1,
                        help="time everything this often, and take medians (default: 1)")
    parser.add_argument("--cache", type=Path, metavar="DIR",
                        help="a filled cache for the later runs, in place of each program's own")
    parser.add_argument("--python", default=sys.executable, help="the interpreter to time")


class Runs:
    """The runs of one program. A later run uses the cache that the last first run left."""

    def __init__(self, options: argparse.Namespace, name: str) -> None:
        self._options = options
        self._filled_cache: Path | None = options.cache
        self._alone: list[object] = (
            [options.python, BENCH_SOURCES / "programs" / f"{name}.py"]
            if PROGRAMS[name].package
            else [launch.built(options, f"bench/programs/{name}")])

    def load_from_disk(self) -> None:
        """Reads and compiles the program's modules, so that no timed run pays for that."""
        launch.output_of([*self._alone, TINY_SCALE], {})

    def _time(self, launcher: Sequence[str], variables: Variables) -> Row:
        start = time.perf_counter()
        command = [*launcher, *self._alone, self._options.scale]
        lines = launch.output_of(command, variables).splitlines()
        row: Row = {"process_seconds": time.perf_counter() - start}
        if places := samples.shares(lines):
            row |= {"blas_share": places.get(samples.BLAS, 0), "places": samples.describe(places)}
        return row | launch.find_reply(lines)

    def _time_with_shuntblas(self, way: str, cache: Path, extra: Variables) -> Row:
        settings = {**launch.caches_in(cache), **dict(self._options.set)}
        command = launch.shuntblas_command(self._options)
        if way == "run":
            return self._time([command, "run", "--"], {**settings, **extra})
        preloaded = {**settings, **launch.with_shuntblas(self._options)}
        if way == "preload":
            return self._time([], preloaded)
        with servers.serving(command, settings) as socket:
            preloaded["SHUNTBLAS_SERVER"] = socket
            self._time([], preloaded)  # A server is warm once it has served the program.
            return self._time([], preloaded)

    def time(self, configuration: str) -> Row:
        way, _, variant = configuration.partition("-")
        sampler = ({"LD_PRELOAD": launch.built(self._options, "bench/.libs/sampler.so")}
                   if configuration.endswith("profile") else {})
        if way in ("alone", "profile"):
            return self._time([], sampler)
        if variant != "first" and not self._filled_cache:
            self.time("preload-first" if way == "preload" else "run-first")
        cache = self._filled_cache
        if variant == "first" or not cache:
            cache = launch.scratch_folder()
        row = self._time_with_shuntblas(way, cache, sampler)
        self._filled_cache = self._options.cache or cache
        return row | {"linger_seconds": servers.wait_for_orphans()}


def _is_installed(options: argparse.Namespace, package: str | None) -> bool:
    question = "import importlib.util, sys; print(bool(importlib.util.find_spec(sys.argv[1])))"
    return not package or "True" in launch.output_of([options.python, "-c", question, package], {})


def _time_program(options: argparse.Namespace, name: str, records: Records) -> Iterator[str]:
    """Records and prints the program's runs, and yields what went wrong."""
    runs = Runs(options, name)
    runs.load_from_disk()
    first_digest = None
    for configuration in CONFIGURATIONS:
        if configuration not in options.configurations:
            continue
        try:
            row = runs.time(configuration)
        except BenchError as error:
            print(f"{name}, {configuration}: {error}")
            yield f"{name} failed in '{configuration}'"
            continue
        first_digest = row["digest"] if first_digest is None else first_digest
        if not math.isclose(row["digest"], first_digest, rel_tol=DIGEST_TOLERANCE):
            row["error"] = math.inf
        records.add(program=name, kind=PROGRAMS[name].kind, configuration=configuration, **row)
        program_table.print_last_run(records.rows)
        if report.is_wrong(row):
            yield f"{name} is wrong in '{configuration}'"


def run(options: argparse.Namespace) -> None:
    """Time whole programs in NumPy, SciPy, scikit-learn, PyTorch and C, with no warm-up."""
    os.environ.pop("SHUNTBLAS_SERVER", None)
    # An installation with no compiled modules would otherwise compile them in every run.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(launch.scratch_folder())
    servers.adopt_orphans()
    names = list(dict.fromkeys(name for wanted in options.only for name, program in PROGRAMS.items()
                               if wanted in (name, program.kind)))
    records = Records(options.csv, program_table.FIELDS)
    failures: list[str] = []
    try:
        for name in names:
            if not _is_installed(options, package := PROGRAMS[name].package):
                print(f"{name} is left out: {options.python} has no {package}")
                continue
            for _ in range(options.rounds):
                failures += _time_program(options, name, records)
    finally:
        program_table.print_tables(program_table.Results(records.rows))
    if failures:
        raise BenchError("; ".join(failures))
