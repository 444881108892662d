"""The parts of lookback that a right answer alone does not show."""

import re
from pathlib import Path

import numpy as np
import pytest

from divergence import instructions_of, spirv_of, unsafe_branches
from tool import FIXTURES, SMALL_TILE, altered_kernel, output_of, subgroups_of, verify

# With one thread, every earlier tile has finished, so nothing but WITHHOLD can bring the fallback on.
IN_ORDER = {"LP_NUM_THREADS": "1"}
FOUR_THREADS = {"LP_NUM_THREADS": "4"}
TEN_TILES = ["--param", "ROWS=1", "--param", "WINDOWS=0", "--n", 10 * 1024]


def test_withhold_forces_the_fallback():
    verify("--kernel", "lookback", *TEN_TILES, "--param", "WITHHOLD=3", env=IN_ORDER)

    broken = altered_kernel("broken", "bounds_from(running,", "bounds_from(running + 1,", "one_level.glsl", "lookback")
    verify("--kernel", broken, *TEN_TILES, "--param", "WITHHOLD=0", env=IN_ORDER)
    row = verify("--kernel", broken, *TEN_TILES, "--param", "WITHHOLD=3", env=IN_ORDER, code=1).row("broken")
    assert "the first is index 3072 (tile 3)" in row["reason"]  # The tile after the first that is withheld.


@pytest.mark.parametrize(
    ("file", "old", "new", "withhold"),
    [
        ("one_level.glsl", "Element running = carry_in();", "Element running = identity();", 1),
        ("one_level.glsl", "== PREFIX, identity(), running)", "== PREFIX, running, running)", 3),
        ("two_levels.glsl", "if (closes_window) before", "if (false) before", 3),
    ],
)
def test_verify_finds_a_mistake_in_the_fallback_unasked(file, old, new, withhold):
    kernel = altered_kernel("rare", old, new, file, "lookback")
    Path("rare/defaults.lua").write_text("return {}")  # Or the variants for other sizes would be compiled first.
    windows = ["--param", f"WINDOWS={int(file == 'two_levels.glsl')}"]
    row = verify("--kernel", kernel, *SMALL_TILE, *windows, env=IN_ORDER, code=1).row("rare")
    assert f"--param WITHHOLD={withhold}" in row["reason"]


@pytest.mark.parametrize(
    ("stress", "cause"), [('{ "WITHOLD": 1 }', "WITHHOLD"), ("1", "expected a list"), ('{ "POLLS": -1 }', "-1")]
)
def test_a_bad_stress_is_refused(stress, cause):
    kernel = altered_kernel("bad", '{ "WITHHOLD": 1 }', stress, "kernel.json", "lookback")
    said = verify("--kernel", kernel, code=2).stderr
    assert "stress" in said
    assert cause in said


def test_the_released_lookback_passes_verify_but_not_with_a_changing_count():
    released = ["--kernel", FIXTURES / "release-0.1.0/kernels/my-lookback", "--param", "ROWS=1", "--n", 100_000]
    verify(*released, env=FOUR_THREADS)
    row = verify(*released, "--vary-n", env=FOUR_THREADS, code=1).row("my-lookback")
    assert row["status"] == "wrong"
    assert re.search(r"in scan \d+ on one state, with n = \d+ after n = \d+", row["reason"])
    assert re.search(r"Repeat it with: .*--n 100000 .*--vary-n", row["reason"])


@pytest.mark.parametrize(
    "options",
    [
        "--param TICKET=0 --param WINDOWS=0,1",
        "--param TICKET=1 --mode inclusive,reduce",
        "--segments rows:12,rows:5000",
        "--param WITHHOLD=3 --type u32x2 --op affine --limit int64_atomics=0,workgroups=7 --bindings descriptors",
    ],
)
def test_any_sequence_of_counts_on_one_state(options):
    verify("--kernel", "lookback", "--param", "ROWS=1", "--n", 100_000, "--vary-n", *options.split(), env=FOUR_THREADS)


def test_statuses_that_a_shorter_scan_leaves_must_be_wiped():
    kernel = altered_kernel("untidy", "tile < last_tiles;", "false;", "tile_state.glsl", "lookback")
    case = ["--kernel", kernel, "--param", "ROWS=1", "--param", "TICKET=0", "--n", 100_000, "--vary-n"]
    assert verify(*case, env=FOUR_THREADS, code=1).row("untidy")["status"] == "wrong"


