"""The parts of lookback that a right answer alone does not show."""

import re

import pytest

from tool import FIXTURES, altered_kernel, verify

# With one thread, every earlier tile has finished, so nothing but WITHHOLD can bring the fallback on.
IN_ORDER = {"LP_NUM_THREADS": "1"}
FOUR_THREADS = {"LP_NUM_THREADS": "4"}
TEN_TILES = ["--param", "ROWS=1", "--n", 10 * 1024]


def test_withhold_forces_the_fallback():
    verify("--kernel", "lookback", *TEN_TILES, "--param", "WITHHOLD=3", env=IN_ORDER)

    spoilt = altered_kernel("spoilt", "prefix = running;", "prefix = running + 1;", "gather.glsl", "lookback")
    verify("--kernel", spoilt, *TEN_TILES, "--param", "WITHHOLD=0", env=IN_ORDER)
    row = verify("--kernel", spoilt, *TEN_TILES, "--param", "WITHHOLD=3", env=IN_ORDER, code=1).row("spoilt")
    assert "the first is index 3072 (tile 3)" in row["reason"]  # The tile after the first that is withheld.


@pytest.mark.parametrize(
    ("old", "new", "withhold"),
    [
        ("Element running = carry_in();", "Element running = identity();", 1),
        ("== PREFIX, identity(), prefix)", "== PREFIX, prefix, prefix)", 3),
    ],
)
def test_verify_finds_a_mistake_in_the_fallback_unasked(old, new, withhold):
    kernel = altered_kernel("rare", old, new, "gather.glsl", "lookback")
    small = ["--param", "ROWS=1", "--param", "WORKGROUP_SIZE=32"]
    row = verify("--kernel", kernel, *small, env=IN_ORDER, code=1).row("rare")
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
        "--param TICKET=0,1",
        "--param WITHHOLD=3 --type u32x2 --op affine --limit int64_atomics=0,workgroups=7 --bindings descriptors",
    ],
)
def test_any_sequence_of_counts_on_one_state(options):
    verify("--kernel", "lookback", "--param", "ROWS=1", "--n", 100_000, "--vary-n", *options.split(), env=FOUR_THREADS)


def test_posts_that_a_shorter_scan_leaves_must_be_wiped():
    kernel = altered_kernel("untidy", "wipe_unused_posts();", ";", source="lookback")
    case = ["--kernel", kernel, "--param", "ROWS=1", "--param", "TICKET=0", "--n", 100_000, "--vary-n"]
    assert verify(*case, env=FOUR_THREADS, code=1).row("untidy")["status"] == "wrong"
