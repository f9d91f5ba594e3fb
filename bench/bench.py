#!/usr/bin/env python3
"""Benchmarks of shuntblas. Run `make bench` first; docs/benchmarks.md gives the method."""

import argparse
import io
import signal
import sys

from driver import (
    chart,
    clients,
    compare,
    lapack,
    mpi,
    processes,
    program_chart,
    program_table,
    programs,
    report,
    routing,
)
from driver.launch import BenchError

COMMANDS = {
    "programs": (programs.add_arguments, programs.run),
    "programs-table": (program_table.add_arguments, program_table.run),
    "programs-chart": (program_chart.add_arguments, program_chart.run),
    "compare": (compare.add_arguments, compare.run),
    "table": (report.add_arguments, report.run),
    "chart": (chart.add_arguments, chart.run),
    "lapack": (lapack.add_arguments, lapack.run),
    "routing": (routing.add_arguments, routing.run),
    "overhead": (processes.add_overhead_arguments, processes.run_overhead),
    "process": (processes.add_process_arguments, processes.run_process),
    "callers": (processes.add_callers_arguments, processes.run_callers),
    "clients": (clients.add_arguments, clients.run),
    "mpi": (mpi.add_arguments, mpi.run),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (add_arguments, run) in COMMANDS.items():
        command = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
        add_arguments(command)
        command.set_defaults(run=run)
    options = parser.parse_args()

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    # Under `timeout`, as after Ctrl-C, report what has been measured so far.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options.run(options)
    except (BenchError, OSError) as error:
        sys.exit(f"bench.py: {error}")
    except KeyboardInterrupt:
        sys.exit("bench.py: interrupted")


if __name__ == "__main__":
    main()
