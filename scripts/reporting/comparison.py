"""Decides which runs stand side by side, and over which cases."""

from dataclasses import dataclass

from .provenance import differences
from .results import Measured
from .runs import Run, grouped


@dataclass(frozen=True)
class Comparison:
    title: str
    runs: list[Run]
    common: list[list[Measured]]  # for each run, the cases that all of them passed, in one order
    left_out: int  # cases that some passed and others did not


def comparisons(runs: list[Run]) -> list[Comparison]:
    """One for each suite that has several runs, and one for the remaining runs if they are of several devices."""
    suites = grouped((run for run in runs if run.measured), lambda run: run.setup.suite.name)
    found = [
        _compare(f"Suite {name}" if name else "Runs without a suite", members)
        for name, members in suites.items()
        if len(members) > 1
    ]
    remaining = [members[0] for members in suites.values() if len(members) == 1]
    if {"device", "driver"} & set(differences(run.setup for run in remaining)):
        found.append(_compare("Runs of different suites", remaining))
    return found


def _compare(title: str, runs: list[Run]) -> Comparison:
    # The cpu baseline measures the host, and says nothing of a device.
    passed = [{row.name: row for row in run.measured if row.kernel != "cpu"} for run in runs]
    names = [name for name in passed[0] if all(name in rows for rows in passed)]
    left_out = len(set().union(*passed)) - len(names)
    return Comparison(title, runs, [[rows[name] for name in names] for rows in passed], left_out)
