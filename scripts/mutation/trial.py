"""Decides what becomes of one mutant."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import PurePosixPath

from .cases import Case, cases_for, sources_of
from .coverage import Line, lines_with_code, plain_text, with_definitions
from .mutants import Mutant
from .tool import Tool

FAILURES = {"wrong", "stalled", "timeout", "crashed"}
MOST_IDLE_CASES = 8  # In which it compiles to the same code, before it is taken to do so in all.


class Fate(StrEnum):
    CAUGHT = "caught"
    SURVIVED = "survived"
    INVALID = "does not compile"
    SAME = "same SPIR-V"
    UNUSED = "in no case"


@dataclass(frozen=True)
class Outcome:
    fate: Fate
    cases: tuple[Case, ...] = ()
    reason: str = ""


@dataclass(frozen=True)
class Original:
    lines: set[Line]
    code: list[str]
    passed_at: set[int] = field(default_factory=set)  # Efforts.


def optimised(spirv: dict[str, bytes]) -> list[str]:
    return [plain_text(code) for name, code in sorted(spirv.items()) if not name.endswith(".source.spv")]


class Judge:
    def __init__(self, tool: Tool, originals: dict[Case, Original], most_cases: int, effort: int) -> None:
        """Judges may share `originals`, which they fill as they go."""
        self.tool = tool
        self.originals = originals
        self.most_cases = most_cases
        self.effort = effort

    def original(self, case: Case) -> Original:
        if case not in self.originals:
            spirv = self.tool.spirv(case)
            if not spirv:
                raise SystemExit(f"{case} does not compile as it is")
            lines = {line for code in spirv.values() for line in lines_with_code(code)}
            sources = sources_of(self.tool.root, case.folder)
            self.originals[case] = Original(with_definitions(lines, sources), optimised(spirv))
        return self.originals[case]

    def cases_with(self, mutant: Mutant) -> Iterator[Case]:
        line = (PurePosixPath(mutant.file).name, mutant.line)
        return (case for case in cases_for(self.tool.root, mutant.file) if line in self.original(case).lines)

    def judge(self, mutant: Mutant) -> Outcome:
        """The cheapest `verify` catches most mutants, so the usual one is kept for those that pass it."""
        passed: list[Case] = []
        idle = 0
        for case in self.cases_with(mutant):
            # Most mutants fail their first case, so there it saves time to verify before comparing the code.
            is_first = not passed and not idle
            is_same = not is_first and self.is_same(mutant, case)
            if not is_same and (outcome := self.failure(mutant, case, effort=0)):
                return outcome
            if is_same or (is_first and self.is_same(mutant, case)):
                idle += 1
            else:
                passed.append(case)
            if len(passed) == self.most_cases or idle == max(MOST_IDLE_CASES, self.most_cases):
                break
        if not passed:
            return Outcome(Fate.SAME if idle else Fate.UNUSED)
        found = self.failure(mutant, passed[0], self.effort) if self.effort > 0 else None
        return found or Outcome(Fate.SURVIVED, tuple(passed))

    def is_same(self, mutant: Mutant, case: Case) -> bool:
        with self.tool.changed(mutant):
            code = optimised(self.tool.spirv(case))
        return code == self.original(case).code

    def failure(self, mutant: Mutant, case: Case, effort: int) -> Outcome | None:
        with self.tool.changed(mutant):
            status, reason = self.tool.verify(case, effort)
        if status == "verified":
            return None
        if status not in FAILURES:
            return Outcome(Fate.INVALID, (case,), reason)
        self.require_passing(case, effort)
        return Outcome(Fate.CAUGHT, (case,), f"{status} at effort {effort}: {reason}")

    def require_passing(self, case: Case, effort: int) -> None:
        """A case that failed anyway would catch every mutant."""
        if effort not in self.original(case).passed_at:
            status, reason = self.tool.verify(case, effort)
            if status != "verified":
                raise SystemExit(f"{case} is {status} as it is: {reason}")
            self.original(case).passed_at.add(effort)
