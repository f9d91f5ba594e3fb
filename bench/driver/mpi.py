"""An MPI program on several ranks of one machine: alone, under NVBLAS and under shuntblas."""

import argparse
import math
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from . import launch
from .launch import (
    BENCH_SOURCES,
    NVBLAS_TILES,
    WARM_UP_SECONDS,
    BenchError,
    Reply,
    Variables,
    positive,
    positives,
)
from .output import Records, figure, start_table

FIELDS = ("ranks", "contender", "first_seconds", "seconds", "dgemm_seconds", "ranks_on_device")
# Open MPI's consent to containers, which often run as root and hide the true number of cores.
OPEN_MPI = {"OMPI_ALLOW_RUN_AS_ROOT": 1, "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
            "OMPI_MCA_rmaps_base_oversubscribe": 1}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    launch.add_arguments(parser)
    parser.add_argument("--ranks", type=positives, default="1,2,4", help="(default: %(default)s)")
    parser.add_argument("--size", type=positive, default=12288, help="(default: %(default)s)")
    parser.add_argument("--panel", type=positive, default=3072,
                        help="the inner size of each dgemm call (default: %(default)s)")
    parser.add_argument("--tiles", type=positives, default=NVBLAS_TILES,
                        help="NVBLAS's tile sizes (default: 4096,2048,8192)")
    program = parser.add_mutually_exclusive_group()
    program.add_argument("--summa", type=Path, metavar="PATH",
                         help="summa.c already built, for a machine without mpicc")
    program.add_argument("--hpcc", type=Path, metavar="PATH", help="time this hpcc's HPL instead")


def _build_summa() -> Path:
    program = launch.scratch_folder() / "summa"
    launch.output_of(["mpicc", "-O2", "-D_GNU_SOURCE", "-I", BENCH_SOURCES.parent / "include",
                      BENCH_SOURCES / "summa.c", BENCH_SOURCES / "support.c", "-o", program,
                      "-lopenblas", "-lm"], {})
    return program


def _mpirun(ranks: int, variables: Variables, command: Sequence[object],
            folder: Path | None = None) -> str:
    """Gives each rank an equal share of the cores. Only the ranks get the variables."""
    threads = max(1, len(os.sched_getaffinity(0)) // ranks)
    variables = {"OPENBLAS_NUM_THREADS": threads} | variables
    if drivers := os.environ.get("OCL_ICD_FILENAMES"):  # mpirun may pass on only the first
        variables["OCL_ICD_FILENAMES"] = drivers
    settings = (f"{name}={value}" for name, value in variables.items())
    return launch.output_of(
        ["mpirun", "--bind-to", "none", "-np", ranks, "env", *settings, *command], OPEN_MPI, folder)


def _time_summa(options: argparse.Namespace, program: str | Path, ranks: int, contender: str,
                variables: Variables) -> Reply:
    warm_up = [WARM_UP_SECONDS] if contender == "shuntblas" else []
    output = _mpirun(ranks, variables, [program, options.size, options.panel, *warm_up])
    return launch.find_reply(output.splitlines())


def _time_hpl(options: argparse.Namespace, program: str | Path, ranks: int, _: str,
              variables: Variables) -> Reply:
    folder = launch.scratch_folder()
    rows = max(p for p in range(1, math.isqrt(ranks) + 1) if ranks % p == 0)
    template = (BENCH_SOURCES / "hpccinf.txt.in").read_text()
    (folder / "hpccinf.txt").write_text(
        template.format(size=options.size, panel=options.panel, rows=rows, columns=ranks // rows))
    log = folder / "shuntblas.log"
    log.touch()
    _mpirun(ranks, variables | {"SHUNTBLAS_LOG": "summary", "SHUNTBLAS_LOG_FILE": log}, [program],
            folder)
    summary = dict(re.findall(r"(?m)^(\w+)=(\S+)$", (folder / "hpccoutf.txt").read_text()))
    if summary.get("Success") != "1":
        raise BenchError("hpcc's own checks failed")
    on_device = set(re.findall(r"\[(\d+)\]: dgemm: gpu [1-9]", log.read_text()))
    return {"seconds": float(summary["HPL_time"]), "ranks_on_device": len(on_device)}


def run(options: argparse.Namespace) -> None:
    """Time an MPI program alone, under NVBLAS and under shuntblas."""
    given = options.hpcc or options.summa
    if given and not shutil.which(given.resolve()):
        raise BenchError(f"{given} is not a program")
    program = given.resolve() if given else _build_summa()
    contenders = {"shuntblas": launch.with_shuntblas(options)}
    try:
        if not options.hpcc:  # it calls CBLAS names, which NVBLAS does not have
            contenders |= {f"nvblas-{t}": launch.with_nvblas(program, t) for t in options.tiles}
    except BenchError as error:
        print(f"nvblas is missing: {error}")
    contenders["openblas"] = {}
    measure = _time_hpl if options.hpcc else _time_summa
    records = Records(options.csv, FIELDS)
    show = start_table("contender", "ranks", "first, s", "time, s", "in dgemm, s",
                       "ranks on device", first_width=11)
    for ranks in options.ranks:
        for contender, variables in contenders.items():
            try:
                result = measure(options, program, ranks, contender, variables)
            except BenchError as error:
                if not contender.startswith("nvblas"):
                    raise
                show(contender, ranks, str(error))
                continue
            records.add(ranks=ranks, contender=contender, **result)
            show(contender, ranks,
                 *(figure(result[name]) if name in result else "-" for name in FIELDS[2:5]),
                 int(result["ranks_on_device"]) if contender == "shuntblas" else "")
