"""The command line of scripts/mutate."""

import argparse
import json
import os
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .cases import Case, mutable_files
from .mutants import KINDS, Mutant, drawn
from .survivors import LIST, known_survivors
from .tool import Tool
from .trial import Fate, Judge, Original, Outcome

ROOT = Path(__file__).resolve().parents[2]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("mutate", description="Lists the mechanical mistakes that `verify` misses.")
    add = parser.add_argument
    add(
        "paths", nargs="*", help="files or folders to mutate, or FILE:LINE (default: the starter, examples and kernels)"
    )
    add("--count", type=int, default=20, help="how many mutants must count (default: %(default)s)")
    add("--seed", type=int, default=1, help="of the draw (default: %(default)s)")
    add("--kind", choices=[kind.__name__ for kind in KINDS], help="makes only this kind of mistake")
    add("--cases", type=int, default=3, help="on how many cases a survivor must pass (default: %(default)s)")
    add("--effort", type=int, default=1, help="of the last `verify` that it must pass (default: %(default)s)")
    add("--jobs", type=int, default=os.cpu_count(), help="mutants at a time (default: one for each core)")
    add("--log", type=Path, help="appends each outcome to this file of JSON lines, and leaves out the mutants in it")
    add("--recheck", action="store_true", help="also runs the known survivors")
    return parser.parse_args()


def is_within(mutant: Mutant, paths: list[str]) -> bool:
    names = [Path(os.path.relpath(path, ROOT)) for path in paths]
    return not names or any(Path(mutant.file).is_relative_to(name) or str(name) == place_of(mutant) for name in names)


def place_of(mutant: Mutant) -> str:
    return f"{mutant.file}:{mutant.line}"


class Campaign:
    """Hands out mutants until enough have counted. Those that do not compile, or change no code, do not."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.known = known_survivors()
        self.totals: Counter[str] = Counter()
        self.wanted = options.count
        self.lock = threading.Lock()
        self.originals: dict[Case, Original] = {}
        self.mutants = self.draw()

    def draw(self) -> Iterator[Mutant]:
        log = self.options.log
        rows = [json.loads(line) for line in log.read_text().splitlines()] if log and log.exists() else []
        done = {(row["file"], row["was"], row["now"]) for row in rows}
        for mutant in drawn(ROOT, mutable_files(ROOT), self.options.seed):
            is_asked = is_within(mutant, self.options.paths) and self.options.kind in (None, mutant.kind)
            if is_asked and mutant.identity not in done:
                yield mutant

    def take(self) -> Mutant | None:
        with self.lock:
            if self.wanted <= 0:
                return None
            self.wanted -= 1
            return next(self.mutants, None)

    def work(self, binary: Path) -> None:
        with tempfile.TemporaryDirectory(prefix="mutate-") as folder:
            judge = Judge(Tool(ROOT, binary, Path(folder)), self.originals, self.options.cases, self.options.effort)
            while mutant := self.take():
                is_settled = mutant.identity in self.known and not self.options.recheck
                start = time.monotonic()
                outcome = Outcome(Fate.SURVIVED) if is_settled else judge.judge(mutant)
                self.record(mutant, outcome, time.monotonic() - start)

    def record(self, mutant: Mutant, outcome: Outcome, seconds: float) -> None:
        survived = outcome.fate == Fate.SURVIVED
        verdict = self.known.get(mutant.identity, "unlisted") if survived else str(outcome.fate)
        with self.lock:
            self.totals[verdict] += 1
            self.wanted += not survived and outcome.fate != Fate.CAUGHT
            print(f"{verdict:<16} {place_of(mutant)}: {mutant.now}", flush=True)
            if verdict == "unlisted":
                print(f"    was: {mutant.was}", *(f"    passes: {case}" for case in outcome.cases), sep="\n")
            if self.options.log:
                row = vars(mutant) | {"fate": outcome.fate, "reason": outcome.reason, "seconds": round(seconds)}
                with self.options.log.open("a") as log:
                    print(json.dumps(row | {"cases": [str(case) for case in outcome.cases]}), file=log)


def main() -> int:
    options = parse_arguments()
    binary = Path(os.environ.get("BUILD_DIR", ROOT / "build")) / "scanbench"
    if not binary.exists():
        sys.exit(f"there is no {binary}; run scripts/build first")
    campaign = Campaign(options)
    with ThreadPoolExecutor(options.jobs) as pool:
        try:
            list(pool.map(campaign.work, [binary] * options.jobs))
        finally:
            campaign.wanted = -options.jobs  # After an error or an interrupt, the other jobs stop too.
    if not campaign.totals:
        sys.exit("there is nothing to mutate there")
    print("\n" + ", ".join(f"{verdict}: {count}" for verdict, count in campaign.totals.most_common()))
    if campaign.totals["unlisted"]:
        print(f"Mend the verifier, or give the reason in {LIST.relative_to(ROOT)}.")
    return 1 if campaign.totals["unlisted"] else 0


if __name__ == "__main__":
    sys.exit(main())
