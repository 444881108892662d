"""scripts/report: the report as HTML, Markdown or CSV."""

import argparse
from collections.abc import Callable
from pathlib import Path

from . import command
from .documents import page, summary
from .messages import printable
from .runs import Run
from .spreadsheet import spreadsheet

FORMATS: dict[str, Callable[[list[Run], str], str]] = {
    ".html": page,
    ".md": summary,
    ".csv": lambda runs, _title: spreadsheet(runs),
}


def report(runs: list[Run], arguments: argparse.Namespace) -> command.Outputs:
    for path in arguments.out or [Path("report.html")]:
        yield path, FORMATS[path.suffix.lower()](runs, printable(arguments.title)).encode()


def _output_path(text: str) -> Path:
    if Path(text).suffix.lower() not in FORMATS:
        raise argparse.ArgumentTypeError(f"{text}: the name must end in one of {', '.join(FORMATS)}")
    return Path(text)


if __name__ == "__main__":
    parser = command.parser_for(
        "scanbench-report",
        "Compares the kernels and devices in scanbench result files.",
        "h100.json h200.json --out report.html --out summary.md",
    )
    parser.add_argument(
        "--out",
        action="append",
        type=_output_path,
        metavar="FILE",
        help="an .html report, an .md summary or a .csv of every case; may repeat (default: report.html)",
    )
    parser.add_argument("--title", default="Prefix scan benchmark", metavar="TEXT", help="the report's heading")
    command.execute(parser, report)