@pytest.mark.parametrize("lanes", [4, 16])
@pytest.mark.parametrize("kind", ["", "--placement in-place --init 0.5", "--segments keys:3000 --direction reverse"])
def test_windows_keep_the_bits_of_floats_whoever_is_late(kind, lanes):
    values = np.random.default_rng(1).standard_normal(100_003).astype(np.float32)
    flags = ["--param", "WINDOWS=1", *kind.split()]
    plain = output_of(values, *flags, env=subgroups_of(lanes) | IN_ORDER)
    late = ["--param", "WITHHOLD=5", "--param", "POLLS=2", "--repeat", 5]
    assert (
        output_of(values, *flags, *late, env=subgroups_of(lanes) | {"LP_NUM_THREADS": "8"}).tobytes() == plain.tobytes()
    )


@pytest.mark.parametrize("op", ["min", "max"])
def test_the_sign_of_a_zero_does_not_depend_on_who_is_late(op):
    values = np.repeat(np.random.default_rng(1).choice(np.array([0.0, -0.0], np.float32), 500), 128)
    flags = ["--param", "WINDOWS=0", "--op", op]
    plain = output_of(values, *flags, env=IN_ORDER).tobytes()
    assert output_of(values, *flags, "--repeat", 20, env={"LP_NUM_THREADS": "8"}).tobytes() == plain
    assert output_of(values, *flags, "--param", "WITHHOLD=3", env=IN_ORDER).tobytes() == plain


@pytest.mark.parametrize(
    ("case", "looks_back"),
    [
        ("--mode reduce", False),
        ("--segments rows:64 --placement in-place", False),  # They divide the tile.
        ("--segments rows:31 --direction reverse --init 7", False),
        ("--segments rows:31 --placement in-place", True),
        ("--segments rows:33", True),
    ],
)
def test_reductions_and_short_rows_never_look_back(case, looks_back):
    kernel = altered_kernel(
        "blind", "  return seen;", "  return TileStatus(PREFIX, identity());", "tile_state.glsl", "lookback"
    )
    verify("--kernel", kernel, *SMALL_TILE, *case.split(), "--n", 9001, env=subgroups_of(8), code=int(looks_back))


def test_a_reduction_keeps_the_order_of_its_shares_and_its_bits():
    shares = ["--kernel", "lookback", *SMALL_TILE, "--mode", "reduce", "--n", 30_001, "--repeat", 10]
    verify(*shares, "--type", "u32x2", "--op", "affine", "--param", "LOOKOUT=0,1", "--limit", "workgroups=5")
    assert verify(*shares, "--type", "f32", env={"LP_NUM_THREADS": "8"}).row("lookback")["reproducible"]


@pytest.mark.parametrize(
    ("case", "lanes"),
    [
        ("--type u32x16 --param ROWS=2 --param BLOCK_LANES=8 --param LOOKOUT=1 --mode exclusive", 8),
        (
            "--type u32x4 --param ROWS=6 --param BLOCK_LANES=2 --op max --mode inclusive,reduce --bindings descriptors",
            4,
        ),
    ],
)
def test_wide_elements_in_blocks(case, lanes):
    flags = ["--kernel", "lookback", "--param", "WORKGROUP_SIZE=16", "--param", "WINDOWS=1", "--n", 3001]
    verify(*flags, *case.split(), env=subgroups_of(lanes))


def test_a_team_must_divide_the_subgroup():
    flags = ["--type", "u32x4", "--param", "ROWS=3", "--param", "BLOCK_LANES=3", "--n", 9]
    assert "BLOCK_LANES" in verify("--kernel", "lookback", *flags, code=1).row("lookback")["reason"]


@pytest.mark.parametrize(
    ("case", "lanes"),
    [
        ("--param ROWS=11 --type u32x2 --op affine --segments flags:5 --direction reverse --init 3:5", 8),
        ("--param ROWS=5 --type bf16 --segments keys:40,rows:37 --mode exclusive --placement in-place", 4),
        ("--param ROWS=9 --type i8 --op min --segments offsets:3 --direction reverse", 16),
    ],
)
def test_blocks_that_fill_no_whole_team_or_word_of_heads(case, lanes):
    flags = ["--kernel", "lookback", "--param", f"WORKGROUP_SIZE={2 * lanes}", "--n", 20_003, *case.split()]
    verify(*flags, env=subgroups_of(lanes) | FOUR_THREADS)


SMALL_COLUMNS = ["--type", "u32x16", "--param", "COLUMNS=1", "--param", "WORKGROUP_SIZE=32"]


