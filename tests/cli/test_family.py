"""The kinds of scan: every pair of their axes verifies, and every kind agrees with NumPy."""

import itertools
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from tool import ROOT, SCANS, altered_kernel, measure, output_of, scanbench, subgroups_of, table_in, verify

INTEGERS = ["u32", "i32", "u64", "i64", "u32x2", "u32x4", "u32x16"]
FLOATS = ["f32", "f64", "f16", "bf16", "f32x2"]
TYPES_OF = dict.fromkeys(["add", "mul", "min", "max"], INTEGERS + FLOATS) | {
    **dict.fromkeys(["and", "or", "xor"], INTEGERS),
    "affine": ["u32x2", "f32x2"],
    "logaddexp": FLOATS,
}
PLAIN = ["none", "forward", "separate", "identity"]
PAIRWISE = table_in(ROOT / "tests/pairwise_family.txt")


def kinds():
    """Each as the last columns of pairwise_family.txt, after its mode."""
    for direction in ("forward", "reverse"):
        yield "select", "none", direction, "separate", "identity"
        for init in ("identity", "given"):
            yield from (("reduce", segments, direction, "separate", init) for segments in ("none", "rows"))
            for mode, segments, placement in itertools.product(
                ("inclusive", "exclusive"), ("none", "rows", "flags", "keys"), ("separate", "in-place")
            ):
                yield mode, segments, direction, placement, init


def every_case():
    for kernel, (op, types), (mode, *kind) in itertools.product(SCANS, TYPES_OF.items(), kinds()):
        if mode != "select" or op == "add":
            yield from ((kernel, type_, op, mode, *kind) for type_ in types)


def pairs(rows):
    return {pair for row in rows for pair in itertools.combinations(enumerate(row), 2)}


def kinds_in(line):
    kernel, type_, op, mode, _, segments, direction, placement, init = line
    return (
        kernel,
        type_,
        op,
        mode,
        segments.partition(":")[0],
        direction,
        placement,
        init if init == "identity" else "given",
    )


def test_the_pairwise_lists_cover_every_pair():
    listed = scanbench("verify", "--kernel", "cpu", "--type", "all", "--op", "all", "--dry-run").stdout.splitlines()
    assert {tuple(line.split("/")[1:3]) for line in listed if "/" in line} == {case[1:3] for case in every_case()}
    plain = [line + PLAIN for line in table_in(ROOT / "tests/pairwise.txt")]
    assert pairs(map(kinds_in, plain + PAIRWISE)) == pairs(every_case())


@pytest.mark.parametrize("line", PAIRWISE, ids=" ".join)
def test_conformance(line):
    """In three pieces, which cut through tiles and segments. Select takes only one."""
    names = ["kernel", "type", "op", "mode", None, "segments", "direction", "placement", "init"]
    flags = [word for name, value in zip(names, line, strict=True) if name for word in (f"--{name}", value)]
    kernel, type_, _, mode, lanes, segments = line[:6]
    width = {"f16": 2, "bf16": 2, "u32x4": 16, "u32x16": 64}.get(type_, 4 if type_.endswith("32") else 8)
    width = max(width, 4 if segments.startswith("keys") else 1)
    pieces = [] if mode == "select" else ["--limit", f"allocation_bytes={2**17 + 2504 * width},workgroups=3"]
    few_rows = ["--param", "ROWS=2"] if kernel == "lookback" else []
    assert len(verify(*flags, *pieces, *few_rows, "--n", 6007, env=subgroups_of(lanes)).json["verified"]) == 1


@pytest.mark.parametrize(
    "case",
    [
        "lookback --type f16 --segments flags:300 --direction reverse --mode exclusive --placement in-place"
        " --param ROWS=2 --param WORKGROUP_SIZE=64",
        "reduce-then-scan --mode select --bindings descriptors --validate",
        "blelloch --segments keys:40 --init 5 --param WORKGROUP_SIZE=8",
    ],
)
def test_at_edge_case_sizes(case):
    assert len(verify("--kernel", *case.split()).json["verified"]) == 1


