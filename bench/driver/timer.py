"""The driver's side of time-blas."""

import time

from . import cases
from .launch import WARM_UP_SECONDS, Worker

NEVER = 1e9
HOPELESS = 3  # a contender this many times behind is not worth more time


def add_arguments(parser, seconds):
    parser.add_argument("--seconds", type=float, default=seconds,
                        help=f"time to spend on each figure's warm calls (default: {seconds})")
    parser.add_argument("--warm-up", type=int, default=4096, metavar="N",
                        help="size of the calls that bring auto mode to the device, or 0 for none "
                             "(default: 4096)")


class Timer(Worker):
    def __init__(self, program, variables, backend=None):
        """Without a backend, each case goes through the interface that it names."""
        super().__init__([program], variables)
        self._backend = backend
        self._peak_rates = {}

    def time(self, case, seconds=0, calls=2, give_up=NEVER):
        """Stops after the first call if that takes more than `give_up` seconds."""
        backend = self._backend or ("fortran" if case.interface == "fortran" else "cblas")
        return self.ask("time", backend, case.routine, case.all_flags, *case.mnk, case.beta,
                        int(case.interface == "row"), int(case.fresh), calls, seconds,
                        min(give_up, NEVER))

    def warm_up(self, chosen, size):
        """Makes large calls in each precision until shuntblas runs them on a device."""
        if not size:
            return
        deadline = time.monotonic() + WARM_UP_SECONDS
        for routine in dict.fromkeys(case.routine[0] + "gemm" for case in chosen):
            while not self.time(cases.square(routine, size))["device_calls"]:
                if time.monotonic() > deadline:
                    print(f"{routine} did not reach a device in {WARM_UP_SECONDS} s of warming up")
                    return

    def least_cpu_seconds(self, case):
        """A time that the CPU BLAS cannot beat: the case at half as much again as its GEMM rate."""
        if case.real_precision not in self._peak_rates:
            probe = cases.square(case.real_precision + "gemm", 2048)
            rate = probe.operations / self.time(probe, calls=3)["seconds"]
            self._peak_rates[case.real_precision] = 1.5 * rate
        return case.operations / self._peak_rates[case.real_precision]
