#!/usr/bin/env python3
"""Draws the points that `make validate` leaves as one SVG file a plot.

Usage: plot.py POINTS_DIRECTORY SVG_DIRECTORY

A file PLOT.TEST.tsv has a row of backend and axis labels, then rows of series, x and y. A series
named =NAME is theory and drawn as a line; one named +NAME is an experiment and drawn as crosses.
"""

import math
import sys
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

Point = tuple[float, float]

WIDTH, HEIGHT = 660, 300
LEFT, RIGHT, TOP, BOTTOM = 62, 470, 12, 256
COLORS = ["#1f77b4", "#d95f02", "#1b9e77", "#7570b3", "#e7298a", "#a6761d"]


@dataclass
class Plot:
    labels: list[str] = field(default_factory=list)
    series: dict[str, dict[str, list[Point]]] = field(default_factory=dict)  # by name and backend


def read_plots(directory: Path) -> dict[str, Plot]:
    plots: dict[str, Plot] = {}
    for path in sorted(directory.glob("*.tsv")):
        plot = plots.setdefault(path.name.split(".")[0], Plot())
        (backend, *plot.labels), *rows = (row.split("\t") for row in path.read_text().splitlines())
        for name, x, y in rows:
            plot.series.setdefault(name, {}).setdefault(backend, []).append((float(x), float(y)))
    return plots


def ticks(values: list[float]) -> list[float]:
    """Round numbers that enclose the values."""
    low, high = min(values), max(values)
    width = high - low or abs(high) or 1
    power = 10 ** math.floor(math.log10(width / 5))
    step = next(power * k for k in (1, 2, 5, 10) if width / (power * k) <= 7)
    first = math.floor(low / step)
    return [k * step for k in range(first, max(math.ceil(high / step), first + 1) + 1)]


def text(x: float, y: float, words: str, anchor: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"{more}>{escape(words)}</text>'


def marks(kind: str, points: list[Point], color: str) -> str:
    shapes = {"fragment": "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "+": "m-4-4l8 8m0-8l-8 8"}
    if kind in shapes:
        shown = points[:: len(points) // 24 + 1]
        path = "".join(f"M{x:.0f} {y:.0f}{shapes[kind]}" for x, y in shown)
    else:
        path = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)
    dashes = ' stroke-dasharray="5 3"' if kind == "=" else ""
    return f'<path d="{path}" fill="none" stroke="{color}" stroke-width="1.5"{dashes}/>'


def draw(plot: Plot) -> str:
    everything = [p for runs in plot.series.values() for points in runs.values() for p in points]
    xs, ys = (ticks([p[axis] for p in everything]) for axis in (0, 1))

    def place(x: float, y: float) -> Point:
        return (LEFT + (RIGHT - LEFT) * (x - xs[0]) / (xs[-1] - xs[0]),
                BOTTOM + (TOP - BOTTOM) * (y - ys[0]) / (ys[-1] - ys[0]))

    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
             'font-family="sans-serif" font-size="12">',
             f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
             text((LEFT + RIGHT) / 2, HEIGHT - 8, plot.labels[0], "middle"),
             text(-(TOP + BOTTOM) / 2, 14, plot.labels[1], "middle", ' transform="rotate(-90)"')]
    for x in xs:
        parts += [marks("", [place(x, ys[0]), place(x, ys[-1])], "#eee"),
                  text(place(x, 0)[0], BOTTOM + 16, f"{x:.6g}", "middle")]
    for y in ys:
        parts += [marks("", [place(xs[0], y), place(xs[-1], y)], "#eee"),
                  text(LEFT - 6, place(0, y)[1] + 4, f"{y:.6g}", "end")]

    legend = [("compute", "#888", "compute"), ("fragment", "#888", "fragment")]
    colors = iter(COLORS * len(plot.series))
    for name, runs in plot.series.items():
        reference = name[0] if name[0] in "=+" else ""
        color = "black" if reference else next(colors)
        for backend, points in list(runs.items())[: 1 if reference else None]:
            parts.append(marks(reference or backend, [place(*p) for p in points], color))
        legend.append((reference, color, name.lstrip("=+")))
    for row, (kind, color, name) in enumerate(legend):
        y = TOP + 10 + 18 * row
        parts += [marks(kind, [(RIGHT + 14, y), (RIGHT + 30, y)], color),
                  text(RIGHT + 40, y + 4, name, "start")]
    return "\n".join(parts) + "\n</svg>\n"


def main() -> None:
    source, target = (Path(argument) for argument in sys.argv[1:])
    target.mkdir(parents=True, exist_ok=True)
    for name, plot in read_plots(source).items():
        (target / f"{name}.svg").write_text(draw(plot))


if __name__ == "__main__":
    main()
