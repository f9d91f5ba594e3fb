"""Draws the rates of a saved comparison as a bar chart."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from . import cases, report, svg
from .cases import Case
from .launch import BenchError, positives
from .svg import CPU_COLOUR, MARGIN, OUR_COLOUR, WIDTH

PANELS = {"dgemm": "Double precision", "sgemm": "Single precision"}
# Each peer's label and colour. The colours have enough contrast on either background.
PEERS = {"openblas": ("OpenBLAS (CPU)", CPU_COLOUR), "clblast": ("CLBlast + copies", "#b58ad6"),
         "cublas": ("cuBLAS + copies", "#5fae8b"), "nvblas": ("NVBLAS, best", "#d9a441")}
HEIGHT = 384
PLOT_TOP, PLOT_BOTTOM, AXIS_WIDTH = 124, 348, 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("csv", type=Path, help="from 'compare --csv'")
    parser.add_argument("svg", type=Path, help="the file to write")
    parser.add_argument("--title", default="Matrix multiplication", help="such as the machine")
    parser.add_argument("--sizes", type=positives, default="1024,2048,4096,8192,16384",
                        help="(default: %(default)s)")


def _panel(results: report.Results, series: dict[str, tuple[str, str]], shown: list[Case],
           ticks: list[float], left: float, width: float) -> Iterator[str]:
    def height_of(rate: float) -> float:
        return (PLOT_BOTTOM - PLOT_TOP) * rate / ticks[-1]

    yield svg.text(left, PLOT_TOP - 16, PANELS[shown[0].routine], style="strong")
    for tick in ticks:
        y = PLOT_BOTTOM - height_of(tick)
        yield f'<path class="grid" d="M{left + AXIS_WIDTH:.1f} {y:.1f}H{left + width:.1f}"/>'
        yield svg.text(left + AXIS_WIDTH - 6, y + 4, f"{tick:g}", "end")
    group_width = (width - AXIS_WIDTH) / len(shown)
    bar_width = group_width * 0.8 / len(series)
    for group, case in enumerate(shown):
        centre = left + AXIS_WIDTH + (group + 0.5) * group_width
        yield svg.text(centre, PLOT_BOTTOM + 18, f"n = {case.shape[0]}", "middle")
        for position, (column, (_, colour)) in enumerate(series.items()):
            rate = results.teraflops(case, column)
            if not rate:
                continue
            x, y = centre + (position - len(series) / 2) * bar_width, PLOT_BOTTOM - height_of(rate)
            yield svg.box(x, y, bar_width - 1.5, height_of(rate), colour)
            if column not in PEERS and (gain := results.speed_up(case, column, results.peers)):
                yield svg.text(x + bar_width / 2, y - 5, f"{gain:.1f}×", "middle", "strong")


def run(options: argparse.Namespace) -> None:
    """Draw a saved comparison's square dgemm and sgemm as an SVG chart."""
    results = report.read(options.csv)
    series = {name: style for name, style in PEERS.items() if name in results.peers}
    series |= {name: (name, OUR_COLOUR) for name in results.ours[:1]}
    panels = [[case for size in options.sizes if (case := cases.square(routine, size))
               in results.cases] for routine in PANELS]
    panels = list(filter(None, panels))
    rates = [rate for shown in panels for case in shown for column in series
             if (rate := results.teraflops(case, column))]
    if not rates:
        raise BenchError(f"{options.csv} has no square dgemm or sgemm of the sizes in --sizes")
    parts = list(svg.legend(series.values()))
    pitch = (WIDTH - MARGIN) / len(panels)
    for index, shown in enumerate(panels):
        parts += _panel(results, series, shown, svg.ticks(max(rates)), MARGIN + index * pitch,
                        pitch - MARGIN)
    svg.write(options.svg, HEIGHT, options.title, "TFLOP/s of the whole call, copies included. "
              "Labels give the speed-up over the best peer.", parts)
