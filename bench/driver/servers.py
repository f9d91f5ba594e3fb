"""The server's processes, as a benchmark needs them: all gone, or one that is ready."""

import contextlib
import ctypes
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from . import launch
from .launch import BenchError, Variables

PR_SET_CHILD_SUBREAPER = 36
LONGEST_WAIT_SECONDS = 60
POLL_SECONDS = 0.01


def adopt_orphans() -> None:
    """Makes each private server a child of this process, so that its end can be waited for."""
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0))) != 0:
        raise BenchError("cannot become the parent of private servers")


def wait_for_orphans() -> float:
    """Waits until this process has no child left, and returns how long that took."""
    start = time.monotonic()
    while (waited := time.monotonic() - start) < LONGEST_WAIT_SECONDS:
        try:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                time.sleep(POLL_SECONDS)
        except ChildProcessError:
            return waited
    raise BenchError(f"a private server outlived its program by {LONGEST_WAIT_SECONDS} s")


@contextlib.contextmanager
def serving(command: str, variables: Variables) -> Iterator[Path]:
    """Runs `shuntblas serve` for the length of the block, and gives its socket."""
    socket = launch.scratch_folder() / "socket"
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    with subprocess.Popen([command, "serve", "--socket", socket], stdout=subprocess.DEVNULL,
                          env=launch.environment(variables)) as server:
        try:
            while not socket.exists():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise BenchError("'shuntblas serve' did not get ready")
                time.sleep(POLL_SECONDS)
            yield socket
        finally:
            server.terminate()
