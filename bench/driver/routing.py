"""How well auto mode chooses: each case under the gpu, auto and cpu modes, in one process."""

import time

from . import launch, report, suites, timer
from .launch import BenchError
from .output import Records, milliseconds, print_table
from .timer import HOPELESS, NEVER, Timer

FIELDS = ("case", "m", "n", "k", "gpu_seconds", "cpu_seconds", "auto_seconds", "auto_side",
          "ratio", "choice_ratio")
WORST_SHOWN = 12
BATCH_CASES = 20
SPIN_SECONDS = 0.15  # how long the threads of OpenBLAS keep the cores busy after a call


def add_arguments(parser):
    suites.add_arguments(parser, "routing")
    launch.add_arguments(parser)
    timer.add_arguments(parser, seconds=0.02)
    parser.add_argument("--threads", type=launch.positive, help="of the CPU BLAS (default: all)")


def _time(worker, case, options, give_up=NEVER):
    result = worker.time(case, options.seconds, calls=4, give_up=give_up)
    if report.is_wrong(result):
        raise BenchError(f"{case} came out wrong")
    return result


def _measure(worker, chosen, options, records):
    """Times the device before the CPU, so that no spinning thread slows the copies."""
    time.sleep(SPIN_SECONDS)
    worker.ask("mode", "gpu")
    gpu = {case: _time(worker, case, options) for case in chosen}
    if missed := [case for case in chosen if report.side_of(gpu[case]) != "gpu"]:
        raise BenchError(f"in gpu mode no device ran {missed[0]}")
    worker.ask("mode", "auto")
    best_for_gpu_first = sorted(chosen, key=lambda case: gpu[case]["seconds"] / case.operations)
    auto = {case: _time(worker, case, options) for case in best_for_gpu_first}
    worker.ask("mode", "cpu")
    for case in chosen:
        sides = {"gpu": gpu[case]["seconds"]}
        side, auto_seconds = report.side_of(auto[case]), auto[case]["seconds"]
        hopeless = HOPELESS * sides["gpu"] + options.seconds
        if side != "gpu" or worker.least_cpu_seconds(case) <= hopeless:
            sides["cpu"] = _time(worker, case, options, hopeless)["seconds"]
        better = min(sides.values())
        records.add(case=str(case), **dict(zip("mnk", case.mnk)), gpu_seconds=sides["gpu"],
                    cpu_seconds=sides.get("cpu"), auto_seconds=auto_seconds, auto_side=side,
                    ratio=auto_seconds / better,
                    choice_ratio=sides.get(side, auto_seconds) / better)


def _summarize(rows):
    worst = sorted(rows, key=lambda row: row["ratio"], reverse=True)[:WORST_SHOWN]
    print_table([("worst cases (times in ms)", "cpu", "gpu", "auto", "side", "auto/better")] + [
        (row["case"], *(milliseconds(row[name]) if row[name] else "-"
                        for name in ("cpu_seconds", "gpu_seconds", "auto_seconds")),
         row["auto_side"], f"{row['ratio']:.2f}") for row in worst])
    print(f"{len(rows)} cases, {sum(row['auto_side'] == 'gpu' for row in rows)} sent to the device")
    for name, title in (("ratio", "auto mode as timed"), ("choice_ratio", "the side it chose")):
        ratios = [row[name] for row in rows]
        shares = (f"{sum(ratio <= bound for ratio in ratios) / len(rows):.1%} within {bound}x"
                  for bound in (1.05, 1.25))
        print(f"{title}: {', '.join(shares)} of the better side; worst {max(ratios):.2f}x")


def run(options):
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
