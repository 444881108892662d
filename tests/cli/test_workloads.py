"""Configs that list workloads, and profiles that tell them apart."""

import json
import sys
from pathlib import Path

import pytest

from tool import QUICK, measure, read_json, scanbench, verify

JOBS = [
    {"title": "Offsets \x1b[31m", "mode": "exclusive", "n": [5, 9]},
    {"title": "Peaks", "type": "f32", "op": "max"},
    {"title": "Offsets again", "mode": "exclusive", "n": 9},
]


def config(workloads, kernel="cpu"):
    Path("jobs.json").write_text(json.dumps({"kernel": kernel, "n": 7, "type": "i32", "workloads": workloads}))
    return ["--config", "jobs.json"]


def test_each_workload_has_its_own_values_and_title_and_no_case_runs_twice():
    done = measure(*config(JOBS))
    assert {name: row["title"] for name, row in done.rows.items() if row["kernel"] == "cpu"} == {
        "cpu/i32/add/exclusive/warm/5": JOBS[0]["title"],
        "cpu/i32/add/exclusive/warm/9": JOBS[0]["title"],
        "cpu/f32/max/inclusive/warm/7": "Peaks",
    }
    assert "\nPeaks\n" in done.stderr
    assert "\x1b" not in done.stderr


def test_workloads_that_differ_only_in_their_kernels_share_one_copy():
    kernels = ["cpu", "blelloch"]
    done = measure(*config([{"title": each, "kernel": each} for each in kernels], kernels))
    assert "\ncpu; blelloch\n" in done.stderr
    copy = done.row("copy")["real_time"]
    for kernel in kernels:
        assert done.row(kernel)["fraction_of_copy"] == pytest.approx(copy / done.row(kernel)["real_time"])


def test_a_flag_overrides_every_workload():
    listed = scanbench(*config(JOBS), "--n", 3, "--dry-run").stdout
    names = [line.split()[0] for line in listed.splitlines() if line.startswith("cpu/")]
    assert names == ["cpu/i32/add/exclusive/cold/3", "cpu/f32/max/inclusive/cold/3"]


def test_titles_survive_a_resume():
    run = [*config(JOBS), "--device", "cpu", *QUICK, "--out", "r.json"]
    scanbench(*run)
    before = read_json("r.json")["benchmarks"]
    scanbench(*run, "--resume")
    assert read_json("r.json")["benchmarks"] == before


@pytest.mark.parametrize(
    ("workloads", "complaint"),
    [
        ([], "one or more"),
        ([{"n": 5}], "a title of its own"),
        ([{"title": "a"}, {"title": "a"}], "a title of its own"),
        ([{"title": "a", "tpye": "u32"}], "type"),
        ([{"title": "a", "device": "gpu"}], '"device"'),
        ([{"title": "Peaks", "op": "mx"}], "workloads: Peaks: op"),
    ],
)
def test_a_bad_workload_is_named(workloads, complaint):
    assert complaint in scanbench(*config(workloads), "--dry-run", code=2).stderr


def test_the_next_workloads_are_compiled_before_the_first_one_runs():
    Path("spy.py").write_text(
        "import os\n"
        "arrays = 'numpy'\n"
        "def scan(x, case):\n"
        "    with open('seen.txt', 'a') as seen:\n"
        "        print(case.type, len(os.listdir('cache/scanbench/spirv')), file=seen)\n"
        "    return x.cumsum(case.axis, case.out_dtype)\n"
    )
    case = ["--kernel", "brent-kung,./spy.py", "--python", sys.executable, "--type", "u32,u64", "--n", 9]
    verify(*case, "--pattern", "small:0", env={"XDG_CACHE_HOME": str(Path("cache").resolve())})
    types, compiled = zip(*map(str.split, Path("seen.txt").read_text().splitlines()), strict=True)
    assert set(types) == {"u32", "u64"}
    assert len(set(compiled)) == 1
