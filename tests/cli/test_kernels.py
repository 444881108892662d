"""The built-in kernels give the right answer."""

import itertools
from pathlib import Path

import numpy as np
import pytest

from tool import ROOT, SCANS, measure, scanbench, subgroups_of, table_in, verify

PAIRWISE = table_in(ROOT / "tests/pairwise.txt")
FIRST_TYPES_AND_OPS = [
    "--type",
    "u32,i32,f32,u64,i64,f64,u32x2,u32x4,u32x16",
    "--op",
    "add,mul,min,max,and,or,xor,affine",
]
SWIFTSHADER = Path("/usr/lib/chromium/vk_swiftshader_icd.json")


def tile_of(kernel, *args):
    return verify("--kernel", kernel, "--n", 1, *args).row(kernel)["tile"]


def scan_of(kernel, values, *args, env=None):
    values.tofile("in.bin")
    verify("--kernel", kernel, "--input", "in.bin", "--save-output", "out.bin", *args, env=env)
    return np.fromfile("out.bin", values.dtype)


def test_the_pairwise_list_covers_every_pair():
    cases = scanbench("verify", *FIRST_TYPES_AND_OPS, "--mode", "all", "--dry-run").stdout.splitlines()
    variants = [line.split("/")[:4] for line in cases if "/" in line]
    assert len(variants) == 1218

    def pairs(rows):
        return {pair for row in rows for pair in itertools.combinations(enumerate(row), 2)}

    assert pairs(PAIRWISE) == pairs([*variant, size] for variant in variants for size in ("4", "8", "16"))


@pytest.mark.parametrize(("kernel", "type_", "op", "mode", "lanes"), PAIRWISE)
def test_conformance(kernel, type_, op, mode, lanes):
    outcome = verify("--kernel", kernel, "--type", type_, "--op", op, "--mode", mode, env=subgroups_of(lanes))
    assert outcome.row(kernel)["subgroup_size"] == int(lanes)


def test_the_shipped_profiles_are_found_by_name_and_leave_the_defaults():
    def row(profile):
        return verify("--kernel", "lookback", "--n", 30_000, "--profile", profile).row("lookback")

    assert row("h100")["params"] == row("h200")["params"] == row("none")["params"]


def test_a_second_driver_verifies_and_times_every_kernel():
    assert SWIFTSHADER.exists(), "this test needs SwiftShader, which comes with Debian's chromium"
    env = {"VK_ICD_FILENAMES": str(SWIFTSHADER)}
    small = ["--param", "ROWS=1", "--n", 5001]
    outcome = verify("--kernel", "all", *small, env=env)
    assert [row["subgroup_size"] for row in outcome.json["verified"]] == [4] * len(SCANS)
    assert "SwiftShader" in outcome.stdout
    assert measure("--kernel", "harada", "--n", 5001, env=env).row("harada")["real_time"] > 0


def test_every_kernel_is_clean_under_validation():
    assert len(measure("--kernel", "all", "--n", 30001, "--validate", "--passes").json["benchmarks"]) == len(SCANS) + 1


def test_a_dedicated_allocation_is_clean_under_validation():
    """The eviction buffer is the cheapest way to one of 1 GiB."""
    case = ["--device", "cpu", "--kernel", "copy", "--n", 5, "--sample-time", 0, "--out", "-"]
    assert scanbench(*case, "--evict-mib", 1024, "--validate").row("copy")["iterations"] >= 3


def test_ragged_tails_at_a_million():
    assert len(verify("--kernel", "all,copy,cpu", "--n", "1000003").json["verified"]) == len(SCANS) + 2


def test_the_cpu_baseline_takes_every_type_operator_and_mode():
    outcome = verify("--kernel", "cpu", "--type", "all", "--op", "all", "--mode", "all", "--n", 1001)
    assert len(outcome.json["verified"]) == 228


def test_levels_do_not_run_out():
    outcome = measure("--kernel", "blelloch", "--param", "WORKGROUP_SIZE=8", "--n", "255,256,257,4097", "--passes")
    passes = [[each["name"] for each in row["passes"]] for row in outcome.rows.values() if row["kernel"] == "blelloch"]
    assert [len(names) for names in passes] == [3, 3, 5, 7]
    assert passes[2] == ["up 0", "up 1", "top", "down 1", "down 0"]


def test_more_tiles_than_the_grid_holds():
    sizes = f"{65535 * 16},{65535 * 16 + 1}"
    outcome = verify(
        "--kernel", "blelloch,harada,brent-kung", "--param", "WORKGROUP_SIZE=8", "--n", sizes, "--validate"
    )
    assert [row["tile"] for row in outcome.json["verified"]] == [16] * 6


def test_more_bytes_than_a_binding_holds():
    assert len(verify("--kernel", "reduce-then-scan", "--n", "2^25,2^25+1").json["verified"]) == 2


@pytest.mark.parametrize("kernel", SCANS)
def test_sums_keep_all_their_bits(kernel):
    n = 3 * tile_of(kernel)
    result = scan_of(kernel, np.full(n, 0xFFFFFFFF, np.uint32))
    assert np.array_equal(result, 2**32 - np.arange(1, n + 1))


@pytest.mark.parametrize("kernel", SCANS)
def test_an_exclusive_carry_has_the_tiles_last_element(kernel):
    tile = tile_of(kernel, "--mode", "exclusive")
    values = np.zeros(2 * tile, np.uint32)
    values[tile - 1] = 1
    assert scan_of(kernel, values, "--mode", "exclusive").tolist() == [0] * tile + [1] * tile


