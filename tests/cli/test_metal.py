"""Translated to MSL 3.1, no built-in kernel has a barrier that only some invocations reach."""

import itertools
import os
import subprocess

import pytest

from divergence import SUBGROUP, WORKGROUP, metal_barriers, spirv_of
from tool import FIXTURES, SCANS, altered_kernel, with_first_statement

KINDS = [
    "",
    "mode=exclusive type=f32",
    "mode=reduce",
    "mode=reduce type=u32x2 op=affine",
    "mode=reduce segments=rows:9 type=f16",
    "mode=select",
    "mode=select type=f16 direction=reverse",
    "mode=select type=u32x4",
    "placement=in-place",
    "placement=in-place type=f16 direction=reverse segments=keys:9 init=1",
    "placement=in-place type=u32x4 segments=rows:9",
    "segments=flags:9 type=f32 op=logaddexp",
]

# Small tiles compile quickly, and have the same branches as large ones.
SMALL = {"lookback": "ROWS=1", "reduce-then-scan": "ROWS=1", "subgroup": "ITEMS=1 WORKGROUP_SIZE=128 WIDTH=8"}
PATHS = {
    "lookback": ["WINDOWS=0", "WINDOWS=1 LOOKOUT=1 EARLY_TOTAL=0 TICKET=0 WITHHOLD=3"],
    "subgroup": ["NATIVE=0 IN_REGISTERS=0"],
}
OTHERS = [
    "lookback ROWS=2 WINDOWS=0 LOOKOUT=1 WITHHOLD=3 placement=in-place",
    "lookback ROWS=3 WINDOWS=1 mode=select",
    "lookback ROWS=2 segments=columns:9x9 placement=in-place type=bf16",
    "lookback ROWS=2 segments=columns:9x9 WALK=1",
    "lookback type=u32x16 COLUMNS=1 ROWS=2 LOOKOUT=0",
    "lookback type=u32x16 COLUMNS=1 ROWS=2 LOOKOUT=1 WITHHOLD=3",
    "lookback type=u32x16 COLUMNS=1 ROWS=2 LOOKOUT=1 segments=offsets:9 placement=in-place",
    "lookback ROWS=2 segments=offsets:9",
    "lookback ROWS=2 segments=offsets:9 mode=reduce",
    *(
        f"lookback type=u32x4 BLOCK_LANES=2 ROWS=2 {rest}"
        for rest in ("WINDOWS=0", "WINDOWS=1 placement=in-place", "mode=reduce")
    ),
    *(f"subgroup ITEMS=1 WORKGROUP_SIZE={size} NATIVE={native}" for size, native in ((0, 1), (1024, 1), (0, 0))),
    *(
        f"{kernel} scope=workgroup mode={mode}"
        for kernel in ("arm-uvec4", "blelloch", "brent-kung", f"subgroup {SMALL['subgroup']}")
        for mode in ("inclusive", "reduce")
    ),
    "copy",
    "copy type=f16",
]

# The rig for Metal sets this, to give every kernel every kind of scan. Outside lookback, a kind changes only loads and
# stores, and a sample will do.
EVERYTHING = "METAL_EVERY_KIND" in os.environ


def cases_of(kernel):
    kinds = KINDS if EVERYTHING or kernel == "lookback" else [KINDS[i] for i in (0, 2, 5, 9)]
    paths = itertools.product(PATHS.get(kernel, [""]), kinds)
    return [f"{kernel} {SMALL.get(kernel, '')} {path} {kind}" for path, kind in paths]


def divergent_barriers(cases):
    """The cases that have any. It also holds metal_barriers' model of the translation to what spirv-cross writes."""
    found = []
    # The spirv-cross of Debian 12 cannot translate atomics through addresses. The branches are the same with either.
    for path in spirv_of([f"{case} bindings=descriptors" for case in cases]):
        barriers = metal_barriers(path)
        metal = subprocess.check_output(["spirv-cross", "--msl", "--msl-version", "30100", path], text=True)
        assert "kernel void" in metal
        for name, scope in (("threadgroup_barrier(", WORKGROUP), ("simdgroup_barrier(", SUBGROUP)):
            assert metal.count(name) == sum(needed == scope for needed, _ in barriers), path
        if any(together > needed for needed, together in barriers):
            found.append(cases[int(path.partition(".")[0])])
    return found


@pytest.mark.parametrize("kernel", SCANS)
def test_every_kind_of_scan(kernel):
    assert divergent_barriers(cases_of(kernel)) == []


def test_the_other_layouts_the_workgroup_scope_and_the_copy():
    assert divergent_barriers(OTHERS) == []


def test_the_check_finds_the_fences_that_one_invocation_of_the_released_brent_kung_ran():
    assert divergent_barriers([str(FIXTURES / "release-0.1.0/kernels/my-brent-kung")])


@pytest.mark.parametrize(
    ("statement", "diverges"),
    [
        ("if (gl_WorkGroupID.x == 1) memoryBarrierBuffer();", False),
        ("if (gl_LocalInvocationIndex == 1) memoryBarrierBuffer();", True),
        ("if (gl_LocalInvocationIndex >= pass.count) return;", True),
        (
            "for (uint i = 0; i < pass.count; ++i) { if (load(i + gl_LocalInvocationIndex) == 0) break; barrier(); }",
            True,
        ),
        ("for (uint i = 0; i < pass.count; ++i) { if (i == gl_LocalInvocationIndex) continue; barrier(); }", True),
    ],
)
def test_the_check_follows_branches_and_jumps(statement, diverges, tmp_path):
    assert bool(divergent_barriers([str(tmp_path / with_first_statement("mine", statement))])) == diverges


def test_the_check_finds_a_barrier_that_only_the_lookout_runs(tmp_path):
    kernel = altered_kernel("mine", "controlBarrier(", "if (is_lookout()) controlBarrier(", "claims.glsl", "lookback")
    assert divergent_barriers([f"{tmp_path / kernel} ROWS=1 placement=in-place"])
