"""The parts of an SVG bar chart that suits light and dark pages."""

import math
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

WIDTH, MARGIN = 880, 20
CPU_COLOUR, OUR_COLOUR = "#8c959f", "#2f81f7"
STYLE = """
text { font: 12px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; fill: #59636e }
.page { fill: #fff } .grid { stroke: #e1e5ea }
.title { font-size: 17px } .title, .strong { font-weight: 600; fill: #1f2328 }
@media (prefers-color-scheme: dark) {
  text { fill: #9198a1 } .title, .strong { fill: #f0f6fc }
  .page { fill: #0d1117 } .grid { stroke: #2a313c }
}
"""


def text(x: float, y: float, content: str, anchor: str = "start", style: str = "") -> str:
    return (f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" class="{style}">'
            f"{escape(content)}</text>")


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return (f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="1.5" '
            f'fill="{colour}"/>')


def ticks(highest: float) -> list[float]:
    """Round values from 0 to just above the highest."""
    unit = 10 ** math.floor(math.log10(highest / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if highest / (unit * factor) <= 6)
    return [step * index for index in range(math.floor(highest / step) + 2)]


def legend(labels_and_colours: Iterable[tuple[str, str]]) -> Iterator[str]:
    x: float = MARGIN
    for label, colour in labels_and_colours:
        yield box(x, 66, 11, 11, colour)
        yield text(x + 16, 76, label)
        x += 40 + 6.6 * len(label)


def write(path: Path, height: int, title: str, subtitle: str, parts: Iterable[str]) -> None:
    lines = [(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
             f'width="{WIDTH}" height="{height}" role="img">'),
             f"<title>{escape(title)}</title>", f"<style>{STYLE}</style>",
             f'<rect class="page" width="{WIDTH}" height="{height}" rx="8"/>',
             text(MARGIN, 30, title, style="title"), text(MARGIN, 50, subtitle), *parts, "</svg>\n"]
    path.write_text("\n".join(lines), encoding="utf-8")
