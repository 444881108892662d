"""lookback's totals of rows, and its search of offsets. test_tensors.py compares more kinds of them with NumPy."""

import numpy as np
import pytest

from divergence import spirv_of, unsafe_branches
from tool import output_of, params, subgroups_of, verify

RACING = {"LP_NUM_THREADS": "8"}
TOTALS = ["--kernel", "lookback", "--mode", "reduce"]


def drawn_rows(seed):
    """Lengths around a word of bits and a tile, drawn ones, one row for all, and offsets."""
    rng = np.random.default_rng(seed)
    lengths = {2, 31, 32, 33, 512, 2**33, *(int(3 * 13_000 ** rng.random()) for _ in range(4))}
    return ["--segments", ",".join([*(f"rows:{each}" for each in sorted(lengths)), "offsets:3", "offsets:700"])]


@pytest.mark.parametrize(
    ("values", "case", "lanes"),
    [
        ("ROWS=2 SPAN_CHUNKS=3", "--type u32x2 --op affine --init 3:5 --limit int64_atomics=0", 4),
        ("ROWS=1 SPAN_CHUNKS=2", "--type u32x2 --op affine --init 3:5 --direction reverse", 8),
        ("ROWS=4 SPAN_CHUNKS=1", "--type bf16 --bindings descriptors", 16),
    ],
)
def test_drawn_rows_over_pieces(values, case, lanes):
    """Small workgroups make the tree several levels deep."""
    flags = [*params(f"{values} WORKGROUP_SIZE={2 * lanes}"), *case.split(), *drawn_rows(lanes), "--n", 40_003]
    limits = ["--limit", "allocation_bytes=320Ki,binding_bytes=64Ki,workgroups=50"]
    verify(*TOTALS, *flags, *limits, "--pattern", "small:1", env=subgroups_of(lanes) | RACING)


@pytest.mark.parametrize("mode", ["reduce", "inclusive"])
def test_thousands_of_empty_rows_in_one_place(mode):
    """They begin the array, end it, and lie within a tile and between two."""
    rng = np.random.default_rng(1)
    values = rng.integers(2**32, size=20_000, dtype="u4")
    stretches = np.repeat([0, 777, 8192, 15_001, len(values)], [2500, 1024, 5000, 3100, 2049])
    offsets = np.sort(np.concatenate([rng.integers(len(values), size=3000), stretches]))
    np.save("offsets.npy", offsets)
    sums = np.insert(values, 0, 0).cumsum(dtype="u4")
    starts = np.repeat(offsets[:-1], np.diff(offsets))
    expected = np.diff(sums[offsets]) if mode == "reduce" else sums[1:] - sums[starts]
    actual = output_of(values, "--mode", mode, "--offsets", "offsets.npy", "--init", 7, "--pattern", "small:1")
    np.testing.assert_array_equal(actual, expected + 7)


def test_floats_keep_their_bits_whoever_arrives_last():
    values = np.random.default_rng(1).standard_normal((3, 50_001)).astype("f4")
    flags = ["--mode", "reduce", *params("SPAN_CHUNKS=1")]
    plain = output_of(values, *flags, env={"LP_NUM_THREADS": "1"})
    np.testing.assert_allclose(plain, values.sum(1, np.float64), atol=1e-3)
    assert output_of(values, *flags, "--repeat", 5, env=RACING).tobytes() == plain.tobytes()


def test_any_sequence_of_counts_on_one_state():
    small = params("ROWS=1 SPAN_CHUNKS=1 WORKGROUP_SIZE=8")
    verify(*TOTALS, *small, "--segments", "rows:700", "--n", 9000, "--vary-n", env=subgroups_of(8) | RACING)


def test_no_shuffle_counts_on_lanes_that_may_not_meet_again():
    kinds = ["segments=rows:9 type=f16", "segments=offsets:9", "segments=rows:9 type=f32 op=logaddexp"]
    for path in spirv_of([f"lookback mode=reduce ROWS=2 {kind}" for kind in kinds]):
        assert unsafe_branches(path) == []
