"""Starts benchmark programs alone, under shuntblas or under NVBLAS, and reads their replies."""

import argparse
import contextlib
import functools
import math
import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

BENCH_SOURCES = Path(__file__).resolve().parent.parent
CUDA_LIBRARIES = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "lib64")
NVBLAS_TILES = (4096, 2048, 8192)  # the likeliest winner first
LONGEST_REQUEST_SECONDS = 300
WARM_UP_SECONDS = 25  # the longest wait for auto mode to move to the device

Variables = dict[str, Any]
Reply = dict[str, float]


class BenchError(Exception):
    """A failure that is reported by its message alone."""


def setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=VALUE")
    return name, value


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def positives(text: str) -> list[int]:
    return [positive(word) for word in text.split(",")]


def positive_number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")
    return float(text)


def add_list_argument(parser: argparse.ArgumentParser, option: str, choices: Sequence[str],
                      default: Sequence[str]) -> None:
    """An option that takes 'none', or some of the choices with commas between them."""
    def chosen(text: str) -> list[str]:
        names = [] if text.lower() == "none" else text.lower().split(",")
        if not set(names) <= set(choices):
            raise argparse.ArgumentTypeError(
                f"'{text}' is not 'none' or a list from {','.join(choices)}")
        return names

    parser.add_argument(option, type=chosen, default=default, metavar="LIST",
                        help=f"some of {', '.join(choices)} (default: {','.join(default)})")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--build", type=Path, default=BENCH_SOURCES.parent / "build",
                        metavar="DIR", help="the build folder (default: build)")
    parser.add_argument("--prefix", type=Path, metavar="DIR",
                        help="time the shuntblas installed here, not that of the build folder")
    parser.add_argument("--set", type=setting, action="append", default=[], metavar="NAME=VALUE",
                        help="a variable for the runs with shuntblas; may be repeated")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the raw figures here")


def built(options: argparse.Namespace, name: str) -> str:
    path = options.build.resolve() / name
    if not path.exists():
        raise BenchError(f"{path} is missing: run 'make' and 'make bench' there, or give --build")
    return str(path)


@functools.cache
def _scratch_root() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="shuntblas-bench-")


def scratch_folder() -> Path:
    """A new empty folder, removed at exit."""
    return Path(tempfile.mkdtemp(dir=_scratch_root().name))


def search_first(folder: str | Path) -> Variables:
    """The variable that puts a folder ahead of the others in the search for libraries."""
    others = os.environ.get("LD_LIBRARY_PATH")
    return {"LD_LIBRARY_PATH": f"{folder}:{others}" if others else str(folder)}


def _part_of_shuntblas(options: argparse.Namespace, installed: str, in_build: str) -> str:
    if not options.prefix:
        return built(options, in_build)
    path = options.prefix.resolve() / installed
    if not path.exists():
        raise BenchError(f"--prefix: {path} is missing")
    return str(path)


def shuntblas_command(options: argparse.Namespace) -> str:
    return _part_of_shuntblas(options, "bin/shuntblas", "shuntblas")


def library_folder(options: argparse.Namespace) -> str:
    return _part_of_shuntblas(options, "lib", ".libs")


def with_shuntblas(options: argparse.Namespace) -> Variables:
    library = _part_of_shuntblas(options, "lib/libshuntblas.so", ".libs/libshuntblas.so")
    return {"LD_PRELOAD": library, **dict(options.set)}


def caches_in(folder: Path) -> Variables:
    """The variables that put the cache of shuntblas, and that of the driver, into a folder."""
    return {"XDG_CACHE_HOME": folder.resolve(), "CUDA_CACHE_PATH": folder.resolve() / "nvidia"}


def with_nvblas(program: str | Path, tile: int) -> Variables:
    """NVBLAS with pinning on, falling back on the OpenBLAS that the program is linked with."""
    library = CUDA_LIBRARIES / "libnvblas.so"
    if not library.exists():
        raise BenchError(f"{library} is missing; CUDA_HOME names the CUDA folder")
    openblas = re.search(r"libopenblas\S* => (/\S+)", output_of(["ldd", program], {}))
    if not openblas:
        raise BenchError(f"{program} is not linked with OpenBLAS")
    folder = scratch_folder()
    (folder / "nvblas.conf").write_text(
        f"NVBLAS_LOGFILE {folder}/nvblas.log\nNVBLAS_CPU_BLAS_LIB {openblas[1]}\n"
        f"NVBLAS_GPU_LIST ALL\nNVBLAS_AUTOPIN_MEM_ENABLED\nNVBLAS_TILE_DIM {tile}\n")
    return {"LD_PRELOAD": str(library), "NVBLAS_CONFIG_FILE": str(folder / "nvblas.conf"),
            **search_first(CUDA_LIBRARIES)}


def environment(variables: Variables) -> dict[str, str]:
    """Ours plus the variables, without a preload or anything that holds OpenBLAS back."""
    unwanted = ("LD_PRELOAD", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    kept = {name: value for name, value in os.environ.items() if name not in unwanted}
    return kept | {name: str(value) for name, value in variables.items()}


def find_reply(lines: Iterable[str]) -> Reply:
    """The figures of the first reply. Other lines are the chatter of libraries."""
    for line in lines:
        if line.startswith("reply"):
            return {name: float(value) for name, value in map(setting, line.split()[1:])}
    raise BenchError("the program ended without a reply")


def output_of(command: Sequence[object], variables: Variables, folder: Path | None = None) -> str:
    """Runs a program to its end and returns its standard output."""
    done = subprocess.run([str(word) for word in command], env=environment(variables), cwd=folder,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"{command[0]} failed with status {done.returncode}")
    return done.stdout


def reply_of(command: Sequence[object], variables: Variables) -> Reply:
    return find_reply(output_of(command, variables).splitlines())


class Worker(contextlib.AbstractContextManager[Any]):
    """A program that stays up, and so stays warm, and answers one request at a time."""

    def __init__(self, command: Sequence[object], variables: Variables) -> None:
        self._process = subprocess.Popen(list(map(str, command)), env=environment(variables),
                                         text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, *words: object) -> Reply:
        watchdog = threading.Timer(LONGEST_REQUEST_SECONDS, self._process.kill)
        watchdog.start()
        try:
            print(*words, file=self._process.stdin, flush=True)
            return find_reply(self._process.stdout or ())
        except (BenchError, BrokenPipeError):
            raise BenchError(f"the program ended with status {self._process.wait()}") from None
        finally:
            watchdog.cancel()

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type:
            self._process.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=10)
        self._process.kill()