def by_numpy(values, starts, mode, direction, init):
    step = 1 if direction == "forward" else -1
    parts = []
    for segment in np.split(values, starts):
        running = np.cumsum(np.concatenate([[init], segment[::step]]))
        parts.append({"inclusive": running[1:], "exclusive": running[:-1], "reduce": running[-1:]}[mode][::step])
    return np.concatenate(parts)


@pytest.mark.parametrize("kind", [kind for kind in kinds() if kind[0] != "select"], ids=" ".join)
def test_every_kind_agrees_with_numpy(kind):
    """Through `cpu`, which needs no compiling. Its output passed the reference, so that agrees with NumPy too."""
    mode, segments, direction, placement, init = kind
    rng = np.random.default_rng(1)
    values = rng.integers(-1000, 1000, 1001)
    flags = np.concatenate([[False], rng.random(1000) < 0.05])
    np.save("flags.npy", flags)
    np.save("keys.npy", np.cumsum(flags) % 3)
    starts, cut = {
        "none": ([], []),
        "rows": (range(37, 1001, 37), ["--segments", "rows:37"]),
        "flags": (np.flatnonzero(flags), ["--flags", "flags.npy"]),
        "keys": (np.flatnonzero(flags), ["--keys", "keys.npy"]),
    }[segments]
    case = ["--mode", mode, "--direction", direction, "--placement", placement, *cut]
    result = output_of(values, *case, *(["--init", -7] if init == "given" else []), kernel="cpu")
    assert np.array_equal(result.ravel(), by_numpy(values, starts, mode, direction, -7 if init == "given" else 0))


@pytest.mark.parametrize("direction", ["forward", "reverse"])
def test_select_keeps_what_numpy_keeps(direction):
    values = np.random.default_rng(1).choice(np.array([0, -0.0, 1e-40, 2, -3], np.float32), 3001)
    kept = values[values != 0]
    result = output_of(values, "--mode", "select", "--direction", direction)
    assert result.tobytes() == (kept if direction == "forward" else kept[::-1]).tobytes()


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_narrow_floats_accumulate_in_f32_and_round_once(dtype):
    values = np.random.default_rng(1).integers(0, 4, (3, 5000)).astype(dtype)
    values[0] = 1
    result = output_of(values)
    assert result.tobytes() == np.cumsum(values.astype(np.float32), axis=-1).astype(dtype).tobytes()
    assert abs(float(result[0, -1]) - 5000) <= 16


def test_the_recurrence_is_the_loop_that_people_write():
    rng = np.random.default_rng(1)
    steps = np.stack([rng.uniform(0.9, 1, 2000), rng.standard_normal(2000)], axis=-1).astype(np.float32)
    states = list(itertools.accumulate(steps.astype(float), lambda h, step: step[0] * h + step[1], initial=3.0))
    result = output_of(steps, "--type", "f32x2", "--op", "affine", "--init", "0:3")
    assert np.allclose(result[:, 1], states[1:], atol=1e-4)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-5), (np.float64, 1e-13)])
