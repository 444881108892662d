"""The report's tables as plain text cells, which the HTML and the Markdown templates both lay out."""

import shlex
from collections.abc import Sequence
from statistics import geometric_mean
from typing import NamedTuple

from . import units
from .comparison import Comparison
from .messages import printable
from .ranking import Contest, contests, size_ranges
from .results import Case, Measured
from .runs import Run, grouped

ABSENT = "–"


class Number(NamedTuple):
    """A cell that sorts by its value, not by its text."""

    text: str
    value: float

    def __str__(self) -> str:
        return self.text


Row = dict[str, str | Number]


class Table(NamedTuple):
    rows: list[Row]

    @property
    def columns(self) -> list[str]:
        """Those that have something to show."""
        return [name for name in self.rows[0] if any(str(row[name]) not in ("", ABSENT) for row in self.rows)]

    def is_numeric(self, column: str) -> bool:
        return isinstance(self.rows[0][column], Number)


NO_NUMBER = Number(ABSENT, -1)


def best_kernels(run: Run) -> Table:
    return Table([_size_range(neighbours) for rows in run.workloads.values() for neighbours in size_ranges(rows)])


def _size_range(neighbours: list[Contest]) -> Row:
    last = neighbours[-1]
    notes = sorted({warning.code for contest in neighbours for row in contest.leaders for warning in row.warnings})
    if len(last.kernels) == 1:
        notes.insert(0, "only kernel timed")

    def against(baseline: str) -> Number:
        speeds = [speed for contest in neighbours if (speed := contest.speed_against(baseline))]
        return Number(units.span(speeds, units.ratio), min(speeds)) if speeds else NO_NUMBER

    return {
        "Workload": str(last.fastest.workload),
        "Sizes": units.span([contest.fastest.n for contest in neighbours], units.size),
        "Best kernel": ("tie: " if len(last.winners) > 1 else "") + ", ".join(last.winners),
        "GB/s": _throughput(last.fastest),
        "Of copy": _share(last.fastest),
        "Against cub": against("cub"),
        "Against cpu": against("cpu"),
        "Notes": ", ".join(notes),
    }


def side_by_side(comparison: Comparison) -> Table:
    """For each kernel and run: throughput in the largest common case, and mean speed against the first run."""
    best = [[contest.fastest for contest in contests(rows)] for rows in comparison.common]
    by_series = [grouped(rows, lambda row: row.series) for rows in comparison.common]
    lines = [(series, [rows[series] for rows in by_series]) for series in by_series[0]]
    if sum(not rows[0][0].is_baseline for _, rows in lines) > 1:
        lines.insert(0, ("Best at each size", best))

    table = []
    for name, per_run in lines:
        reference = per_run[0]
        largest = max(range(len(reference)), key=lambda index: reference[index].n)
        row: Row = {
            "Kernel": name,
            "Cases": Number(f"{len(reference):,}", len(reference)),
            "Largest case": f"{reference[largest].workload}, n = {units.size(reference[largest].n)}",
        }
        for run, rows in zip(comparison.runs, per_run, strict=True):
            speed = geometric_mean(a.real_time / b.real_time for a, b in zip(reference, rows, strict=True))
            text = f"{units.rate(rows[largest].gb_per_second)}; mean {units.ratio(speed)}"
            row[f"On {run.title}"] = Number(text, speed)
        table.append(row)
    return Table(table)


def all_cases(runs: list[Run]) -> Table:
    return Table(
        [
            {
                "Run": run.title if len(runs) > 1 else "",
                "Kernel": row.series,
                "Workload": str(row.workload),
                "n": Number(units.size(row.n), row.n),
                "Median": Number(units.duration(row.real_time), row.real_time),
                "Spread": _spread(row),
                "GB/s": _throughput(row),
                "Of copy": _share(row),
                "Samples": Number(f"{len(row.samples_ns):,}", len(row.samples_ns)),
                "Warnings": ", ".join(warning.code for warning in row.warnings),
            }
            for run in runs
            for row in run.measured
        ]
    )


def not_measured(runs: list[Run]) -> Table:
    """Cases with one cause share a row. Failures come first."""
    rows: list[Row] = [
        {"Run": run.title, "Kernel": series, "Status": status, "Cases": _listed(cases), "Reason": reason}
        for run in runs
        for (series, status, reason), cases in grouped(
            run.not_measured, lambda row: (row.series, row.status, row.reason)
        ).items()
    ]
    return Table(sorted(rows, key=lambda row: row["Status"] == "unsupported"))


def verified(runs: list[Run]) -> Table:
    return Table(
        [
            {"Run": run.title, "Kernel": series, "Cases": _listed(cases)}
            for run in runs
            for series, cases in grouped(run.verified, lambda row: row.series).items()
        ]
    )


def provenance(run: Run) -> dict[str, str]:
    setup = run.setup
    facts = {
        "Device": f"{setup.device.name} ({setup.device.type})",
        "Driver": f"{run.driver}, Vulkan {setup.device.api}",
        "Libraries": run.libraries,
        "Environment": " ".join(f"{name}={value}" for name, value in (setup.environment or {}).items()),
        "System": setup.os,
        "Suite": f"{setup.suite.name}, version {setup.suite.version}" if setup.suite.name else "none",
        "Profile": setup.profile.name,
        "Timer": setup.timer,
        "Date": run.date,
        "scanbench": f"{setup.version}, revision {setup.revision}",
        "Command": shlex.join(setup.command),
        "Files": ", ".join(printable(path.name) for path in run.files),
    }
    return {name: fact for name, fact in facts.items() if fact}


def _listed(cases: Sequence[Case]) -> str:
    def sizes(alike: list[Case]) -> str:
        ns = sorted(case.n for case in alike)
        if len(ns) > 3:
            return f"{len(ns):,} sizes from {units.span(ns, units.size)}"
        return ", ".join(f"n = {units.size(n)}" if n else "verify's sizes" for n in ns)

    workloads = grouped(cases, lambda case: case.workload)
    listed = [f"{workload}: {sizes(alike)}" for workload, alike in workloads.items()]
    if len(listed) > 4:
        listed[3:] = [f"and {len(listed) - 3:,} more workloads"]
    return "; ".join(listed)


def _throughput(row: Measured) -> Number:
    return Number(units.number(row.gb_per_second), row.gb_per_second)


def _share(row: Measured) -> Number:
    share = row.fraction_of_copy
    return NO_NUMBER if share is None else Number(units.percent(share), share)


def _spread(row: Measured) -> Number:
    spread = (row.quartiles_ns[1] - row.quartiles_ns[0]) / 2 / row.real_time
    return Number(f"±{spread:.1%}", spread)
