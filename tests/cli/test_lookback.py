"""The parts of lookback that a right answer alone does not show."""

from tool import altered_kernel, verify

# With one thread, every earlier tile has finished, so nothing but WITHHOLD can bring the fallback on.
IN_ORDER = {"LP_NUM_THREADS": "1"}
TEN_TILES = ["--param", "ROWS=1", "--n", 10 * 1024]


def test_withhold_forces_the_fallback():
    verify("--kernel", "lookback", *TEN_TILES, "--param", "WITHHOLD=3", env=IN_ORDER)

    spoilt = altered_kernel("spoilt", "prefix = running;", "prefix = running + 1;", "gather.glsl", "lookback")
    verify("--kernel", spoilt, *TEN_TILES, "--param", "WITHHOLD=0", env=IN_ORDER)
    row = verify("--kernel", spoilt, *TEN_TILES, "--param", "WITHHOLD=3", env=IN_ORDER, code=1).row("spoilt")
    assert "the first is index 3072 (tile 3)" in row["reason"]  # The tile after the first that is withheld.