def test_logaddexp_is_right_at_minus_infinity(dtype, tolerance):
    values = np.random.default_rng(1).normal(0, 30, (2, 700)).astype(dtype)
    values[:, :150] = values[:, 400:500] = -np.inf
    expected = np.logaddexp.accumulate(values.astype(float), axis=-1)
    assert np.allclose(output_of(values, "--op", "logaddexp"), expected, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize(("dtype", "blocks"), [(np.float32, 0), (np.float32, 4), (np.float64, 4)])
def test_logaddexp_keeps_a_tiny_term_across_tiles(dtype, blocks):
    values = np.array([0, -30] + [-np.inf] * 700, dtype)
    result = output_of(values, "--op", "logaddexp", "--param", f"BLOCK_LANES={blocks}")
    np.testing.assert_allclose(result[1:], 9.3576e-14, rtol=1e-4)


@pytest.mark.parametrize("kernel", ["lookback", "harada"])
def test_the_initial_value_reaches_every_tile_once(kernel):
    assert output_of(np.ones(513, np.uint32), "--init", 5, kernel=kernel).tolist() == list(range(6, 519))


@pytest.mark.parametrize("threads", ["1", "8"])
@pytest.mark.parametrize("withhold", [0, 3])
def test_in_place_is_exact_when_tiles_are_late(withhold, threads):
    values = np.random.default_rng(1).integers(0, 2**32, 100_003, np.uint32)
    case = ["--placement", "in-place", "--mode", "exclusive", "--param", f"WITHHOLD={withhold}", "--param", "POLLS=2"]
    result = output_of(values, *case, "--repeat", 5, env={"LP_NUM_THREADS": threads})
    assert np.array_equal(result, np.cumsum(values, dtype=np.uint32) - values)


@pytest.mark.parametrize("addresses", [1, 0])
def test_an_input_that_ends_within_a_word_is_put_in_place(addresses):
    case = ["--kernel", "lookback", "--type", "f16", "--placement", "in-place", "--n", "1,1027", "--validate"]
    assert len(verify(*case, "--limit", f"device_addresses={addresses}").json["verified"]) == 2


@pytest.mark.parametrize(
    "kind", ["--placement in-place --direction reverse --init 0.5", "--segments rows:7001", "--segments keys:2000"]
)
def test_floats_keep_their_bits_when_tiles_are_late(kind):
    values = np.random.default_rng(1).standard_normal(50_003).astype(np.float32)
    plain = output_of(values, *kind.split(), env={"LP_NUM_THREADS": "1"})
    late = output_of(values, *kind.split(), "--param", "WITHHOLD=3", env={"LP_NUM_THREADS": "8"})
    assert late.tobytes() == plain.tobytes()


def test_a_kernel_of_the_users_own_gets_every_kind_and_its_swap_shows_in_segments():
    kind = ["--segments", "rows:100", "--direction", "reverse", "--n", 3000]
    verify("--kernel", altered_kernel("mine"), *kind)
    swapped = altered_kernel("swapped", "combine(sum, items[i])", "combine(items[i], sum)")
    verify("--kernel", swapped, "--n", 3000)
    assert verify("--kernel", swapped, *kind, code=1).row("swapped")["status"] == "wrong"


def test_what_cannot_combine_is_left_out_with_a_reason():
    sweep = ["--kernel", "cpu", "--mode", "inclusive,reduce,select", "--segments", "none,keys:5", "--n", 9, "--dry-run"]
    done = scanbench(*sweep)
    assert [line.split()[0] for line in done.stdout.splitlines() if line.startswith("cpu/")] == [
        "cpu/u32/add/inclusive/cold/9",
        "cpu/u32/add/inclusive/cold/9/segments:keys:5",
        "cpu/u32/add/reduce/cold/9",
        "cpu/u32/add/select/cold/9",
    ]
    assert "reduce takes rows, but not flags or keys" in done.stdout + done.stderr
    assert "select takes a flat array, with no segments" in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("kind", "moved"),
    [
        ("--segments keys:5", 12_000),
        ("--segments flags:5", 9000),
        ("--mode select --keep 30%", 5200),
        ("--type f16", 4000),
    ],
)
def test_bytes_count_each_input_and_output_once(kind, moved):
    row = measure("--kernel", "cpu", "--n", 1000, *kind.split()).row("cpu")
    assert row["bytes_per_second"] * row["real_time"] / 1e9 == pytest.approx(moved, rel=1e-3)


def test_shapes_are_pairs_and_no_product():
    listed = scanbench("--kernel", "cpu", "--shape", "4x8,2X3x5", "--dry-run").stdout
    assert [line.split()[0] for line in listed.splitlines() if line.startswith("cpu/")] == [
        "cpu/u32/add/inclusive/cold/32/segments:rows:8",
        "cpu/u32/add/inclusive/cold/30/segments:rows:5",
    ]


def test_the_workloads_suite_reaches_the_report_under_its_titles():
    run = ["--config", "workloads", "--kernel", "cpu", "--n", 5000]
    done = measure(*run)
    Path("run.json").write_text(done.stdout)
    titles = {row["title"] for row in done.rows.values()}
    assert len(titles) == 12
    subprocess.run([ROOT / "scripts/report", "run.json", "--out", "report.html"], check=True)
    assert [title for title in titles if title not in Path("report.html").read_text()] == []


def test_the_totals_of_segments_of_u32x4_are_scanned_as_pairs():
    verify("--kernel", "reduce-then-scan", "--type", "u32x4", "--segments", "rows:700", "--n", 2000)
