"""What the library does to a whole program: repeat-dgemm, run with and without it."""

import argparse
import statistics
import time
from collections.abc import Callable, Mapping

from . import launch, servers
from .launch import Reply, Variables, positive, positives
from .output import Records, figure, start_table

MOST_ROUNDS = 9


def _repeat_dgemm(options: argparse.Namespace, variables: Variables, threads: int, calls: int,
                  *sizes: int) -> Reply:
    """The program's reply, and the time from its start to its exit."""
    command = [launch.built(options, "bench/repeat-dgemm"), threads, calls, *sizes]
    servers.adopt_orphans()
    start = time.perf_counter()
    reply = launch.reply_of(command, variables) | {"process_seconds": time.perf_counter() - start}
    servers.wait_for_orphans()
    return reply


def add_overhead_arguments(parser: argparse.ArgumentParser) -> None:
    launch.add_arguments(parser)
    parser.add_argument("--size", type=positive, default=4, help="(default: 4)")
    parser.add_argument("--calls", type=positive, default=10**6, help="(default: a million)")


def run_overhead(options: argparse.Namespace) -> None:
    """Time a tiny call with and without the library."""
    records = Records(options.csv, ("alone_ns", "preloaded_ns"))
    sides = {"alone_ns": {}, "preloaded_ns": launch.with_shuntblas(options)}
    for _ in range(MOST_ROUNDS):
        records.add(**{
            name: _repeat_dgemm(options, variables, 1, options.calls, options.size)["seconds"]
            / options.calls * 1e9 for name, variables in sides.items()})
    alone, preloaded = (min(row[name] for row in records.rows) for name in sides)
    print(f"cblas_dgemm, n = {options.size}: {alone:.1f} ns alone, {preloaded:.1f} ns preloaded, "
          f"{preloaded - alone:+.1f} ns")


def add_process_arguments(parser: argparse.ArgumentParser) -> None:
    launch.add_arguments(parser)
    parser.add_argument("--sizes", type=positives, default="256,1024,4096",
                        help="(default: %(default)s)")
    parser.add_argument("--calls", type=positives, default="1,3,10,100,1000",
                        help="(default: %(default)s)")
    parser.add_argument("--longest", type=float, default=20, metavar="SECONDS",
                        help="extrapolate longer runs of the program alone (default: 20)")
    _add_fill_argument(parser)


def _add_fill_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fill", type=positives, default="8,8192", metavar="CALLS,SIZE",
                        help="the run that fills the cache (default: %(default)s)")


def _with_empty_cache(options: argparse.Namespace) -> Variables:
    return launch.with_shuntblas(options) | launch.caches_in(launch.scratch_folder())


def _with_filled_cache(options: argparse.Namespace) -> Variables:
    variables = _with_empty_cache(options)
    if not _repeat_dgemm(options, variables, 1, *options.fill)["device_calls"]:
        print("the run that fills the cache reached no device")
    return variables


def _time_processes(options: argparse.Namespace, sides: Mapping[str, Callable[[], Variables]],
                    calls: int, size: int) -> dict[str, Reply]:
    """For each side the last reply, with the median time. Short runs are repeated, in turn."""
    replies: dict[str, list[Reply]] = {name: [] for name in sides}
    deadline = time.monotonic() + 1.5
    for _ in range(MOST_ROUNDS):
        for name, make_variables in sides.items():
            replies[name].append(_repeat_dgemm(options, make_variables(), 1, calls, size))
        if time.monotonic() > deadline:
            break
    return {name: runs[-1] | {"process_seconds": statistics.median(
        run["process_seconds"] for run in runs)} for name, runs in replies.items()}


def run_process(options: argparse.Namespace) -> None:
    """Time whole processes alone, and preloaded with an empty and with a filled cache."""
    filled = _with_filled_cache(options)
    caches = {"empty": lambda: _with_empty_cache(options), "filled": lambda: filled}
    records = Records(options.csv, ("size", "calls", "cache", "alone_seconds", "extrapolated",
                                    "seconds", "device_calls"))
    show = start_table("n", "calls", "alone, s", *(
        heading for name in caches for heading in (f"{name} cache, s", "x alone", "on device")),
        first_width=5)
    for size in options.sizes:
        call_seconds = 0
        for calls in sorted(options.calls):
            alone = call_seconds * calls
            extrapolated = alone > options.longest
            runs = _time_processes(options, caches | ({} if extrapolated else {"alone": dict}),
                                   calls, size)
            if not extrapolated:
                alone = runs["alone"]["process_seconds"]
                call_seconds = runs["alone"]["seconds"] / calls
            cells = []
            for name in caches:
                seconds, on_device = runs[name]["process_seconds"], int(runs[name]["device_calls"])
                records.add(size=size, calls=calls, cache=name, alone_seconds=alone,
                            extrapolated=extrapolated, seconds=seconds, device_calls=on_device)
                cells += [figure(seconds), f"{seconds / alone:.2f}", on_device]
            show(size, calls, figure(alone) + "*" * extrapolated, *cells)
    if any(row["extrapolated"] for row in records.rows):
        print("* extrapolated from a run with fewer calls")
    print(f"worst: {max(row['seconds'] / row['alone_seconds'] for row in records.rows):.2f}x")


def add_callers_arguments(parser: argparse.ArgumentParser) -> None:
    launch.add_arguments(parser)
    parser.add_argument("--threads", type=positive, default=16, help="(default: 16)")
    parser.add_argument("--calls", type=positive, default=210, help="each (default: 210)")
    parser.add_argument("--sizes", type=positives, default="16,64,128,256,512,1024,2048",
                        help="(default: %(default)s)")
    _add_fill_argument(parser)


def run_callers(options: argparse.Namespace) -> None:
    """Time many threads that call at once, with mixed sizes."""
    records = Records(options.csv, ("blas_threads", "cache", "alone_seconds", "seconds",
                                    "process_seconds", "device_calls"))
    filled = _with_filled_cache(options)
    show = start_table("OpenBLAS threads", "cache", "alone, s", "preloaded, s", "x alone",
                       "on device")
    work = options.threads, options.calls, *options.sizes
    for name, limit in (("all", {}), ("1", {"OPENBLAS_NUM_THREADS": 1})):
        alone = _repeat_dgemm(options, limit, *work)["seconds"]
        for cache, variables in (("empty", _with_empty_cache(options)), ("filled", filled)):
            ours = _repeat_dgemm(options, variables | limit, *work)
            records.add(blas_threads=name, cache=cache, alone_seconds=alone, **ours)
            show(name, cache, figure(alone), figure(ours["seconds"]),
                 f"{ours['seconds'] / alone:.2f}", int(ours["device_calls"]))
