"""The cases on which mutants are tried. A mutant gets the first few that compile its line."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

STARTER = "resources/templates/starter"
INCLUDES = "kernels/include"
SHADERS = {".comp", ".glsl", ".hlsl"}


@dataclass(frozen=True)
class Case:
    folder: str
    flags: str = ""
    lanes: int = 8
    threads: int = 0  # Of the driver; 0 for one on each core.

    def __str__(self) -> str:
        return f"{self.folder} {self.flags} (in subgroups of {self.lanes})"


def cases(folder: str, parameters: str, *rows: str) -> list[Case]:
    """A row has flags, NAME=VALUE to override a parameter, LANES=N and THREADS=N. Pinned parameters compile less."""
    made = []
    for row in rows:
        words = [*parameters.split(), *row.split()]
        pinned = dict(word.split("=") for word in words if re.match("[A-Z_]+=", word))
        flags = [word for word in words if not re.match("[A-Z_]+=", word)]
        lanes, threads = int(pinned.pop("LANES", 8)), int(pinned.pop("THREADS", 0))
        made.append(
            Case(
                folder, " ".join(flags + [f"--param {name}={value}" for name, value in pinned.items()]), lanes, threads
            )
        )
    return made


# It comes first, because only an operator that does not commute shows the order of operands.
AFFINE = "--type u32x2 --op affine"
EXCLUSIVE = f"{AFFINE} --mode exclusive"
PLAIN = [AFFINE, "--mode exclusive", f"{AFFINE} --mode reduce"]
WORKGROUP = [f"{AFFINE} --scope workgroup", "--scope workgroup --mode exclusive", "--scope workgroup --mode reduce"]
DOWN = "STRIP=32 WALK=0 --segments columns:70x37"
LOOKBACK = (
    "ROWS=2 WORKGROUP_SIZE=32 WINDOWS=0 LOOKOUT=0 EARLY_TOTAL=1 TICKET=1 BLOCK_LANES=0 COLUMNS=0 POLLS=8 WITHHOLD=0"
)

# The cheaper kernels come first, for the includes that several share.
CASES = [
    *cases(
        STARTER,
        "WORKGROUP_SIZE=32 ITEMS=2",
        *PLAIN,
        f"{AFFINE} --segments rows:100 --direction reverse --init 3:5",
        f"{EXCLUSIVE} --segments keys:50 --direction reverse --init 3:5",
        "--type f16 --segments flags:20 --mode exclusive --bindings descriptors",
        "--type bf16 --segments rows:7 --mode reduce",
        "--type f16 --mode reduce --op max",
        "--type f32 --mode select --direction reverse",
        "--type u32x4 --mode select --bindings descriptors",
        "--type u32x16 --direction reverse ITEMS=1",
        "--type f32 --op logaddexp",
        "--type f64 --op logaddexp",
        f"{AFFINE} --placement in-place --bindings descriptors",
    ),
    *[
        Case(f"examples/{name}")
        for name in ("blelloch-descriptors", "hillis-steele", "in-place", "three-pass", "wave-hlsl")
    ],
    *cases("kernels/blelloch", "WORKGROUP_SIZE=32 PADDING=1", *PLAIN, *WORKGROUP),
    *cases("kernels/harada", "WORKGROUP_SIZE=32 TOP_SLOTS=256", *PLAIN),
    # On a busy machine, its workgroups may wait for each other until they time out. So that case comes last.
    *cases("kernels/brent-kung", "WORKGROUP_SIZE=32 THREADS=1", *PLAIN, *WORKGROUP),
    *cases("kernels/brent-kung", "WORKGROUP_SIZE=256", "--mode exclusive"),
    *cases(
        "kernels/arm-uvec4",
        "WORKGROUP_SIZE=32",
        EXCLUSIVE,
        "",
        "--type u32x16 WORKGROUP_SIZE=2",
        f"{AFFINE} --direction reverse",
        f"{AFFINE} --mode reduce",
        *WORKGROUP,
    ),
    *cases(
        "kernels/subgroup",
        "WORKGROUP_SIZE=128 ITEMS=2 NATIVE=0 IN_REGISTERS=1 LANES=4",
        f"{EXCLUSIVE} ITEMS=3",
        f"{AFFINE} WORKGROUP_SIZE=64 ITEMS=4 IN_REGISTERS=0",
        f"{EXCLUSIVE} WORKGROUP_SIZE=8 LANES=8",
        f"{AFFINE} --mode reduce WORKGROUP_SIZE=32 WIDTH=4 LANES=8",
        "NATIVE=1 --mode exclusive WORKGROUP_SIZE=512",
        "NATIVE=1 WORKGROUP_SIZE=32 --mode reduce LANES=8",
        f"{AFFINE} --scope workgroup IN_REGISTERS=0",
        *WORKGROUP[1:],
    ),
    *cases(
        "kernels/reduce-then-scan",
        "WORKGROUP_SIZE=32 ROWS=2 LANES=4",
        EXCLUSIVE,
        "",
        f"{AFFINE} --mode reduce",
        "--type u32x4 --bindings descriptors",
        f"{AFFINE} --segments flags:20",
        "--type f16 --direction reverse",
    ),
    *cases(
        "kernels/lookback",
        LOOKBACK,
        f"{AFFINE} WITHHOLD=3",
        "--type f32 --mode exclusive LOOKOUT=1 LANES=4 THREADS=16 POLLS=256 --limit int64_atomics=0 --vary-n",
        f"{AFFINE} --placement in-place WITHHOLD=3",
        f"{EXCLUSIVE} WINDOWS=1 WITHHOLD=3 LANES=4",
        f"{AFFINE} --placement in-place WINDOWS=1 WITHHOLD=3 LANES=4",
        "WINDOWS=1 LOOKOUT=1 --vary-n",
        f"{AFFINE} --mode reduce",
        "--mode reduce LOOKOUT=1",
        "--segments rows:13 LOOKOUT=1",
        f"{EXCLUSIVE} --segments rows:13 --direction reverse --init 3:5",
        "--segments rows:13 --placement in-place",
        f"{AFFINE} --segments rows:300 --mode reduce --init 3:5 SPAN_CHUNKS=2",
        f"{AFFINE} --segments offsets:9 --mode reduce --direction reverse SPAN_CHUNKS=2",
        "--type u32x16 --segments rows:13 --mode reduce SPAN_CHUNKS=2",
        f"{EXCLUSIVE} --segments offsets:9 --direction reverse",
        f"{AFFINE} --segments keys:50 --direction reverse",
        "--type f16 --segments flags:200 --mode exclusive --direction reverse ROWS=5",
        "--type f16 --op logaddexp --segments rows:50 --mode reduce SPAN_CHUNKS=2",
        "--type f32 --op logaddexp --segments keys:50 ROWS=8",
        "--type bf16 --direction reverse --placement in-place",
        "--type f16 --placement in-place WITHHOLD=2",
        "--mode select --direction reverse",
        "--type f16 --mode select --bindings descriptors",
        "--type u32x4 --mode select",
        "--type u32x4 EARLY_TOTAL=0",
        "--type u32x4 --mode exclusive ROWS=4 BLOCK_LANES=4",
        "--type u32x4 ROWS=2 BLOCK_LANES=2 LANES=4",
        "--type u32x16 --mode exclusive ROWS=4 COLUMNS=1 LOOKOUT=1 WITHHOLD=3",
        "--type u32x16 ROWS=3 COLUMNS=1 LANES=4 THREADS=16 POLLS=256 --limit int64_atomics=0",
        "--type u32x16 ROWS=2 COLUMNS=1 LANES=4 --vary-n",
        "--type u32x16 --placement in-place --segments rows:50 ROWS=2 COLUMNS=1 WITHHOLD=3",
        "--type u32x16 --placement in-place ROWS=1 WORKGROUP_SIZE=8 LANES=4 WITHHOLD=3",
        f"{EXCLUSIVE} {DOWN} ROWS=4 WORKGROUP_SIZE=96 WITHHOLD=3 --init 3:5",
        f"{DOWN} --type bf16 --direction reverse --placement in-place WITHHOLD=3 --limit int64_atomics=0",
        f"{DOWN} --type i8 --mode reduce --direction reverse",
        "WALK=1 ROWS=3 --shape 9x70x37,50x3x64,40x9x3 --axis 1",
    ),
]


def shaders_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix in SHADERS)


@functools.cache
def sources_of(root: Path, folder: str) -> list[Path]:
    """Its own shaders, and the includes that they may reach."""
    includes = {path.name: path for path in shaders_in(root / INCLUDES)}
    sources = shaders_in(root / folder)
    for source in sources:  # The list grows as it is walked.
        for name in re.findall(r'#include "(?:[^"]*/)?([^"/]*)"', source.read_text()):
            if name in includes:
                sources.append(includes.pop(name))
    return sources


def cases_for(root: Path, file: str) -> list[Case]:
    return [case for case in CASES if root / file in sources_of(root, case.folder)]


def mutable_files(root: Path) -> list[str]:
    return sorted({path.relative_to(root).as_posix() for case in CASES for path in sources_of(root, case.folder)})
