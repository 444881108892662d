"""What the commands share: result files as arguments, and faults told in one line."""

import argparse
import signal
from collections.abc import Callable
from pathlib import Path

from .results import InputError
from .runs import Run, load_runs


def parser_for(name: str, description: str, example: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=name, description=description, epilog=f"Example: {name} {example}")
    parser.add_argument("results", nargs="+", type=Path, metavar="RESULT", help="a result file, or a folder of them")
    return parser


def execute(parser: argparse.ArgumentParser, action: Callable[[list[Run], argparse.Namespace], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = parser.parse_args()
    try:
        action(load_runs(arguments.results), arguments)
    except InputError as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    except OSError as error:
        parser.exit(2, f"{parser.prog}: {error.filename}: {error.strerror}\n")


def write_file(path: Path, content: bytes) -> None:
    """Makes the file's folder, writes the file, and prints its path."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    print(path)
