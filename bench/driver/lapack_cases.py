"""The calls that `bench.py lapack` can time, written as ROUTINE:SHAPE[:values]."""

import argparse
import dataclasses
import re

SQUARE = ("getrf", "getri", "potrf", "potri", "trtri", "syevd", "syevr", "syev", "sygvd", "sygv")
SOLVERS = ("getrs", "gesv", "potrs", "posv", "trtrs")  # the shape is the order and the right sides
TALL = ("geqrf", "orgqr", "ormqr", "gels", "gelsd")
ANY_SHAPE = ("gesdd", "gesvd")
FAMILIES = (*SQUARE, *SOLVERS, *TALL, *ANY_SHAPE)
WITH_OPTIONAL_VECTORS = ("syevd", "syevr", "syev", *ANY_SHAPE)
# The time of a call in each precision, roughly, beside that in double precision.
COSTS = {"s": 0.5, "d": 1, "c": 2, "z": 4}


def _routine(precision: str, family: str) -> str:
    return precision + (re.sub("^or", "un", re.sub("^sy", "he", family)) if precision in "cz"
                        else family)


@dataclasses.dataclass(frozen=True)
class LapackCase:
    precision: str
    family: str
    m: int
    n: int
    vectors: bool = True

    @property
    def routine(self) -> str:
        return _routine(self.precision, self.family)

    @property
    def is_possible(self) -> bool:
        return not ((self.family in SQUARE and self.m != self.n)
                    or (self.family in TALL and self.m < self.n)
                    or (self.family not in WITH_OPTIONAL_VECTORS and not self.vectors))

    @property
    def work(self) -> float:
        """In proportion to the operations, among the cases of one family."""
        m, n = self.m, self.n
        factoring = m / 3 * (self.family in ("gesv", "posv"))
        return COSTS[self.precision] * (m * m * (n + factoring) if self.family in SOLVERS
                                        else m * n * min(m, n))

    def shrunk_to(self, size: int) -> "LapackCase":
        return dataclasses.replace(self, m=min(self.m, size), n=min(self.n, size))

    def __str__(self) -> str:
        shape = f"{self.m}" if self.m == self.n else f"{self.m}x{self.n}"
        return f"{self.routine}:{shape}" + ":values" * (not self.vectors)


def parse_shape(text: str) -> tuple[int, int]:
    if not re.fullmatch(r"[1-9]\d{0,6}(x[1-9]\d{0,6})?", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a shape: N or MxN")
    sizes = text.split("x")
    return int(sizes[0]), int(sizes[-1])


def parse(text: str) -> LapackCase:
    routine, _, rest = text.lower().partition(":")
    shape, _, option = rest.partition(":")
    for precision in COSTS:
        for family in FAMILIES:
            if routine == _routine(precision, family) and option in ("", "values"):
                case = LapackCase(precision, family, *parse_shape(shape), vectors=not option)
                if not case.is_possible:
                    raise argparse.ArgumentTypeError(f"'{text}' is not a form that {routine} has")
                return case
    raise argparse.ArgumentTypeError(f"'{text}' is not ROUTINE:SHAPE[:values], such as dgetrf:5000")
