"""The protocol for external runners, driven through a runner that is not one of scanbench's."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import jsonschema
import pytest

from tool import QUICK, ROOT, command, measure, read_json, scanbench, search, verify


def kernel(name, fault="", **keys):
    Path(name).mkdir()
    shutil.copy(Path(__file__).with_name("plain_runner.py"), name)
    Path(name, "scan.plain").write_text(fault)
    manifest = {"contract": 3, "source": "scan.plain", "runner": [sys.executable, "./plain_runner.py"]} | keys
    jsonschema.validate(manifest, read_json(ROOT / "schemas" / "kernel.schema.json"))
    Path(name, "kernel.json").write_text(json.dumps(manifest))
    return f"./{name}"


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def survivors():
    states = subprocess.run(["ps", "-o", "stat=", "-p", Path("pids").read_text()], capture_output=True, text=True)
    return [state for state in states.stdout.split() if not state.startswith("Z")]


def test_a_runner_is_timed_beside_the_copy_and_its_libraries_are_recorded():
    done = measure("--kernel", kernel("plain"), "--n", 5000)
    jsonschema.validate(done.json, read_json(ROOT / "schemas" / "result.schema.json"))
    row = done.row("plain")
    assert row["libraries"] == done.json["context"]["scanbench"]["libraries"] == {"plain": "1.0"}
    assert row["fraction_of_copy"] > 0
    assert row["scratch_bytes"] == 12
    assert "host_timer" in [warning["code"] for warning in row["warnings"]]


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        ("input", "wrong", "just outside its input"),
        ("output", "wrong", "past the end of the output"),
        ("chatter", "crashed", 'wrote "step 1 of 3" where an answer in JSON was due'),
        ("nonsense", "crashed", "its runner's answer"),
        ("absent", "unsupported", "the platform is not installed"),
    ],
)
def test_a_fault_costs_its_own_case(fault, status, words):
    done = verify("--kernel", f"{kernel('bad', fault)},{kernel('good')}", "--n", 300, code=1)
    assert done.row("bad")["status"] == status
    assert words in done.row("bad")["reason"]
    assert "status" not in done.row("good")


def test_a_variant_that_ends_the_runner_costs_the_others_nothing():
    folder = kernel("plain", "fatal", parameters={"BLOCK": [16, 32, 64]})
    rows = measure("--kernel", folder, "--param", "BLOCK=16,32,64", "--n", 300, code=1).rows.values()
    mine = {row["params"]["BLOCK"]: row for row in rows if row["kernel"] == "plain"}
    assert {block: row.get("status") for block, row in mine.items()} == {16: None, 32: "crashed", 64: None}
    assert mine[16]["fraction_of_copy"] > 0


def test_the_search_reaches_large_sizes_and_every_parameter():
    kernels = [kernel("late", "late"), kernel("param", "param", parameters={"BLOCK": [64, 16, 32]})]
    done = search("--kernel", ",".join(kernels), code=1)
    assert done.row("late")["n"] == 2**20 + 1
    assert "It fails with BLOCK=32" in done.row("param")["reason"]


@pytest.mark.parametrize(("fault", "status"), [("hang", "timeout"), ("crash", "crashed")])
def test_a_hang_or_a_crash_leaves_no_process(fault, status):
    done = verify("--kernel", f"{kernel('bad', fault)},cpu", "--n", 300, "--timeout", 2, code=1)
    assert done.row("bad")["status"] == status
    assert "status" not in done.row("cpu")
    wait_for(lambda: not survivors())


def test_killing_the_tool_leaves_no_process():
    with subprocess.Popen(command("verify", "--device", "cpu", "--kernel", kernel("bad", "hang"), "--n", 9)) as tool:
        wait_for(lambda: Path("pids").exists() and Path("pids").read_text())
        assert len(survivors()) == 2
        os.kill(tool.pid, signal.SIGKILL)
    wait_for(lambda: not survivors())


def test_resume_refuses_another_version_of_a_library():
    flags = ["--device", "cpu", *QUICK, "--kernel", kernel("plain"), "--n", "100,2000", "--out", "run.json"]
    scanbench(*flags)
    result = read_json("run.json")
    result["context"]["scanbench"]["complete"] = False
    result["benchmarks"] = [row for row in result["benchmarks"] if row["n"] == 100]
    Path("run.json").write_text(json.dumps(result))
    assert "plain=1.0, not plain=2.0" in scanbench(*flags, "--resume", env={"PLAIN_VERSION": "2.0"}, code=2).stderr
    assert len(read_json("run.json")["benchmarks"]) == 2
    scanbench(*flags, "--resume")
    assert len(read_json("run.json")["benchmarks"]) == 4


def test_compare_minds_only_the_libraries_that_both_runs_have():
    result = measure("--kernel", kernel("plain"), "--n", 100).json
    for name, libraries in {"a": {"plain": "1"}, "b": {"plain": "1", "jax": "2"}, "c": {"plain": "3"}}.items():
        result["context"]["scanbench"]["libraries"] = libraries
        Path(f"{name}.json").write_text(json.dumps(result))
    assert "version of a library" not in scanbench("compare", "a.json", "b.json").stdout
    assert "version of a library" in scanbench("compare", "b.json", "c.json").stdout


def test_tune_and_ab_take_a_function():
    plain = ["--device", "cpu", "--cache", "warm", "--kernel", kernel("plain", parameters={"BLOCK": [64, 16]})]
    tuned = scanbench("tune", *plain, "--n", 4096, "--budget", 1, "--out", "-").json
    assert "BLOCK" in json.dumps(tuned)
    scanbench("ab", *plain, "--n", 4096, "--threshold", "900%", "--b", "PLAIN_VERSION=2", "--out", "ab")
    assert read_json("ab/b.json")["context"]["scanbench"]["libraries"] == {"plain": "2"}


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--kernel", "./nowhere.py"], 'there is no file "./nowhere.py"'),
        (["--kernel", "./cpu.cu"], "belongs to a built-in kernel"),
        (["--kernel", "lookback", "--define", "A=1"], "it is for CUDA and C++ kernels"),
        (["--kernel", "./my.cu", "--define", "-o x"], "must be written NAME or NAME=VALUE"),
        (["--kernel", "./my.cu", "--include", "nowhere"], 'there is no folder "nowhere"'),
        (["--kernel", "./my.cu", "--op", "max"], "only the operator add"),
        (["--kernel", "./my.cu", "--direction", "reverse"], "only the direction forward"),
    ],
)
def test_bad_flags_for_a_function_are_named(flags, words):
    Path("cpu.cu").touch()
    Path("my.cu").touch()
    assert words in scanbench(*flags, "--dry-run", code=2).stderr
