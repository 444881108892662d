"""A runner's side of the protocol in docs/runners.md, for any runner that is written in Python."""

import faulthandler
import json
import mmap
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, Protocol, TextIO

Message = dict[str, Any]
Status = Literal["unsupported", "compile_error", "wrong", "crashed"]


class Failure(Exception):
    """Ends a case with this status."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class OpenCase(Protocol):
    facts: Message  # The answer to `open`.

    def push(self, block: str, word: int | None) -> None: ...
    def pull(self, block: str) -> None: ...
    def run(self, request: Message) -> Message: ...
    def close(self) -> None: ...


class LoadedKernel(Protocol):
    facts: Message  # The answer to `hello`.

    def open(self, request: Message) -> OpenCase: ...


def map_memory(request: Message) -> mmap.mmap:
    """The memory of an `open` request. It is unmapped when its last view is gone."""
    with Path(request["memory"]).open("r+b") as file:
        return mmap.mmap(file.fileno(), 0)


def _as_crash(error: BaseException) -> Failure:
    return Failure("crashed", f"{type(error).__name__}: {error}")


def serve(load: Callable[[Message], LoadedKernel], explain: Callable[[BaseException], Failure] = _as_crash) -> None:
    """Answers requests until there are no more. `load` gets the `hello`, and `explain` any exception but a Failure."""
    requests, answers = _private_streams()
    faulthandler.enable()
    session = _Session(load)
    for line in requests:
        try:
            answer = session.answer(json.loads(line))
        except BaseException as error:  # A kernel may also call sys.exit.
            failure = error if isinstance(error, Failure) else explain(error)
            answer = {"status": failure.status, "reason": str(failure).encode(errors="replace").decode()}
        print(json.dumps(answer), file=answers, flush=True)


def _private_streams() -> tuple[TextIO, TextIO]:
    """Takes standard input and output for the protocol. What a kernel prints, even from C, goes to standard error."""
    streams = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return streams


class _Session:
    def __init__(self, load: Callable[[Message], LoadedKernel]) -> None:
        self._load = load
        self._cases: dict[int, OpenCase] = {}

    def answer(self, request: Message) -> Message:
        match request["do"]:
            case "hello":
                self._kernel = self._load(request)
                return self._kernel.facts
            case "open":
                case = self._cases[request["id"]] = self._kernel.open(request)
                return case.facts
            case "run":
                return self._cases[request["id"]].run(request)
            case "push":
                self._cases[request["id"]].push(request["block"], request.get("word"))
            case "pull":
                self._cases[request["id"]].pull(request["block"])
            case "close":
                self._cases.pop(request["id"]).close()
            case other:  # A method do_NAME, of the case or of the kernel, adds a request to the protocol.
                subject = self._cases[request["id"]] if "id" in request else self._kernel
                if not hasattr(subject, f"do_{other}"):
                    raise Failure("crashed", f"the runner knows no request {other!r}")
                return dict(getattr(subject, f"do_{other}")(request))
        return {}
