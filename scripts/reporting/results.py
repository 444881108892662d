"""Reads a result file into typed records. The format is schemas/result.schema.json; only what is shown is read."""

import re
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

FORMAT = 1
MAX_FILE_BYTES = 1 << 30
MAX_DEPTH = 64
MAX_ELEMENTS = 1 << 40

# The limit, and the two references that are no Vulkan kernel. None of them can win.
BASELINES = ("copy", "cub", "cpu")

# XML forbids most of these, and a line break would end a Markdown table's row.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")

# Wide enough for any measurement, and narrow enough that no ratio or logarithm of them overflows.
Positive = Annotated[float, Meta(ge=1e-9, le=1e21)]
NonNegative = Annotated[float, Meta(ge=0, le=1e21)]
Count = Annotated[int, Meta(ge=1, le=MAX_ELEMENTS)]
Keyword = Annotated[str, Meta(pattern=r"^[a-z0-9_]{1,20}$")]


class InputError(Exception):
    """A fault in what the user gave. The message names the file and the cause."""


class Workload(NamedTuple):
    """What a case computes, apart from its size."""

    type: str
    op: str
    mode: str
    cache: str

    def __str__(self) -> str:
        return f"{self.type} {self.op}, {self.mode}, {self.cache}"


class Case(Struct, kw_only=True):
    name: str
    kernel: str
    type: Keyword
    op: Keyword
    mode: Keyword
    cache: Keyword
    n: Annotated[int, Meta(ge=0, le=MAX_ELEMENTS)]
    params: dict[str, int] = msgspec.field(default_factory=dict)

    @property
    def workload(self) -> Workload:
        return Workload(self.type, self.op, self.mode, self.cache)

    @property
    def series(self) -> str:
        """The kernel with the name's /KEY:value parts, which tell its variants apart."""
        return self.kernel + self.name.partition(f"/{'/'.join(self.workload)}/{self.n}")[2]

    @property
    def is_baseline(self) -> bool:
        return self.kernel in BASELINES


class Pass(Struct):
    name: str
    time_ns: NonNegative


class CaseWarning(Struct):
    code: str
    message: str


class Measured(Case, kw_only=True):
    n: Count
    real_time: Positive
    bytes_per_second: Positive
    items_per_second: NonNegative
    fraction_of_copy: NonNegative | None
    samples_ns: list[float]
    quartiles_ns: tuple[Positive, Positive]
    interval_ns: tuple[NonNegative, NonNegative]
    warnings: list[CaseWarning]
    passes: list[Pass] = msgspec.field(default_factory=list)

    @property
    def gb_per_second(self) -> float:
        return self.bytes_per_second / 1e9


class NotMeasured(Case, kw_only=True):
    status: Keyword
    reason: str

    @property
    def failed(self) -> bool:
        return self.status != "unsupported"


class Device(Struct, frozen=True):
    name: str
    type: str
    driver: str
    driver_version: str
    api: str


class Suite(Struct, frozen=True):
    name: str
    version: int
    hash: str


class Profile(Struct, frozen=True):
    name: str
    hash: str


class Setup(Struct):
    version: str
    revision: str
    command: list[str]
    label: str
    os: str
    complete: bool
    suite: Suite
    shard: tuple[Count, Count]
    profile: Profile
    timer: str
    device: Device

    def __post_init__(self) -> None:
        if self.shard[0] > self.shard[1]:
            raise ValueError(f"there is no shard {self.shard[0]} of {self.shard[1]}")


class Context(Struct):
    date: str
    scanbench: Setup


class ResultFile(Struct):
    context: Context
    benchmarks: list[Measured]
    not_measured: list[NotMeasured]
    verified: list[Case] = msgspec.field(default_factory=list)

    def __post_init__(self) -> None:
        seen = set()
        for case in self.cases:
            if case.name in seen:
                raise ValueError(f"the case {case.name} appears twice")
            seen.add(case.name)

    @property
    def cases(self) -> list[Case]:
        return [*self.benchmarks, *self.not_measured, *self.verified]


def read_result_file(path: Path) -> ResultFile:
    size = path.stat().st_size
    if not path.is_file():
        raise InputError(f"{path}: not a regular file")
    if size > MAX_FILE_BYTES:
        raise InputError(f"{path}: {size:,} bytes is over the limit of 1 GiB for a result file")
    try:
        document = _printable(msgspec.json.decode(path.read_text(encoding="utf-8-sig")))
    except RecursionError:
        raise InputError(f"{path}: JSON nested deeper than {MAX_DEPTH} levels") from None
    except (UnicodeDecodeError, msgspec.DecodeError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from None

    match document:
        case {"context": {"scanbench": {"format": int(version)}}}:
            if version != FORMAT:
                advice = "; use a newer scanbench" if version > FORMAT else ""
                raise InputError(f"{path}: result format {version}, but this scanbench reads format {FORMAT}{advice}")
        case _:
            raise InputError(f"{path}: not a scanbench result file: it has no context.scanbench.format")
    try:
        return msgspec.convert(document, ResultFile)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: not a valid result file: {error}") from None


def _printable(value: Any, depth: int = 1) -> Any:
    """A copy of a JSON value with spaces for its control characters. Refuses deep nesting as the decoder does."""
    if isinstance(value, str):
        return CONTROL_CHARACTERS.sub(" ", value)
    if not isinstance(value, list | dict):
        return value
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, list):
        return [_printable(item, depth + 1) for item in value]
    return {_printable(key): _printable(item, depth + 1) for key, item in value.items()}
