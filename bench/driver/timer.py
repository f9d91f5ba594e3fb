"""The driver's side of time-blas."""

import argparse
import dataclasses
import time
from pathlib import Path

from . import cases
from .cases import Case
from .launch import WARM_UP_SECONDS, Reply, Variables, Worker

NEVER = 1e9
ENTICING_SECONDS = 3  # a call that would take the CPU this long pays for opening a device
HOPELESS = 3  # a contender this many times behind is not worth more time


def add_arguments(parser: argparse.ArgumentParser, seconds: float) -> None:
    parser.add_argument("--seconds", type=float, default=seconds,
                        help=f"time to spend on each figure's warm calls (default: {seconds})")
    parser.add_argument("--no-warm-up", action="store_true",
                        help="do not wait for auto mode to open the device")


def _probe(precision: str, interface: str = "fortran", size: int = 2048) -> Case:
    return dataclasses.replace(cases.square(precision + "gemm", size), interface=interface)


class Timer(Worker):
    def __init__(self, program: str | Path, variables: Variables,
                 backend: str | None = None) -> None:
        """Without a backend, each case goes through the interface that it names."""
        super().__init__([program], variables)
        self._backend = backend
        self._peak_rates: dict[str, float] = {}

    def time(self, case: Case, seconds: float = 0, calls: int = 2, give_up: float = NEVER) -> Reply:
        """Stops after the first call if that takes more than `give_up` seconds."""
        backend = self._backend or ("fortran" if case.interface == "fortran" else "cblas")
        return self.ask("time", backend, case.routine, case.all_flags, *case.mnk, case.beta,
                        int(case.interface == "row"), int(case.fresh), calls, seconds,
                        min(give_up, NEVER))

    def warm_up(self, chosen: list[Case]) -> None:
        """Makes large calls in each precision until shuntblas runs them on a device."""
        for precision in dict.fromkeys(case.routine[0] for case in chosen):
            deadline = time.monotonic() + WARM_UP_SECONDS
            probe = _probe(precision, chosen[0].interface)
            while not (result := self.time(probe))["device_calls"]:
                if time.monotonic() > deadline:
                    print(f"{probe} did not reach a device in {WARM_UP_SECONDS} s of warming up")
                    return
                growth = min((ENTICING_SECONDS / result["seconds"]) ** (1 / 3), 6)
                self.time(_probe(precision, probe.interface, int(probe.shape[0] * growth)), calls=1)

    def least_cpu_seconds(self, case: Case) -> float:
        """A time that the CPU BLAS cannot beat: the case at half as much again as its GEMM rate."""
        if case.real_precision not in self._peak_rates:
            probe = _probe(case.real_precision)
            rate = probe.operations / self.time(probe, calls=3)["seconds"]
            self._peak_rates[case.real_precision] = 1.5 * rate
        return case.operations / self._peak_rates[case.real_precision]
