"""Joins result files into runs. Only the shards of one run are ever merged."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from .json_file import json_files_in
from .messages import InputError, printable
from .provenance import are_shards_of_one_run
from .results import Case, Measured, NotMeasured, ResultFile, Setup, Workload, read_result_file

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Items by key, both in their order of appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


@dataclass(eq=False)
class Run:
    """One sweep on one device, under a title that no other run in the report has."""

    files: dict[Path, ResultFile]
    title: str = ""

    @property
    def setups(self) -> list[Setup]:
        return [file.context.scanbench for file in self.files.values()]

    @property
    def setup(self) -> Setup:
        return self.setups[0]

    @property
    def label(self) -> str:
        return ", ".join(dict.fromkeys(label for setup in self.setups if (label := setup.label.strip())))

    @property
    def libraries(self) -> str:
        versions = {name: version for setup in self.setups for name, version in (setup.libraries or {}).items()}
        return ", ".join(f"{name.upper()} {version}" for name, version in versions.items())

    @property
    def date(self) -> str:
        return min(file.context.date for file in self.files.values())

    @property
    def driver(self) -> str:
        return f"{self.setup.device.driver} {self.setup.device.driver_version}"

    @property
    def hardware(self) -> str:
        device = self.setup.device
        kind = " (CPU figures, not a GPU's)" if device.type == "cpu" else ""
        libraries = f"; {self.libraries}" if self.libraries else ""
        return f"{device.name}{kind}, driver {self.driver}; profile {self.setup.profile.name}{libraries}"

    @property
    def caption(self) -> str:
        return f"{self.label}: {self.hardware}" if self.label else self.hardware

    @cached_property
    def measured(self) -> list[Measured]:
        """Ordered by size, whichever shard held each."""
        return sorted((row for file in self.files.values() for row in file.benchmarks), key=lambda row: row.n)

    @cached_property
    def workloads(self) -> dict[Workload, list[Measured]]:
        return grouped(self.measured, lambda row: row.workload)

    @property
    def not_measured(self) -> list[NotMeasured]:
        return [row for file in self.files.values() for row in file.not_measured]

    @property
    def failures(self) -> list[NotMeasured]:
        return [row for row in self.not_measured if row.failed]

    @property
    def verified(self) -> list[Case]:
        return [row for file in self.files.values() for row in file.verified]


def load_runs(arguments: list[Path]) -> list[Run]:
    """The runs in these files and folders, in the order given. A file named twice counts once."""
    paths = {path.resolve(): path for argument in arguments for path in _result_paths(argument)}
    runs = [Run({path: read_result_file(path)}) for path in paths.values()]
    # Labels first, so that the shards of two machines of one kind each find their own.
    runs = _joined(runs, lambda a, b: a.label == b.label and _are_one_run(a, b))
    runs = _joined(runs, _are_one_run)
    for run in runs:
        run.title = run.label or run.setup.device.name
    _make_titles_unique(runs)
    return runs


def _result_paths(argument: Path) -> list[Path]:
    paths = json_files_in(argument) if argument.is_dir() else [argument]
    if not paths:
        raise InputError(f"{argument}: the folder holds no .json file")
    return paths


def _joined(parts: list[Run], belong_together: Callable[[Run, Run], bool]) -> list[Run]:
    runs: list[Run] = []
    for part in parts:
        if run := next((run for run in runs if belong_together(run, part)), None):
            run.files |= part.files
        else:
            runs.append(part)
    return runs


def _are_one_run(a: Run, b: Run) -> bool:
    def names(run: Run) -> set[str]:
        return {case.name for file in run.files.values() for case in file.cases}

    shards = all(are_shards_of_one_run(first, second) for first in a.setups for second in b.setups)
    return shards and names(a).isdisjoint(names(b))


def _make_titles_unique(runs: list[Run]) -> None:
    """Adds to equal titles the first facts that tell their runs apart."""
    facts: list[Callable[[Run], str]] = [
        lambda run: run.setup.device.name,
        lambda run: run.setup.suite.name or "no suite",
        lambda run: run.driver,
        lambda run: f"profile {run.setup.profile.name}",
        lambda run: printable(next(iter(run.files)).stem),
    ]
    for fact in facts:
        for namesakes in grouped(runs, lambda run: run.title).values():
            if len({fact(run) for run in namesakes}) > 1:
                for run in namesakes:
                    run.title += f" · {fact(run)}"
    if max(Counter(run.title for run in runs).values()) > 1:
        for number, run in enumerate(runs, 1):
            run.title += f" · run {number}"
