"""--draw, and the summary that ends a run of many workloads."""

import hashlib
import json
import math
import re
import statistics
from pathlib import Path

import jsonschema
import pytest

from tool import QUICK, ROOT, SMALL_TILE, altered_kernel, read_json, scanbench

BYTES = {"f16": 2, "bf16": 2, "u32": 4, "i32": 4, "f32": 4, "u32x4": 16, "u32x16": 64}  # The others have 8.
KINDS = ["mixed", "tensors", "rows", "sums"]


def printed(draw, *flags):
    return scanbench("--draw", draw, "--print-config", *flags)


def drawn(draw, *flags):
    return printed(draw, *flags).json["workloads"]


def shape_of(workload):
    return [int(size) for size in workload["shape"].split("x")] if "shape" in workload else [workload["n"]]


def bytes_of(workload):
    return math.prod(shape_of(workload)) * BYTES.get(workload["type"], 8)


def assert_log_uniform(values, low, high):
    places = sorted(math.log(value / low) / math.log(high / low) for value in values)
    assert max(abs(place - i / len(places)) for i, place in enumerate(places)) < 0.06


@pytest.mark.parametrize(
    ("kind", "digest"),
    [
        ("mixed", "b76d68d1973578f8"),
        ("tensors", "1f7d8bbf64721a70"),
        ("rows", "89b777636fbd0462"),
        ("sums", "fa515297bd768b13"),
    ],
)
def test_a_seed_gives_the_same_workloads_in_every_release(kind, digest):
    """Published figures name a seed, so these digests never change."""
    workloads = drawn(f"{kind}:500", "--seed", 7)
    assert hashlib.sha256(json.dumps(workloads, sort_keys=True).encode()).hexdigest()[:16] == digest
    assert drawn(f"{kind.upper()}:20", "--seed", 7) == workloads[:20]
    assert not [each for each in drawn(f"{kind}:20", "--seed", 2**64 - 1) if each in workloads]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("flags", "size"), [([], 5e8), (["--draw-size", "10k"], 1e4), (["--draw-size", "9G"], 9e9)])
def test_every_drawn_workload_is_a_case_of_the_size_asked_for(kind, flags, size):
    least = size / 250 if kind == "sums" else 0.4 * size
    assert all(least - 64 < bytes_of(each) <= size for each in drawn(f"{kind}:2000", *flags))
    done = scanbench("--draw", f"{kind}:200", *flags, "--dry-run")
    assert "Left out" not in done.stderr
    assert size == 1e4 or "\n400 cases;" in done.stdout  # Tiny ones can be drawn twice, and then run once.


def test_the_distributions_are_those_of_the_manual():
    mixed = drawn("2000")

    def share(key, value, among=mixed):
        return pytest.approx(sum(each.get(key) == value for each in among) / len(among), abs=0.03)

    scans = [each for each in mixed if each["mode"].endswith("clusive")]
    assert len({each["type"] for each in mixed}) == 12
    assert {each.get("op") for each in mixed} == {None, "add", "max", "min", "mul", "xor", "affine", "logaddexp"}
    assert [share("type", "f32"), share("type", "bf16"), share("type", "u32x16")] == [3 / 16, 2 / 16, 1 / 16]
    assert [share("mode", mode) for mode in ("inclusive", "exclusive", "select")] == [4 / 9, 3 / 9, 1 / 9]
    assert [share("direction", "reverse"), share("placement", "in-place", scans)] == [1 / 4, 1 / 4]
    assert share("segments", None, scans) == 1 / 5
    assert_log_uniform([int(each["segments"].split(":")[1]) for each in mixed if "segments" in each], 2, 440_000)
    assert_log_uniform([shape_of(each)[1] for each in drawn("rows:2000")], 2, 9e7)
    assert_log_uniform(map(bytes_of, drawn("sums:2000")), 2e6, 5e8)
    _, lengths, columns = zip(*map(shape_of, drawn("tensors:2000")), strict=True)
    for sizes in (lengths, columns):
        assert min(sizes) == 2
        assert 5e6 < max(sizes) <= 1e7
        assert 0.4 < statistics.mean(size % 2 for size in sizes) < 0.6


def test_the_printed_config_is_the_same_sweep_and_fits_the_schema():
    draw = ["tensors:9", "--seed", 2**63 + 5, "--draw-size", "3M"]
    Path("drawn.json").write_text(printed(*draw).stdout)
    jsonschema.validate(read_json("drawn.json"), read_json(ROOT / "schemas/config.schema.json"))
    run = ["--kernel", "lookback,blelloch", "--dry-run"]
    assert scanbench("--config", "drawn.json", *run).stdout == scanbench("--draw", *draw, *run).stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--draw 0", "--draw"),
        ("--draw tensor:3", 'did you mean "tensors"'),
        ("--draw rows", "as in rows:30"),
        ("--draw 3 --draw-size 500", "at least 10000 bytes"),
        ("--draw 3 --seed x", "--seed"),
        ("--draw 3 --config quick", "not both"),
        ("--draw-size 1M", "needs --draw"),
        ("--print-config", "needs --draw"),
        ("--draw 3 --print-config --kernel cub", "give --kernel when you run"),
    ],
)
def test_bad_usage_is_named(flags, message):
    assert message in scanbench(*flags.split(), code=2).stderr


def test_the_summary_agrees_with_the_result_file_also_after_a_resume():
    wrong = altered_kernel("wrong", "void main() {", "void main() {\nif (pass.count > 0) return;")
    run = ["--draw", "sums:4", "--draw-size", "200k", "--type", "u32", "--device", "cpu", *QUICK, *SMALL_TILE]
    run += ["--kernel", f"lookback,{wrong},cpu", "--out", "r.json"]
    text = scanbench(*run, code=1).stdout
    summary = text[text.index("Over 4 workloads:") :].split("\n\n")[0]
    rows = {(row["kernel"], row["title"]): row for row in read_json("r.json")["benchmarks"]}
    ours = {title: row for (kernel, title), row in rows.items() if kernel == "lookback"}
    shares = {title: 100 * row["fraction_of_copy"] for title, row in ours.items()}
    leads = {title: rows["cpu", title]["real_time"] / row["real_time"] for title, row in ours.items()}

    found = re.search(
        r"  lookback/ROWS:1/WORKGROUP_SIZE:32: 4 timed\n"
        r"    of copy: median (\S+)%, lowest (\S+)% on (sums \d) \(u32/add/inclusive/warm/(\d+)\)\n"
        r"    over the fastest baseline, on 4: geometric mean (\S+)x, lowest (\S+)x against cpu on (sums \d) ",
        summary,
    )
    assert found, summary
    median, lowest, worst, n, mean_lead, lowest_lead, worst_lead = found.groups()
    assert float(median) == pytest.approx(statistics.median(shares.values()), abs=0.051)
    assert float(lowest) == pytest.approx(min(shares.values()), abs=0.051)
    assert (shares[worst], int(n)) == (min(shares.values()), ours[worst]["n"])
    assert float(mean_lead) == pytest.approx(statistics.geometric_mean(leads.values()), rel=0.006)
    assert float(lowest_lead) == pytest.approx(min(leads.values()), rel=0.006)
    assert leads[worst_lead] == min(leads.values())
    assert re.search(r"\n  wrong\S*: 0 timed, 4 failed\n  cpu: 4 timed\n    of copy: [^\n]*$", summary)
    assert summary in scanbench(*run, "--resume", code=1).stdout
