"""A benchmark case, written ROUTINE:SHAPE[:OPTION]..., and its operations and bytes."""

import re
from dataclasses import dataclass, replace

from .launch import BenchError

INTERFACES = ("fortran", "col", "row", "link")
HERMITIAN = {"hemm": "symm", "herk": "syrk", "her2k": "syr2k"}
# For each family: the sizes that a shape gives, and the flags, in the order of the arguments.
FAMILIES = {
    "gemm": ("mnk", ("trans_a", "trans_b")),
    "symm": ("mn", ("side", "uplo")),
    "syrk": ("nk", ("uplo", "trans_a")),
    "syr2k": ("nk", ("uplo", "trans_a")),
    "trmm": ("mn", ("side", "uplo", "trans_a")),
    "trsm": ("mn", ("side", "uplo", "trans_a")),
}
ROUTINES = [precision + name for name in (*FAMILIES, *HERMITIAN) for precision in "dzsc"
            if precision in "zc" or name not in HERMITIAN]
ELEMENT_BYTES = {"s": 4, "d": 8, "c": 8, "z": 16}
LARGEST_CASE_BYTES = 32 << 30


def family_of(routine: str) -> str:
    return HERMITIAN.get(routine[1:], routine[1:])


def flag_choices(routine: str) -> list[str]:
    """For each flag of the routine, the letters that it takes, the default first."""
    transposes = "NTC"
    if family_of(routine) in ("syrk", "syr2k"):
        transposes = "NC" if routine[1:] in HERMITIAN else "NT"
    letters = {"side": "LR", "uplo": "LU"}
    return [letters.get(flag, transposes) for flag in FAMILIES[family_of(routine)][1]]


@dataclass(frozen=True)
class Case:
    """Shape and flags are those of the Fortran call, whatever the interface."""

    routine: str
    shape: tuple[int, ...]
    flags: str = ""  # empty for the defaults
    beta: float = 0.0
    interface: str = "fortran"
    fresh: bool = False

    def __str__(self) -> str:
        sizes = self.shape[:1] if len(set(self.shape)) == 1 else self.shape
        parts = (self.routine, "x".join(map(str, sizes)), self.flags,
                 f"beta={self.beta:g}" * (self.beta != 0),
                 self.interface * (self.interface != "fortran"), "fresh" * self.fresh)
        return ":".join(filter(None, parts))

    @property
    def family(self) -> str:
        return family_of(self.routine)

    @property
    def in_place(self) -> bool:
        return self.family in ("trmm", "trsm")

    @property
    def real_precision(self) -> str:
        return "d" if self.routine[0] in "dz" else "s"

    @property
    def all_flags(self) -> str:
        """Side, uplo and both transposes, with defaults for those that are not given."""
        flags = {"side": "L", "uplo": "L", "trans_a": "N", "trans_b": "N"}
        flags.update(zip(FAMILIES[self.family][1], self.flags, strict=False))
        return "".join(flags.values())

    @property
    def mnk(self) -> tuple[int, int, int]:
        """The output is m x n, and k is the inner size."""
        sizes = dict(zip(FAMILIES[self.family][0], self.shape, strict=False))
        m, n = sizes.get("m", sizes["n"]), sizes["n"]
        return m, n, sizes.get("k", m if self.all_flags[0] == "L" else n)

    @property
    def operations(self) -> float:
        m, n, k = self.mnk
        share = 0.5 if self.in_place or self.family == "syrk" else 1
        return (8 if self.routine[0] in "cz" else 2) * m * n * k * share

    @property
    def input_bytes(self) -> int:
        """What must reach a device. The host can add beta C itself, so C does not count."""
        m, n, k = self.mnk
        elements = {"gemm": m * k + k * n, "syrk": n * k, "syr2k": 2 * n * k}
        return ELEMENT_BYTES[self.routine[0]] * elements.get(self.family, k * (k + 1) // 2 + m * n)

    @property
    def output_bytes(self) -> int:
        m, n, _ = self.mnk
        elements = n * (n + 1) // 2 if self.family in ("syrk", "syr2k") else m * n
        return ELEMENT_BYTES[self.routine[0]] * elements


def square(routine: str, size: int) -> Case:
    return Case(routine, (size,) * len(FAMILIES[family_of(routine)][0]))


def _with_option(case: Case, option: str) -> Case:
    if option in INTERFACES:
        return replace(case, interface=option)
    if option == "fresh":
        return replace(case, fresh=True)
    if beta := re.fullmatch(r"beta=(-?(0|1|0?\.\d+))", option):
        return replace(case, beta=float(beta[1]))
    choices = "".join(f"[{letters}]" for letters in flag_choices(case.routine))
    if re.fullmatch(choices, option.upper()):
        return replace(case, flags=option.upper())
    raise ValueError(f"'{option}' is none of {choices}, beta=B from -1 to 1, fresh, "
                     + ", ".join(INTERFACES))


def _parse(text: str) -> Case:
    routine, _, rest = text.strip().lower().partition(":")
    shape, *options = rest.split(":")
    if routine not in ROUTINES:
        raise ValueError("it starts with no level-3 routine")
    names = FAMILIES[family_of(routine)][0].upper()
    size = r"[1-9]\d{0,8}"
    if not re.fullmatch(f"{size}|" + "x".join([size] * len(names)), shape):
        raise ValueError(f"the shape must be one size or {'x'.join(names)}")
    sizes = tuple(map(int, shape.split("x")))
    case = Case(routine, sizes) if len(sizes) > 1 else square(routine, sizes[0])
    for option in options:
        case = _with_option(case, option)
    if case.in_place and (case.beta or case.fresh):
        raise ValueError("a routine that works in place has no beta and no fresh output")
    if case.beta and case.fresh:
        raise ValueError("fresh output needs beta=0")
    if case.input_bytes + case.output_bytes > LARGEST_CASE_BYTES:
        raise ValueError(f"it needs more than {LARGEST_CASE_BYTES >> 30} GiB")
    return case


def parse(text: str) -> Case:
    try:
        return _parse(text)
    except ValueError as error:
        raise BenchError(f"bad case '{text}': {error}") from None
