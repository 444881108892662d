"""lookback's scans down columns. test_tensors.py compares more kinds of them with NumPy."""

import ml_dtypes
import numpy as np
import pytest

from tool import altered_kernel, output_of, params, subgroups_of, verify

IN_ORDER = {"LP_NUM_THREADS": "1"}
RACING = {"LP_NUM_THREADS": "8"}


def drawn_shapes(seed):
    """Widths around a vector, a sector and a strip, and drawn ones; with long scans, and short ones in a batch."""
    rng = np.random.default_rng(seed)
    shapes = []
    for columns in [2, 3, 8, 17, 32, 33, 48, 49, 96, *rng.integers(2, 40, 4), *rng.integers(40, 700, 4)]:
        rows = min(20_000 // columns, 2000)
        length = int(rows ** rng.random()) if len(shapes) % 2 else rng.integers(rows // 4, rows)
        shapes.append(f"{rows // length}x{length}x{columns}")
    return ["--shape", ",".join(shapes), "--axis", 1]


@pytest.mark.parametrize(
    ("values", "case", "lanes"),
    [
        ("WORKGROUP_SIZE=96 STRIP=48 ROWS=4 WALK=0", "--type u32x2 --op affine --limit int64_atomics=0", 8),
        ("WORKGROUP_SIZE=32 WALK=1 ROWS=3", "--type f16 --direction reverse --placement in-place --init 1", 4),
        ("WORKGROUP_SIZE=48 WALK=1 ROWS=2", "--type i8 --mode reduce --bindings descriptors", 16),
    ],
)
def test_drawn_shapes(values, case, lanes):
    flags = [*params(values), *case.split(), *drawn_shapes(lanes), "--pattern", "small:1"]
    verify("--kernel", "lookback", *flags, env=subgroups_of(lanes) | RACING)


@pytest.mark.parametrize(
    ("shape", "placement"),
    [((1, 3000, 5), "in-place"), ((2, 70, 259), "separate"), ((1, 21, 1501), "separate")],
    ids=["windows", "some chains", "many chains"],
)
def test_floats_keep_their_bits_whoever_is_late(shape, placement):
    values, flags = (
        np.random.default_rng(1).standard_normal(shape).astype("f4"),
        ["--axis", 1, "--placement", placement],
    )
    plain = output_of(values, *flags, *params("STRIP=32 WALK=0"), env=IN_ORDER)
    np.testing.assert_allclose(plain, values.cumsum(1, np.float64), atol=1e-3)
    late = params("STRIP=32 WALK=0 WITHHOLD=3 POLLS=1")
    assert output_of(values, *flags, *late, "--repeat", 5, env=RACING).tobytes() == plain.tobytes()


SMALL = params("WORKGROUP_SIZE=32 STRIP=32 ROWS=1 WALK=0")


@pytest.mark.parametrize(
    ("old", "new", "placement"),
    [
        (
            "if (descent.band == late) take_tile(descent, total);",
            "if (descent.band == late) ++descent.band;",
            "separate",
        ),
        ("choose(seen.kind != NOTHING, seen.value, total)", "total", "in-place"),
    ],
)
def test_withhold_forces_the_fallback(old, new, placement):
    kernel = altered_kernel("broken", old, new, "column_fallback.glsl", "lookback")
    case = ["--kernel", kernel, *SMALL, "--shape", "300x7", "--axis", 0, "--placement", placement]
    row = verify(*case, "--param", "WITHHOLD=3", env=IN_ORDER, code=1).row("broken")
    assert "which is [96, 0] of 300x7" in row["reason"]  # The band after the first that is withheld.


def test_any_sequence_of_shapes_on_one_state():
    case = ["--shape", "3x300x41", "--axis", 1, "--placement", "in-place", "--vary-n"]
    verify("--kernel", "lookback", *SMALL, "--param", "POLLS=0", *case, env=RACING)


def test_halves_round_to_even_and_keep_nan():
    """Sums that lie on a tie, beside one, and beyond the largest value; and drawn ones of every size."""
    big = float(ml_dtypes.finfo(ml_dtypes.bfloat16).max)
    pairs = [(256, 1), (258, 1), (256, 1.0078125), (258, 0.99609375), (big, big / 256), (np.inf, -np.inf), (np.nan, 1)]
    pairs += [(256, -ulps / 65536) for ulps in range(1, 9)]  # Just below a power of two.
    rng = np.random.default_rng(1)
    drawn = rng.standard_normal((5000, 2)) * 2.0 ** rng.integers(-100, 120, (5000, 1))
    values = np.concatenate([pairs, np.negative(pairs), drawn]).astype(ml_dtypes.bfloat16).T.copy()
    with np.errstate(invalid="ignore"):
        expected = values.astype(np.float32).cumsum(0).astype(values.dtype).astype(np.float32)
    np.testing.assert_array_equal(output_of(values, "--axis", 0).astype(np.float32), expected)
