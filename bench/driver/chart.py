"""Draws the rates of a saved comparison as an SVG bar chart that suits light and dark pages."""

import math
from html import escape
from pathlib import Path

from . import cases, report
from .launch import BenchError, positives

PANELS = {"dgemm": "Double precision", "sgemm": "Single precision"}
# Each peer's label and colour. The colours have enough contrast on either background.
PEERS = {"openblas": ("OpenBLAS (CPU)", "#8c959f"), "clblast": ("CLBlast + copies", "#b58ad6"),
         "cublas": ("cuBLAS + copies", "#5fae8b"), "nvblas": ("NVBLAS, best", "#d9a441")}
OUR_COLOUR = "#2f81f7"
WIDTH, HEIGHT, MARGIN = 880, 384, 20
PLOT_TOP, PLOT_BOTTOM, AXIS_WIDTH = 124, 348, 30
STYLE = """
text { font: 12px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; fill: #59636e }
.page { fill: #fff } .grid { stroke: #e1e5ea }
.title { font-size: 17px } .title, .strong { font-weight: 600; fill: #1f2328 }
@media (prefers-color-scheme: dark) {
  text { fill: #9198a1 } .title, .strong { fill: #f0f6fc }
  .page { fill: #0d1117 } .grid { stroke: #2a313c }
}
"""


def add_arguments(parser):
    parser.add_argument("csv", type=Path, help="from 'compare --csv'")
    parser.add_argument("svg", type=Path, help="the file to write")
    parser.add_argument("--title", default="Matrix multiplication", help="such as the machine")
    parser.add_argument("--sizes", type=positives, default="1024,2048,4096,8192,16384",
                        help="(default: %(default)s)")


def _text(x, y, content, anchor="start", style=""):
    return (f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" class="{style}">'
            f"{escape(content)}</text>")


def _box(x, y, width, height, colour):
    return (f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="1.5" '
            f'fill="{colour}"/>')


def _ticks(highest):
    """Round values from 0 to just above the highest."""
    unit = 10 ** math.floor(math.log10(highest / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if highest / (unit * factor) <= 6)
    return [step * index for index in range(math.floor(highest / step) + 2)]


def _legend(series):
    x = MARGIN
    for label, colour in series.values():
        yield _box(x, 66, 11, 11, colour)
        yield _text(x + 16, 76, label)
        x += 40 + 6.6 * len(label)


def _panel(results, series, shown, ticks, left, width):
    def height_of(rate):
        return (PLOT_BOTTOM - PLOT_TOP) * rate / ticks[-1]

    yield _text(left, PLOT_TOP - 16, PANELS[shown[0].routine], style="strong")
    for tick in ticks:
        y = PLOT_BOTTOM - height_of(tick)
        yield f'<path class="grid" d="M{left + AXIS_WIDTH:.1f} {y:.1f}H{left + width:.1f}"/>'
        yield _text(left + AXIS_WIDTH - 6, y + 4, f"{tick:g}", "end")
    group_width = (width - AXIS_WIDTH) / len(shown)
    bar_width = group_width * 0.8 / len(series)
    for group, case in enumerate(shown):
        centre = left + AXIS_WIDTH + (group + 0.5) * group_width
        yield _text(centre, PLOT_BOTTOM + 18, f"n = {case.shape[0]}", "middle")
        for position, (column, (_, colour)) in enumerate(series.items()):
            rate = results.teraflops(case, column)
            if not rate:
                continue
            x, y = centre + (position - len(series) / 2) * bar_width, PLOT_BOTTOM - height_of(rate)
            yield _box(x, y, bar_width - 1.5, height_of(rate), colour)
            if column not in PEERS and (gain := results.speed_up(case, column, results.peers)):
                yield _text(x + bar_width / 2, y - 5, f"{gain:.1f}×", "middle", "strong")


def run(options):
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
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
             f'width="{WIDTH}" height="{HEIGHT}" role="img">',
             f"<title>{escape(options.title)}</title>", f"<style>{STYLE}</style>",
             f'<rect class="page" width="{WIDTH}" height="{HEIGHT}" rx="8"/>',
             _text(MARGIN, 30, options.title, style="title"),
             _text(MARGIN, 50, "TFLOP/s of the whole call, copies included. "
                               "Labels give the speed-up over the best peer."),
             *_legend(series)]
    pitch = (WIDTH - MARGIN) / len(panels)
    for index, shown in enumerate(panels):
        parts += _panel(results, series, shown, _ticks(max(rates)), MARGIN + index * pitch,
                        pitch - MARGIN)
    options.svg.write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")
