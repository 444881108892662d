"""Joins result files into runs. Only the shards of one run are ever merged."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from .results import Case, InputError, Measured, NotMeasured, ResultFile, Setup, Workload, read_result_file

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

    title: str
    files: dict[Path, ResultFile]

    @property
    def setups(self) -> list[Setup]:
        return [file.context.scanbench for file in self.files.values()]

    @property
    def setup(self) -> Setup:
        return self.setups[0]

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
        return f"{device.name}{kind}, driver {self.driver}; profile {self.setup.profile.name}"

    @property
    def caption(self) -> str:
        label = self.setup.label.strip()
        return f"{label}: {self.hardware}" if label else self.hardware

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
    runs: list[Run] = []
    for path in paths.values():
        file = read_result_file(path)
        setup = file.context.scanbench
        if run := next((run for run in runs if _is_further_shard(file, run)), None):
            run.files[path] = file
        else:
            runs.append(Run(setup.label.strip() or setup.device.name, {path: file}))
    _make_titles_unique(runs)
    return runs


def _result_paths(argument: Path) -> list[Path]:
    paths = sorted(argument.glob("*.json")) if argument.is_dir() else [argument]
    if not paths:
        raise InputError(f"{argument}: the folder holds no .json file")
    return paths


def _is_further_shard(file: ResultFile, run: Run) -> bool:
    def identity(setup: Setup) -> Hashable:
        return setup.suite.hash, setup.device, setup.profile, setup.label, setup.shard[1]

    setup = file.context.scanbench
    if identity(setup) != identity(run.setup) or any(setup.shard == other.shard for other in run.setups):
        return False
    names = {case.name for case in file.cases}
    return not any(case.name in names for other in run.files.values() for case in other.cases)


def _make_titles_unique(runs: list[Run]) -> None:
    """Adds to equal titles the first facts that tell their runs apart."""
    facts: list[Callable[[Run], str]] = [
        lambda run: run.setup.device.name,
        lambda run: run.setup.suite.name or "no suite",
        lambda run: run.driver,
        lambda run: f"profile {run.setup.profile.name}",
        lambda run: next(iter(run.files)).stem,
    ]
    for fact in facts:
        for namesakes in grouped(runs, lambda run: run.title).values():
            if len({fact(run) for run in namesakes}) > 1:
                for run in namesakes:
                    run.title += f" · {fact(run)}"
    if max(Counter(run.title for run in runs).values()) > 1:
        for number, run in enumerate(runs, 1):
            run.title += f" · run {number}"
