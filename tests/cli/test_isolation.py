"""A bad kernel costs one case, and an interrupted run loses nothing."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path
from subprocess import PIPE, STDOUT

import pytest

from tool import QUICK, command, edit, measure, read_json, scanbench, with_first_statement

# Minutes of work at n = 1e5, in loops short enough for every lavapipe to run them.
SLOW = "for (uint i = 0; i < 60000; ++i) { stall_reported(); stall_reported(); }"
CRASH = "Words(uvec2(64, 0)).at[gl_LocalInvocationIndex] = 1;"
SWEEP = ["--device", "cpu", "--kernel", "blelloch", "--n", "1..60:+1", *QUICK, "--out", "run.json"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and stat.read_text().split()[2] != "Z"


def test_a_hang_a_crash_and_a_compile_error_cost_one_case_each():
    bad = [with_first_statement(name, text) for name, text in (("slow", SLOW), ("crash", CRASH), ("typo", "oops;"))]
    outcome = measure("--kernel", ",".join(["blelloch", *bad, "harada"]), "--n", "1e5", "--timeout", 2, code=1)
    assert [row["kernel"] for row in outcome.json["benchmarks"]] == ["blelloch", "harada", "copy"]
    statuses = {row["kernel"]: row["status"] for row in outcome.json["not_measured"]}
    assert statuses == {"slow": "timeout", "crash": "crashed", "typo": "compile_error"}
    assert outcome.json["context"]["scanbench"]["complete"]


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_stopped_run_keeps_its_cases_leaves_no_worker_and_resumes(stop, code):
    kernel = with_first_statement("sticky", f"if (pass.count == 100000) {SLOW}")
    sweep = ["--device", "cpu", "--kernel", kernel, "--n", "1,2,3,1e5,4", *QUICK, "--out", "run.json"]
    with subprocess.Popen(command(*sweep), stdout=subprocess.DEVNULL) as process:
        wait_until(lambda: Path("run.json").exists() and len(read_json("run.json")["benchmarks"]) == 6)
        (worker,) = subprocess.check_output(["pgrep", "-P", str(process.pid)]).split()
        process.send_signal(stop)
    assert process.returncode == code
    wait_until(lambda: not is_running(int(worker)))
    before = read_json("run.json")
    assert not before["context"]["scanbench"]["complete"]

    assert "--resume" in scanbench(*sweep, code=2).stderr
    scanbench(*sweep, "--resume", "--timeout", 1, code=1)
    after = read_json("run.json")
    assert after["context"]["scanbench"]["complete"]
    assert after["benchmarks"][:6] == before["benchmarks"]
    assert len(after["benchmarks"]) == 9
    assert [row["status"] for row in after["not_measured"]] == ["timeout"]


def test_a_full_disk_leaves_a_valid_file_that_resumes():
    # The limit must spare the worker, whose driver may keep memory in files. The small pipe holds the tool until then.
    with subprocess.Popen(command(*SWEEP), stdout=PIPE, stderr=STDOUT, bufsize=0, pipesize=4096) as tool:
        tool.stdout.read(1)
        resource.prlimit(tool.pid, resource.RLIMIT_FSIZE, (40_000, 40_000))
        assert b"cannot write run.json" in tool.stdout.read()
    assert tool.returncode == 2
    assert len(read_json("run.json")["benchmarks"]) < 120
    assert [path.name for path in Path().iterdir()] == ["run.json"]
    scanbench(*SWEEP, "--resume")
    assert len(read_json("run.json")["benchmarks"]) == 120


@pytest.mark.parametrize(
    ("old", "new", "flags", "cause"),
    [
        ('"name": "llvmpipe', '"name": "other', [], "another device"),
        ('"driver_version": "', '"driver_version": "old ', [], "another driver"),
        ('"revision": "', '"revision": "old ', [], "another build"),
        ("", "", ["--seed", 2], "another sweep"),
        ("", "", ["--n", 99], "another sweep"),
        ("", "", ["--shard", "1/2"], "another shard"),
    ],
)
def test_resume_refuses_another_run(old, new, flags, cause):
    sweep = ["--device", "cpu", "--kernel", "copy", "--n", 1, *QUICK, "--out", "run.json"]
    scanbench(*sweep)
    text = Path("run.json").read_text().replace(old, new)
    Path("run.json").write_text(text)
    assert cause in scanbench(*sweep, *flags, "--resume", code=2).stderr
    assert Path("run.json").read_text() == text


def test_resume_names_earlier_failures_and_refuses_an_edited_kernel():
    sweep = [
        "--device",
        "cpu",
        "--kernel",
        with_first_statement("mine", "oops;"),
        "--n",
        1,
        *QUICK,
        "--out",
        "run.json",
    ]
    scanbench(*sweep, code=1)
    assert "'oops'" in scanbench(*sweep, "--resume", code=1).stdout
    edit("mine/scan.comp", "oops;", "")
    assert "another version of a kernel" in scanbench(*sweep, "--resume", code=2).stderr


def test_out_replaces_a_complete_result_but_nothing_else():
    sweep = ["--device", "cpu", "--kernel", "copy", "--n", 1, *QUICK, "--out"]
    Path("notes.json").write_text("my notes")
    assert "--force" in scanbench(*sweep, "notes.json", code=2).stderr
    assert Path("notes.json").read_text() == "my notes"
    scanbench(*sweep, "notes.json", "--force")
    scanbench(*sweep, "notes.json", "--label", "second")
    assert read_json("notes.json")["context"]["scanbench"]["label"] == "second"


@pytest.mark.parametrize("verb", [[], ["tune"]])
@pytest.mark.parametrize("out", ["file/run.json", "folder", "pipe"])
def test_an_unwritable_out_fails_before_the_work(verb, out):
    Path("file").write_text("")
    Path("folder").mkdir()
    os.mkfifo("pipe")
    outcome = scanbench(*verb, "--device", "cpu", "--n", "1e8", "--force", "--out", out, code=2)
    assert f"cannot write {out}" in outcome.stderr
    assert outcome.stdout == ""
