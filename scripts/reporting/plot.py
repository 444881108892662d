"""scripts/plot: every chart as an SVG and a PNG file."""

import argparse
import re
import textwrap
from pathlib import Path

import altair as alt
import vl_convert

from . import command
from .cautions import cautions
from .comparison import comparisons
from .drawing import to_svg
from .figures import Figure, comparison_figures, run_figures
from .looks import series_looks
from .messages import tell
from .runs import Run

WIDTH_PX = 640
CAPTION_CHARACTERS = 115


def plot(runs: list[Run], arguments: argparse.Namespace) -> command.Outputs:
    looks = series_looks(runs)
    compared = comparisons(runs)
    for subject, text in cautions(runs, compared):
        tell(f"{subject}: {text}")
    if not any(run.measured for run in runs):
        tell("No case was timed, so there is nothing to draw.")

    sets = [(run.title, run_figures(run, looks)) for run in runs]
    sets += [(comparison.title, comparison_figures(comparison)) for comparison in compared]
    for prefix, (_, figures) in zip(_file_prefixes([title for title, _ in sets]), sets, strict=True):
        for figure in figures:
            svg = _svg(figure)
            yield arguments.out / f"{prefix}-{figure.name}.svg", svg.encode()
            yield arguments.out / f"{prefix}-{figure.name}.png", vl_convert.svg_to_png(svg, scale=2)


def _file_prefixes(titles: list[str]) -> list[str]:
    """Distinct, and safe in a file name whatever the titles hold."""
    prefixes = [re.sub(r"[^a-z0-9]+", "-", title.lower())[:60].strip("-") or "run" for title in titles]
    if len(set(prefixes)) == len(prefixes):
        return prefixes
    return [f"{number}-{prefix}" for number, prefix in enumerate(prefixes, 1)]


def _svg(figure: Figure) -> str:
    subtitle = [line for caption in figure.captions for line in textwrap.wrap(caption, CAPTION_CHARACTERS)]
    chart = figure.chart.properties(width=WIDTH_PX, padding=16, title=alt.Title(figure.title, subtitle=subtitle))
    return to_svg(chart)


if __name__ == "__main__":
    parser = command.parser_for(
        "scanbench-plot", "Draws scanbench result files as SVG and PNG charts.", "h100.json h200.json --out plots"
    )
    parser.add_argument("--out", type=Path, default=Path("plots"), metavar="DIR", help="the folder (default: plots)")
    command.execute(parser, plot)
