"""How well auto mode chooses: each case under the gpu, auto and cpu modes, in one process."""

import argparse
import statistics
import time
from collections import defaultdict
from collections.abc import Callable

from . import launch, report, suites, timer
from .cases import Case
from .launch import BenchError, Reply
from .output import Records, Row, milliseconds, print_table
from .timer import HOPELESS, NEVER, Timer

FIELDS = ("case", "m", "n", "k", "gpu_seconds", "cpu_seconds", "auto_seconds", "auto_side",
          "ratio", "choice_ratio", "noise_ratio")
RATIOS = {"choice_ratio": "the side it chose", "ratio": "auto mode as timed",
          "noise_ratio": "the better side, timed again"}
WORST_SHOWN = 12
BATCH_CASES = 20
SPIN_SECONDS = 0.15  # how long the threads of OpenBLAS keep the cores busy after a call


def add_arguments(parser: argparse.ArgumentParser) -> None:
    suites.add_arguments(parser, "routing")
    launch.add_arguments(parser)
    timer.add_arguments(parser, seconds=0.02)
    parser.add_argument("--threads", type=launch.positive, help="of the CPU BLAS (default: all)")
    parser.add_argument("--rounds", type=launch.positive, default=3,
                        help="how often each mode is timed (default: 3)")


def _time(worker: Timer, case: Case, options: argparse.Namespace, give_up: float = NEVER) -> Reply:
    result = worker.time(case, options.seconds, calls=4, give_up=give_up)
    if report.is_wrong(result):
        raise BenchError(f"{case} came out wrong")
    return result


def _time_round(worker: Timer, chosen: list[Case], options: argparse.Namespace,
                results: dict[Case, dict[str, list[Reply]]]) -> None:
    """Times the device before the CPU, so that no spinning thread slows the copies."""
    def time_all(mode: str, some: list[Case],
                 give_up: Callable[[Case], float] = lambda _: NEVER) -> None:
        worker.ask("mode", mode)
        for case in some:
            results[case][mode].append(_time(worker, case, options, give_up(case)))

    def hopeless(case: Case) -> float:
        return HOPELESS * results[case]["gpu"][0]["seconds"] + options.seconds

    def is_for_cpu(case: Case) -> bool:
        return any(report.side_of(result) != "gpu" for result in results[case]["auto"])

    time.sleep(SPIN_SECONDS)
    time_all("gpu", chosen)
    if missed := [case for case in chosen if report.side_of(results[case]["gpu"][-1]) != "gpu"]:
        raise BenchError(f"in gpu mode no device ran {missed[0]}")
    time_all("auto", sorted(chosen, key=lambda case: (
        is_for_cpu(case), results[case]["gpu"][0]["seconds"] / case.operations)))
    worker.ask("mode", "cpu")
    time_all("cpu", [case for case in chosen if is_for_cpu(case) or min(
        (result["seconds"] for result in results[case]["cpu"]),
        default=worker.least_cpu_seconds(case)) <= hopeless(case)], hopeless)


def _measure(worker: Timer, chosen: list[Case], options: argparse.Namespace,
             records: Records) -> None:
    results: dict[Case, dict[str, list[Reply]]] = {case: defaultdict(list) for case in chosen}
    for _ in range(options.rounds):
        _time_round(worker, chosen, options, results)
    for case, modes in results.items():
        times = {mode: [result["seconds"] for result in timed] for mode, timed in modes.items()}
        seconds = {mode: statistics.median_low(times[mode]) for mode in times if times[mode]}
        winner = min(seconds.keys() - {"auto"}, key=seconds.__getitem__)
        better = seconds[winner]
        sides = {report.side_of(result) for result in modes["auto"]}
        side = sides.pop() if len(sides) == 1 else "mixed"
        records.add(case=str(case), **dict(zip("mnk", case.mnk, strict=True)),
                    gpu_seconds=seconds["gpu"], cpu_seconds=seconds.get("cpu"),
                    auto_seconds=seconds["auto"], auto_side=side,
                    ratio=seconds["auto"] / better,
                    choice_ratio=seconds.get(side, seconds["auto"]) / better,
                    noise_ratio=times[winner][-1] / times[winner][0])


def _summarize(rows: list[Row]) -> None:
    worst = sorted(rows, key=lambda row: row["ratio"], reverse=True)[:WORST_SHOWN]
    print_table([("worst cases (times in ms)", "cpu", "gpu", "auto", "side", "auto/better")] + [
        (row["case"], *(milliseconds(row[name]) if row[name] else "-"
                        for name in ("cpu_seconds", "gpu_seconds", "auto_seconds")),
         row["auto_side"], f"{row['ratio']:.2f}") for row in worst])
    print(f"{len(rows)} cases, {sum(row['auto_side'] == 'gpu' for row in rows)} sent to the device")
    for name, title in RATIOS.items():
        ratios = [row[name] for row in rows]
        shares = (f"{sum(ratio <= bound for ratio in ratios) / len(rows):.1%} within {bound}x"
                  for bound in (1.05, 1.25))
        print(f"{title}: {', '.join(shares)}; worst {max(ratios):.2f}x")


def run(options: argparse.Namespace) -> None:
    """Compare auto mode with the better of the CPU and the device."""
    chosen = suites.select(options)
    variables = launch.with_shuntblas(options)
    if options.threads:
        variables["OPENBLAS_NUM_THREADS"] = options.threads
    records = Records(options.csv, FIELDS)
    try:
        with Timer(launch.built(options, "bench/time-blas"), variables) as worker:
            if not options.no_warm_up:
                worker.warm_up(chosen)
            for start in range(0, len(chosen), BATCH_CASES):
                _measure(worker, chosen[start:start + BATCH_CASES], options, records)
    finally:
        if records.rows:
            _summarize(records.rows)
