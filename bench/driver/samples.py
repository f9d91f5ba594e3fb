"""Turns the lines of sampler.c into the shares of a program's time."""

import re
from collections import Counter
from pathlib import PurePath

BLAS = "BLAS and LAPACK"
SHUNTBLAS = "shuntblas"
SMALLEST_SHARE = 0.02


def _place(function: str, path: str) -> str:
    library = re.split(r"[.-]", PurePath(path).name)[0]
    if library == "libshuntblas":
        return SHUNTBLAS
    # PyTorch has MKL linked into its own library, where only the functions' names tell it apart.
    is_mkl = function.startswith("mkl_") and not function.startswith("mkl_vml")
    return BLAS if is_mkl or re.search(r"^lib.*(blas|lapack|blis|mkl)", library) else library


def shares(lines: list[str]) -> dict[str, float]:
    """Each library's share of the samples, the largest first."""
    weights: Counter[str] = Counter()
    for line in lines:
        if line.startswith("sample "):
            _, periods, function, path = line.split(" ", 3)
            weights[_place(function, path)] += int(periods)
    return {place: weight / weights.total() for place, weight in weights.most_common()}


def describe(places: dict[str, float]) -> str:
    return ", ".join(f"{place} {share:.0%}" for place, share in places.items()
                     if share >= SMALLEST_SHARE)
