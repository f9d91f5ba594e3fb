"""Named lists of cases. Each takes a seeded random generator."""

import argparse
import math
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from . import cases
from .cases import FAMILIES, INTERFACES, ROUTINES, Case
from .launch import BenchError

GEMMS = ("dgemm", "sgemm")


def _gemms(*shapes: int | str) -> list[Case]:
    return [cases.parse(f"{routine}:{shape}") for routine in GEMMS for shape in shapes]


def square(_: random.Random) -> list[Case]:
    return _gemms(2048, 4096, 8192, 16384)


def gemm(generator: random.Random) -> list[Case]:
    return _gemms(512, 1024) + square(generator) + _gemms(
        "8192x8192x256", "512x512x65536", "4099x4093x4097", "4096:TN", "4096:NT", "4096:beta=1")


def routines(_: random.Random) -> list[Case]:
    return [cases.square(routine, size) for routine in ROUTINES for size in (4096, 5003, 8192)]


def cliffs(_: random.Random) -> list[Case]:
    steps = (1024, 1536, 2048, 3072, 4096, 6144, 8192)
    return _gemms(*(size for step in steps for size in (step - 1, step, step + 1)
                    if steps[0] <= size <= steps[-1]))


def _log_uniform(generator: random.Random, low: int, high: int) -> int:
    return round(math.exp(generator.uniform(math.log(low), math.log(high))))


def _random_flags(generator: random.Random, routine: str) -> str:
    return "".join(map(generator.choice, cases.flag_choices(routine)))


def _random_case(generator: random.Random, routine: str, kind: str) -> Case:
    low, high = {"small": (128, 1024), "thin": (2048, 8192), "large": (2560, 6144)}[kind]
    shape = [_log_uniform(generator, low, high) for _ in FAMILIES[cases.family_of(routine)][0]]
    if kind == "thin":
        shape[generator.randrange(len(shape))] = _log_uniform(generator, 16, 256)
    case = Case(routine, tuple(shape), _random_flags(generator, routine),
                interface=generator.choice(INTERFACES))
    output = generator.choice(({}, {"beta": 1.0}, {"fresh": True}))
    return case if case.in_place else replace(case, **output)


def survey(generator: random.Random) -> list[Case]:
    return [_random_case(generator, routine, kind)
            for kind in ("large", "thin", "small") for routine in ROUTINES]


def _routing_cases(generator: random.Random, names: Sequence[str], make_flags: Callable[[str], str],
                   most_bytes: int) -> list[Case]:
    found: list[Case] = []
    while len(found) < 200:
        routine = generator.choice(names)
        sizes = FAMILIES[cases.family_of(routine)][0]
        shape = tuple(_log_uniform(generator, 8, 200000) for _ in sizes)
        case = Case(routine, shape, make_flags(routine))
        if case.input_bytes + case.output_bytes <= most_bytes:
            found.append(case)
    return found


def routing(generator: random.Random) -> list[Case]:
    return _routing_cases(generator, GEMMS,
                          lambda _: generator.choice("NT") + generator.choice("NT"), 2 << 30)


def others(generator: random.Random) -> list[Case]:
    return _routing_cases(generator, [name for name in ROUTINES if name not in GEMMS],
                          lambda routine: _random_flags(generator, routine), 256 << 20)


SUITES = {suite.__name__: suite
          for suite in (square, gemm, routines, cliffs, survey, routing, others)}


def add_arguments(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("cases", nargs="*", default=[default], metavar="SUITE|CASE",
                        help=f"{', '.join(SUITES)}, or a case such as dgemm:512x256x64:TN:row"
                             f" (default: {default})")
    parser.add_argument("--seed", type=int, default=1, help="for the random suites (default: 1)")
    parser.add_argument("--only", default="", metavar="REGEX", help="keep the cases that match")
    parser.add_argument("--shrink", type=float, default=1, metavar="FACTOR",
                        help="divide every size by this, for a slow machine")


def select(options: argparse.Namespace) -> list[Case]:
    """The cases asked for, double precision first so that the operands are filled only twice."""
    chosen = []
    for word in options.cases:
        suite = SUITES.get(word.lower())
        chosen += suite(random.Random(options.seed)) if suite else [cases.parse(word)]
    try:
        chosen = [case for case in chosen if re.search(options.only, str(case))]
    except re.error as error:
        raise BenchError(f"--only: {error}") from None
    if not chosen:
        raise BenchError(f"no case matches '{options.only}'")
    if not options.shrink >= 1:
        raise BenchError("--shrink takes a factor of at least 1")
    chosen = [replace(case, shape=tuple(max(1, int(size / options.shrink)) for size in case.shape))
              for case in chosen]
    return sorted(dict.fromkeys(chosen), key=lambda case: case.real_precision)