def test_affine_applies_the_left_map_first():
    result = scan_of("blelloch", np.array([2, 1, 3, 0], np.uint32), "--type", "uvec2", "--op", "affine")
    assert result.tolist() == [2, 1, 6, 3]


def test_infinities_are_ordinary_values():
    values = np.array([np.inf, 2, -0.0, 0, -np.inf, 1], np.float32)
    result = scan_of("blelloch", values, "--type", "f32", "--op", "min", "--mode", "exclusive")
    assert result.tolist() == [np.inf, np.inf, 2, 0, 0, -np.inf]


def test_state_survives_other_data_and_the_wrap_of_its_epoch():
    outcome = verify("--kernel", "lookback,brent-kung", "--n", "50001,30000,50002", "--repeat", 9)
    assert len(outcome.json["verified"]) == 6


def test_lookback_with_and_without_tickets_over_more_scans_than_epochs():
    options = ["--param", "ROWS=1", "--param", "TICKET=0,1", "--param", "WITHHOLD=0,3", "--repeat", 9]
    outcome = verify("--kernel", "lookback", "--n", "32Ki,32769,200003", *options, env={"LP_NUM_THREADS": "8"})
    assert [row["tile"] for row in outcome.json["verified"]] == [1024] * 12  # Tickets begin at 33 tiles.


def test_every_depth_of_copy_moves_its_tail():
    assert len(verify("--kernel", "copy", "--param", "COPY_VECTORS=1,2,4").json["verified"]) == 3


@pytest.mark.parametrize("kernel", ["blelloch", "lookback"])
@pytest.mark.parametrize("lanes", [4, 8, 16])
def test_subgroup_sizes_and_stalled_threads_change_nothing(kernel, lanes):
    values = np.random.default_rng(1).integers(0, 2**32, 500_009, np.uint32)
    result = scan_of(kernel, values, "--param", "WORKGROUP_SIZE=256", env=subgroups_of(lanes) | {"LP_NUM_THREADS": "8"})
    assert np.array_equal(result, np.cumsum(values, dtype=np.uint32))


def test_shuffled_min_and_max_in_subgroups_of_16():
    case = ["--kernel", "lookback,subgroup", "--param", "NATIVE=0", "--param", "ROWS=1", "--op", "min,max", "--n", 5000]
    assert len(verify(*case, env=subgroups_of(16)).json["verified"]) == 4


def test_lookback_keeps_its_float_bits_when_tiles_withhold_their_totals():
    values = np.random.default_rng(1).standard_normal(200_003).astype(np.float32)
    case = ["--type", "f32", "--param", "ROWS=1"]
    plain = scan_of("lookback", values, *case, env={"LP_NUM_THREADS": "1"}).tobytes()
    assert plain != np.cumsum(values).tobytes()  # So the order of additions does show.
    assert scan_of("lookback", values, *case, "--param", "WITHHOLD=3").tobytes() == plain
    assert scan_of("lookback", values, *case, "--param", "TICKET=0").tobytes() == plain
    assert scan_of("lookback", values, *case, "--param", "POLLS=1", env={"LP_NUM_THREADS": "8"}).tobytes() == plain


def test_lookback_options_and_32_bit_atomics():
    options = ["--param", "LOOKOUT=1", "--param", "EARLY_TOTAL=0", "--param", "ROWS=2", "--param", "WITHHOLD=5"]
    row = verify("--kernel", "lookback", "--type", "f64", *options, "--limit", "int64_atomics=0,int64=0").row(
        "lookback"
    )
    assert row["reproducible"]


def test_tenths_stay_within_the_bound_with_one_bit_pattern():
    np.full(250_000, 0.1, np.float32).tofile("tenths.bin")
    case = ["--type", "f32", "--input", "tenths.bin"]
    assert all(0 < row["max_error"] < 1e-4 for row in verify("--kernel", "blelloch,brent-kung", *case).rows.values())
    assert verify("--kernel", "lookback", *case, "--repeat", 50).row("lookback")["reproducible"]


@pytest.mark.parametrize(
    ("lanes", "params", "tile"),
    [
        (8, "WORKGROUP_SIZE=8 ITEMS=3", 24),  # One level.
        (16, "WORKGROUP_SIZE=64 ITEMS=2 IN_REGISTERS=0", 512),  # Two, as a virtual workgroup of 256.
        (8, "WORKGROUP_SIZE=512 ITEMS=1", 512),  # Three.
        (16, "WORKGROUP_SIZE=1024 ITEMS=1 WIDTH=4", 1024),  # Three, from narrow shuffles, with items at every level.
    ],
)
def test_subgroup_has_one_two_and_three_levels(lanes, params, tile):
    flags = [word for param in params.split() for word in ("--param", param)]
    case = ["--type", "u32x2", "--op", "add,affine", "--mode", "exclusive,reduce", "--n", 3 * tile + 1]
    outcome = verify("--kernel", "subgroup", *flags, *case, env=subgroups_of(lanes))
    assert [row["tile"] for row in outcome.json["verified"]] == [tile] * 4


def test_a_wait_that_gives_up_is_stalled_and_never_a_result():
    scanbench("new", "mute", "--from", "brent-kung")
    chain = Path("mute/chain.glsl")
    chain.write_text(chain.read_text().replace("atomicOr(STATE(flag), 1u);", ";").replace("48000", "10"))
    assert measure("--kernel", "./mute", "--n", 2000, code=1).row("mute")["status"] == "stalled"
