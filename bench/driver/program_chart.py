"""Draws the times of saved whole programs as a bar chart."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from . import program_table, svg
from .launch import BenchError
from .output import geometric_mean
from .program_table import LAPACK, LEVEL_3, Results
from .svg import MARGIN, WIDTH

PANELS = {LEVEL_3: "Programs that multiply", LAPACK: "Programs that factorise"}
SERIES = {"alone": ("alone", svg.CPU_COLOUR),
          "run-first": ("shuntblas run, first time (empty caches)", "#96c0fb"),
          "run": ("shuntblas run, second time", svg.OUR_COLOUR)}
PLOT_TOP, NAME_WIDTH, LABEL_WIDTH, BAR_HEIGHT, ROW_HEIGHT, AXIS_HEIGHT = 118, 84, 24, 12, 46, 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    program_table.add_arguments(parser)
    parser.add_argument("svg", type=Path, help="the file to write")
    parser.add_argument("--title", default="Whole programs", help="such as the machine")


def _panel(results: Results, programs: list[str], ticks: list[float], left: float,
           width: float) -> Iterator[str]:
    origin, bottom = left + NAME_WIDTH, PLOT_TOP + ROW_HEIGHT * len(programs)
    scale = (width - NAME_WIDTH - LABEL_WIDTH) / ticks[-1]
    for tick in ticks:
        yield f'<path class="grid" d="M{origin + tick * scale:.1f} {PLOT_TOP}V{bottom}"/>'
        yield svg.text(origin + tick * scale, bottom + 14, f"{tick:g} s", "middle")
    for row, program in enumerate(programs):
        top = PLOT_TOP + ROW_HEIGHT * row + 4
        yield svg.text(origin - 8, top + 22, program.replace("_", " "), "end")
        for position, (configuration, (_, colour)) in enumerate(SERIES.items()):
            if not (seconds := results.median(program, configuration)):
                continue
            y = top + position * BAR_HEIGHT
            yield svg.box(origin, y, seconds * scale, BAR_HEIGHT - 1.5, colour)
            if configuration != "alone":
                yield svg.text(origin + seconds * scale + 5, y + 10,
                               f"{results.speed_up(program, configuration):.1f}×",
                               style="strong" if configuration == "run" else "")


def run(options: argparse.Namespace) -> None:
    """Draw saved whole programs, alone and under `shuntblas run`, as an SVG chart."""
    results = program_table.read(options.csv)
    shown = [program for program in results.kinds if results.speed_up(program, "run")]
    if not shown:
        raise BenchError("no program was timed in both the configurations 'alone' and 'run'")
    panels = {title: programs for kind, title in PANELS.items()
              if (programs := [program for program in shown if results.kinds[program] == kind])}
    ticks = svg.ticks(max(results.median(program, name) or 0 for program in shown
                          for name in SERIES))
    parts = list(svg.legend(style for name, style in SERIES.items()
                            if name in ("alone", *results.timed)))
    pitch = (WIDTH - MARGIN) / len(panels)
    for index, (title, programs) in enumerate(panels.items()):
        parts.append(svg.text(MARGIN + index * pitch, PLOT_TOP - 10, title, style="strong"))
        parts += _panel(results, programs, ticks, MARGIN + index * pitch, pitch - MARGIN)
    mean = geometric_mean(results.speed_up(program, "run") for program in shown)
    height = PLOT_TOP + ROW_HEIGHT * max(map(len, panels.values())) + AXIS_HEIGHT
    svg.write(options.svg, height, options.title,
              "Seconds from the data to the result, with no warm-up. "
              f"The second run is {mean:.1f}× as fast as the program alone in the geometric mean.",
              parts)