@pytest.mark.parametrize(
    ("case", "lanes"),
    [
        ("--param ROWS=14 --param LOOKOUT=1", 8),
        ("--param ROWS=3 --op min --mode exclusive --init 3 --limit int64_atomics=0 --bindings descriptors", 4),
        ("--param ROWS=2 --param LOOKOUT=1 --op mul --vary-n --n 5000", 16),
        ("--param ROWS=6 --segments flags:9,rows:50,offsets:4 --direction reverse --init 3 --n 3001", 8),
        ("--param ROWS=2 --segments keys:200 --placement in-place --param POLLS=0 --mode exclusive --n 3001", 8),
    ],
)
def test_u32x16_in_columns(case, lanes):
    verify("--kernel", "lookback", *SMALL_COLUMNS, *case.split(), env=subgroups_of(lanes) | FOUR_THREADS)


def test_no_shuffle_of_u32x16_counts_on_lanes_that_may_not_meet_again():
    kinds = ["segments=keys:9 direction=reverse placement=in-place", "segments=offsets:9"]
    for path in spirv_of([f"lookback type=u32x16 COLUMNS=1 LOOKOUT=1 ROWS=2 {kind}" for kind in kinds]):
        assert unsafe_branches(path) == []


def test_withhold_forces_the_fallback_of_columns():
    broken = altered_kernel("broken", "(late, w), first", "(late, w) + 1, first", "by_component.glsl", "lookback")
    case = ["--kernel", broken, *SMALL_COLUMNS, "--param", "ROWS=2", "--n", 200]
    verify(*case, "--param", "WITHHOLD=0", env=IN_ORDER)
    row = verify(*case, "--param", "WITHHOLD=3", env=IN_ORDER, code=1).row("broken")
    assert "the first is index 48 (tile 3)" in row["reason"]


@pytest.mark.parametrize(
    ("type_", "keep", "lanes"), [("u32", "50%", 8), ("f16", "100%", 16), ("i64", "90%", 4), ("u32x16", "30%", 8)]
)
def test_select_packs_pairs_of_stripes_and_an_odd_one(type_, keep, lanes):
    case = ["--mode", "select", "--type", type_, "--keep", keep, "--param", "ROWS=3", "--param", "WORKGROUP_SIZE=32"]
    verify("--kernel", "lookback", *case, "--param", "WITHHOLD=3", "--n", 9001, env=subgroups_of(lanes))


@pytest.mark.parametrize("windows", [0, 1])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("total = choose(receipt.kind == NOTHING, total, receipt.value);", ""),
        ("write_status(tile, RECEIPT, epoch, TOTAL, total);", "write_status(tile, RECEIPT, epoch, TOTAL, total + 1);"),
    ],
)
def test_in_place_a_fallback_that_has_read_output_takes_the_receipt(old, new, windows):
    case = [*SMALL_TILE, "--param", f"WINDOWS={windows}", "--placement", "in-place", "--n", 1000]
    kernel = altered_kernel("heedless", old, new, "in_place.glsl", "lookback")
    verify("--kernel", kernel, *case, "--param", "WITHHOLD=3", env=IN_ORDER, code=1)


@pytest.mark.parametrize("kind", ["", "--type f16 --direction reverse", "--type u32x4 --param BLOCK_LANES=1"])
def test_in_place_with_fallbacks_that_really_meet_the_owners_and_with_changing_counts(kind):
    case = [*SMALL_TILE, "--param", "POLLS=0", "--placement", "in-place", "--n", 20_003, "--vary-n", *kind.split()]
    verify("--kernel", "lookback", *case, "--subgroup-size", 8, env={"LP_NUM_THREADS": "8"})


def test_in_place_only_a_contended_tile_is_read_and_written_with_atomics():
    def accesses(case):
        """The operations on the source and the target, which are bindings 0 and 1."""
        (module,) = spirv_of([f"lookback ROWS=1 bindings=descriptors {case}"])
        code = instructions_of(module)
        pointers = {
            each[0] for _, op, each in code if op == "OpDecorate" and each[1:] in (["Binding", "0"], ["Binding", "1"])
        }
        pointers |= {result for result, op, each in code if op == "OpAccessChain" and each[1] in pointers}
        return {op for _, op, each in code if op.endswith(("Load", "Store")) and pointers & set(each[:2])}

    assert accesses("") == {"OpLoad", "OpStore"}
    assert accesses("placement=in-place") == {"OpLoad", "OpStore", "OpAtomicLoad", "OpAtomicStore"}


def test_rows_around_each_step_of_the_mask_of_heads():
    rows = ",".join(f"rows:{length}" for length in (1, 2, 3, 4, 7, 8, 15, 16, 30, 31, 32, 33))
    verify("--kernel", "lookback", "--param", "ROWS=8", "--segments", rows, "--n", 3001, "--pattern", "small:1")
