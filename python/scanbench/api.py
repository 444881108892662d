"""Runs the scanbench program for a Python caller."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from .rows import Row, load

Kernel = str | os.PathLike[str] | Callable[..., Any]
Arrays = Literal["numpy", "torch", "jax", "cupy"]

PASSED, FAILED, NOTHING_RAN = 0, 1, 3
ALL_OPS = ["add", "mul", "min", "max", "and", "or", "xor", "affine", "logaddexp"]


class ScanbenchError(RuntimeError):
    """The program refused the request, or could not start on it. The message is its own."""


class VerificationError(AssertionError):
    """A case failed, or none could run."""

    def __init__(self, message: str, rows: Sequence[Row] = ()) -> None:
        super().__init__(message)
        self.rows = list(rows)


def verify(
    kernel: Kernel, *, arrays: Arrays | None = None, manifest: Mapping[str, object] | None = None, **flags: object
) -> list[Row]:
    """Runs `scanbench verify`, and raises VerificationError unless that passes.

    `kernel` is a function scan(x, case), a path, or a built-in kernel's name. For a function, `arrays` says what x is,
    unless its module's `arrays` does, and `manifest` has further keys for its manifest, such as "assumes".
    Other keywords are flags: type="f32", n=[1000, 2**20], shape=(8, 4096), param={"BLOCK": [64, 128]}, strict=True.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line.
    code, rows = _execute(["verify"], [kernel], arrays, manifest, flags)
    if code == PASSED:
        return rows
    lines = (f"{row['name']}: {row['status']}\n{row['reason']}" for row in rows if row["status"] != "verified")
    raise VerificationError("\n\n".join(lines), rows)


def run(
    *kernels: Kernel, arrays: Arrays | None = None, manifest: Mapping[str, object] | None = None, **flags: object
) -> list[Row]:
    """Checks and times a sweep. A case that fails is a row with that status. The arguments are as for `verify`."""
    return _execute([], kernels, arrays, manifest, flags)[1]


def executable() -> Path:
    """The program that pip installed with this package."""
    import importlib.metadata

    try:
        return Path(str(importlib.metadata.distribution("scanbench").locate_file("scanbench/_tool/bin/scanbench")))
    except importlib.metadata.PackageNotFoundError:
        raise ScanbenchError("the package has no program to run; install it with pip, see docs/python.md") from None


def _execute(
    command: list[str],
    kernels: Sequence[Kernel],
    arrays: Arrays | None,
    manifest: Mapping[str, object] | None,
    flags: dict[str, object],
) -> tuple[int, list[Row]]:
    from . import pickled_kernel

    __tracebackhide__ = True
    if (arrays or manifest) and not any(map(callable, kernels)):
        raise TypeError("`arrays` and `manifest` describe a function, and no kernel here is one")
    with tempfile.TemporaryDirectory(prefix="scanbench-") as temporary:
        folder = Path(temporary)
        claims = _claims(flags) | dict(manifest or {})
        places = [pickled_kernel.write(each, arrays, claims, folder) if callable(each) else each for each in kernels]
        out = Path(str(flags.get("out") or folder / "result.json"))
        words = [*_words({"kernel": places}), *_words({"python": sys.executable} | flags | {"out": out})]
        before = _version_of(out)
        code, complaint = _run_to_end([str(executable()), *command, *words])
        if code not in (PASSED, FAILED, NOTHING_RAN) or _version_of(out) == before:  # The file may be an earlier run's.
            raise ScanbenchError(complaint or f"scanbench exited with {code}, and wrote no result")
        return code, load(out)


def _claims(flags: Mapping[str, object]) -> dict[str, object]:
    """A function is taken to do whatever the caller asks of it."""
    ops = [op for word in _values(flags.get("op") or "add") for op in word.lower().split(",")]
    return {"family": "any", "ops": ALL_OPS if "all" in ops else ops}


def _version_of(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.is_file() else None


def _run_to_end(words: list[str]) -> tuple[int, str]:
    """The exit code and the standard error, which is also passed on: a function's prints are in it."""
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace") as process:
        try:
            printed = process.communicate()[1]
        except BaseException:
            process.terminate()  # Unlike a kill, this lets it save the result and end its runners.
            process.communicate()
            raise
    print(printed, end="", file=sys.stderr)
    return process.returncode, printed.strip()


def _words(flags: Mapping[str, object]) -> Iterator[str]:
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, Mapping):
            yield from (f"{flag}={key}={','.join(_values(each))}" for key, each in value.items())
        elif name == "shape":
            shapes = value if isinstance(value, list) and not all(isinstance(each, int) for each in value) else [value]
            yield from (f"{flag}={'x'.join(_values(shape))}" for shape in shapes if shape is not None)
        elif value is not None and value is not False:
            yield from (f"{flag}={each}" for each in _values(value))


def _values(value: object) -> list[str]:
    if isinstance(value, list | tuple | range):
        return [word for each in value for word in _values(each)]
    if isinstance(value, os.PathLike):
        return [str(Path(value).absolute())]  # Path("./scan") loses the dot that tells it from a built-in name.
    return [str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)]
