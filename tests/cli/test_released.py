"""What release 0.1.0 offered still works, and what users stored with it still opens."""

import csv
import json
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest

from tool import FIXTURES, ROOT, SCANS, read_json, scanbench, verify

RELEASE = FIXTURES / "release-0.1.0"
KERNELS = RELEASE / "kernels"
RESULTS = RELEASE / "results"
SHARDS = sorted((RESULTS / "shards").iterdir())
RESULT_FILES = [*SHARDS, RESULTS / "unfinished.json", RESULTS / "verify.json"]


def stored_rows(*paths):
    sections = ("benchmarks", "not_measured", "verified")
    return [row for path in paths for section in sections for row in read_json(path).get(section, [])]


def stored_flags(path):
    """The command that wrote a result file, without its --out."""
    return read_json(path)["context"]["scanbench"]["command"][1:-2]


def compared(*args):
    return {case["name"]: case for case in scanbench("compare", *args, "--format", "json").json["cases"]}


@pytest.mark.parametrize(
    ("element", "op", "mode", "kernels"),
    [
        ("u32", "add", "inclusive", [*SCANS, "starter"]),
        ("f32", "min", "reduce", [*SCANS, "starter"]),
        # These three use every optional include between them.
        ("f64", "add", "exclusive", ["blelloch", "lookback", "subgroup"]),
        ("u32x2", "affine", "exclusive", ["blelloch", "lookback", "subgroup"]),
        ("u32x16", "xor", "inclusive", ["blelloch", "reduce-then-scan"]),
    ],
)
def test_its_kernel_folders_are_verified(element, op, mode, kernels):
    names = [f"my-{kernel}" for kernel in kernels]
    folders = ",".join(str(KERNELS / name) for name in names)
    rows = verify("--kernel", folders, "--type", element, "--op", op, "--mode", mode, "--n", 12001).json["verified"]
    assert [row["kernel"] for row in rows] == names
    assert all(row["tile"] < 12001 for row in rows), "the size must span tiles"


def test_its_single_pass_kernels_pass_at_the_edge_case_sizes():
    rows = verify("--kernel", f"{KERNELS / 'my-lookback'},{KERNELS / 'my-brent-kung'}").json["verified"]
    assert [row["name"] for row in rows] == [f"my-{k}/u32/add/inclusive/warm/0" for k in ("lookback", "brent-kung")]


@pytest.mark.parametrize("suite", ["ci", "peak", "quick", "standard"])
def test_its_suites_keep_their_cases_whether_stored_or_shipped(suite):
    names = (RELEASE / "cases" / f"{suite}.txt").read_text().split()
    for config in (RELEASE / "configs" / f"{suite}.json", suite):
        lines = scanbench("--config", config, "--dry-run").stdout.splitlines()
        assert [line.split()[0] for line in lines if "/" in line] == names


def test_its_profile_is_applied_to_a_stored_kernel_and_to_a_built_in_one():
    ranges = {tuning["kernel"]: tuning["ranges"] for tuning in read_json(RELEASE / "profile.json")["tunings"]}
    kernels = f"{KERNELS / 'my-lookback'},blelloch"
    rows = verify("--kernel", kernels, "--n", "8192,8193", "--profile", RELEASE / "profile.json").json["verified"]
    params = {(row["kernel"], row["n"]): row["params"] for row in rows}
    assert [params["my-lookback", n] for n in (8192, 8193)] == [part["params"] for part in ranges["my-lookback"]]
    assert params["my-lookback", 8192]["ROWS"] == 8
    assert params["blelloch", 8192].items() >= ranges["blelloch"][0]["params"].items()


@pytest.mark.parametrize("path", RESULT_FILES, ids=lambda path: path.name)
def test_its_results_match_the_schema(path):
    jsonschema.validate(read_json(path), read_json(ROOT / "schemas/result.schema.json"))


def test_its_shards_are_compared_as_one_run():
    cases = compared(RESULTS / "shards", RESULTS / "shards")
    assert {name: case["base_ns"] for name, case in cases.items()} == {
        row["name"]: row["real_time"] for row in stored_rows(*SHARDS)
    }


def test_its_command_still_runs_the_same_cases_of_the_same_sweep():
    shutil.copytree(KERNELS / "my-blelloch", "my-blelloch")
    scanbench(*stored_flags(SHARDS[0]), "--out", "now.json")
    assert [row["name"] for row in stored_rows("now.json")] == [row["name"] for row in stored_rows(SHARDS[0])]
    then, now = (read_json(path)["context"]["scanbench"] for path in (SHARDS[0], "now.json"))
    assert now["suite"] == then["suite"]
    assert now.keys() >= then.keys()
    assert stored_rows("now.json")[0].keys() >= stored_rows(SHARDS[0])[0].keys()


def test_its_failed_verification_opens_in_compare():
    # A shard gives the two sides a timed case in common.
    document = read_json(RESULTS / "verify.json") | {"benchmarks": stored_rows(SHARDS[0])}
    Path("both.json").write_text(json.dumps(document))
    verdicts = {name.partition("/")[0]: case["verdict"] for name, case in compared("both.json", "both.json").items()}
    assert verdicts["broken"] == "unmeasured"


def test_its_unfinished_result_is_compared_only_by_force():
    path = RESULTS / "unfinished.json"
    assert "--force" in scanbench("compare", path, path, code=2).stderr
    assert list(compared(path, path, "--force")) == [row["name"] for row in stored_rows(path)]


def test_its_unfinished_result_is_not_resumed_by_this_build_and_stays_whole():
    path = RESULTS / "unfinished.json"
    shutil.copy(path, "run.json")
    message = scanbench(*stored_flags(path), "--out", "run.json", "--resume", code=2).stderr
    # On another lavapipe than the file's, that difference may be named first.
    assert re.search("another (version|build|device|driver)", message), message
    assert Path("run.json").read_bytes() == path.read_bytes()
    assert [file.name for file in Path().iterdir()] == ["run.json"]


def test_the_report_has_every_case_of_its_results():
    outputs = ["--out", "cases.csv", "--out", "summary.md"]
    subprocess.run([ROOT / "scripts/report", RESULTS, RESULTS / "shards", *outputs], check=True)
    with Path("cases.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {(row["name"], int(row["n"]), float(row["median_ns"] or 0)) for row in rows} == {
        (row["name"], row["n"], row.get("real_time", 0)) for row in stored_rows(*RESULT_FILES)
    }
    assert len({row["run"] for row in rows}) == 3
    summary = Path("summary.md").read_text(encoding="utf-8")
    assert "unfinished.json is incomplete" in summary
    assert "1 of 101 elements is wrong" in summary
