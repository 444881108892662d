"""What the commands share: result files in, whole files out, and faults told in one line."""

import argparse
import os
import shutil
import signal
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

from .messages import InputError, printable, tell, write_unbuffered

Outputs = Iterable[tuple[Path, bytes]]


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def parser_for(name: str, description: str, example: str) -> Parser:
    parser = Parser(prog=name, description=description, epilog=f"Example: {name} {example}")
    text = "a result file, or a folder with some at any depth"
    parser.add_argument("results", nargs="+", type=Path, metavar="RESULT", help=text)
    return parser


def execute(parser: Parser, make: Callable[[argparse.Namespace], Outputs]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = parser.parse_args()
    try:
        _write_all(make(arguments))
    except (InputError, OSError) as error:
        tell(f"{parser.prog}: " + (f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else str(error)))
        sys.exit(2)


def _write_all(outputs: Outputs) -> None:
    """Writes each file and prints its path. The files matter more, so a full stdout does not stop them."""
    lost = None
    for path, content in outputs:
        try:
            _replace_file(path, content)
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}") from None
        try:
            _print_path(path)
        except OSError as error:
            lost = error.strerror
    if lost:
        raise InputError(f"the files were written, but their list on stdout was lost: {lost}")


def _replace_file(path: Path, content: bytes) -> None:
    """The file is either as it was or whole, even on a full disk."""
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # A pipe or a device is fed, not replaced.
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".scanbench-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _print_path(path: Path) -> None:
    """A program gets the exact name."""
    if sys.stdout:
        name = printable(str(path)) if sys.stdout.isatty() else path
        write_unbuffered(sys.stdout, os.fsencode(name) + b"\n")
