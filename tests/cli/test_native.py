"""Kernels in C++ and CUDA. The harness runs on the CPU here; scripts/gpu-check runs it on a GPU."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tool import BINARY, BUILD, ROOT, command, edit, measure, scanbench, search, verify

MISTAKES = Path(__file__).with_name("mistakes.cpp")
SUM = """#include <scanbench.h>
#include "step.h"
void scan(const unsigned* input, unsigned* output, const scanbench::Case& c) {
  for (unsigned total = 0, i = 0; i < c.n; ++i) output[i] = total += STEP(input[i]);
}
"""


def failure_of(outcome):
    row = outcome.json["not_measured"][0]
    return row["status"], row["reason"]


def test_the_openmp_example_is_right_and_its_compiler_is_recorded():
    example, threads = ["--kernel", ROOT / "examples/openmp"], {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"}
    verify(*example, "--type", "f32x2", "--op", "affine", "--mode", "exclusive", env=threads)
    timed = measure(*example, "--type", "f32", "--n", 10001, "--segments", "rows:37,rows:5000", env=threads)
    rows = [row for row in timed.json["benchmarks"] if row["kernel"] == "openmp"]
    assert [row["scratch_bytes"] for row in rows] == [12, 24]  # A short last row is a call of its own.
    assert "openmp" in rows[0]["libraries"]
    assert rows[0]["compiler"] in subprocess.check_output([os.environ.get("CXX", "c++"), "--version"], text=True)


def test_the_starter_works():
    scanbench("new", "mine", "--language", "cpp")
    search("--kernel", "./mine", "--mode", "inclusive")


@pytest.mark.parametrize(
    "case",
    [
        "--type bf16 --op max --mode exclusive --segments flags:20 --direction reverse",
        "--type f16 --op mul --segments rows:7 --placement in-place",
        "--type i64 --op min --mode reduce --segments rows:100 --init=-9007199254740993",
        "--type u32x16 --op and --segments keys:9",
        "--type f64 --op logaddexp --mode exclusive --init=-inf",
        "--type u32x2 --op affine --mode reduce --direction reverse --init 3:4294967295",
        "--type f32 --mode select --direction reverse",
        "--type bool --out-type i64 --shape 3x50x7 --axis 1",
        "--type i8 --op max --mode reduce --segments offsets:3",
    ],
)
def test_the_header_describes_every_kind_of_scan(case):
    size = [] if "--shape" in case else ["--n", 1003]
    outcome = verify("--kernel", Path(__file__).with_name("any-kind"), *size, *case.split())
    assert outcome.row("any-kind")["scratch_bytes"] in (77, 154)


@pytest.mark.parametrize(
    ("mistake", "status", "words"),
    [
        ("drops the tail", "wrong", ""),
        ("forgets older blocks", "wrong", ""),
        ("narrow carry", "wrong", ""),
        ("uncleared scratch", "wrong", ""),
        ("remembers its answer", "wrong", ""),
        ("changes its input", "wrong", "input"),
        ("writes past the end", "wrong", "past the end of the output"),
        ("short scratch", "wrong", "past the end of its scratch buffer 1"),
        ("throws", "crashed", "scan() threw an exception: vector"),
        ("crashes", "crashed", "signal 11"),
        ("exits", "crashed", "exited with code 0"),
        ("hangs", "timeout", "--timeout"),
    ],
)
def test_a_mistake_is_caught(mistake, status, words):
    found = failure_of(measure("--kernel", MISTAKES, "--n", 1000, "--timeout", 1, env={"MISTAKE": mistake}, code=1))
    assert found[0] == status
    assert words in found[1]


def test_a_function_may_print_and_may_decline():
    assert measure("--kernel", MISTAKES, "--n", 1000, env={"MISTAKE": "prints"}).row("mistakes")["real_time"] > 0
    declined = verify("--kernel", MISTAKES, "--n", 5, env={"MISTAKE": "declines"}, code=1)
    assert failure_of(declined) == ("unsupported", 'only "even" sizes')


def test_what_stops_a_compilation_is_named():
    Path("scan.cpp").write_text(SUM)
    Path("step.h").write_text("#define STEP(x) x\nint broken = nonsense;\n")
    status, reason = failure_of(measure("--kernel", "scan.cpp", "--n", 5, code=1))
    assert status == "compile_error"
    assert "step.h:2:" in reason
    assert "nonsense" in reason
    Path("step.h").write_text("#define STEP(x) x\n")
    assert "--type" in failure_of(measure("--kernel", "scan.cpp", "--type", "f32", "--n", 5, code=1))[1]
    for variable, kernel in [("CXX", "scan.cpp"), ("CUDACXX", "cub")]:
        status, reason = failure_of(measure("--kernel", kernel, "--n", 5, env={variable: "absent"}, code=3))
        assert status == "unsupported"
        assert f"there is no absent; name one in {variable}" in reason


def test_a_file_is_compiled_once_for_what_it_reads():
    """Its folder has an awkward name, and it is saved as PowerShell would."""
    folder = Path("my $cans é #1")
    Path(folder, "headers").mkdir(parents=True)
    Path(folder, "scan.CPP").write_text(SUM, encoding="utf-16", newline="\r\n")
    Path(folder, "headers/step.h").write_text("#define STEP(x) (x + T)\n")
    Path("logging").write_text('#!/bin/sh\necho "$*" >>calls\nexec c++ "$@"\n')
    Path("logging").chmod(0o755)
    env = {"CXX": "./logging", "XDG_CACHE_HOME": str(Path("cache").resolve())}
    case = ["--kernel", folder / "scan.CPP", "--include", folder / "headers", "--n", 5]

    words = command("verify", "--device", "cpu", "--effort", 0, *case, "--define", "T=0")
    side_by_side = [subprocess.Popen(words, env=os.environ | env) for _ in range(3)]
    assert [process.wait() for process in side_by_side] == [0, 0, 0]
    assert Path("calls").read_text().count("-O3") == 1
    saved = ["verify", "--device", "cpu", "--effort", 0, *case, "--define", "T=1", "--out", "r.json"]
    scanbench(*saved, env=env, code=1)
    edit(folder / "headers/step.h", "x + T", "x * 2")
    assert "another version of a kernel" in scanbench(*saved, "--resume", env=env, code=2).stderr
    verify(*case, "--define", "T=0", env=env, code=1)
    Path(folder, "step.h").write_text("#define STEP(x) x\n")  # It hides the other.
    verify(*case, "--define", "T=0", env=env)


def test_an_edit_is_seen_when_the_flags_name_a_second_source():
    Path("mine").mkdir()
    Path("mine/scan.cpp").write_text(SUM)
    Path("mine/step.h").write_text("unsigned same(unsigned);\n#define STEP(x) same(x)\n")
    Path("same.cpp").write_text("unsigned same(unsigned x) { return x; }\n")
    Path("mine/kernel.json").write_text('{"contract": 3, "source": "scan.cpp", "compiler_flags": ["same.cpp"]}')
    verify("--kernel", "./mine", "--n", 5)
    edit("mine/step.h", "same(x)", "same(x + 1)")
    verify("--kernel", "./mine", "--n", 5, code=1)


def test_a_cuda_file_is_known_in_any_letter_case():
    Path("SCAN.CU").touch()
    assert "nvcc" in scanbench("kernels", "./SCAN.CU", "--json").json[0]["needs"]
    assert "CUDACXX" in failure_of(verify("--kernel", "./SCAN.CU", "--n", 5, env={"CUDACXX": "absent"}, code=1))[1]


def test_a_package_runs_its_prebuilt_cub_with_no_compiler():
    """A C++ sum stands in for it, under the name that the cache would give it."""
    Path("stand-in.cpp").write_text(SUM)
    Path("step.h").write_text("#define STEP(x) x\n")
    verify("--kernel", "stand-in.cpp", "--n", 5)
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "scanbench/runners")
    runner = max(cache.glob("stand-in-u32-u32-add-inclusive-none.*.run"), key=lambda path: path.stat().st_mtime)
    shutil.copy(BINARY, "scanbench")
    shutil.copytree(BUILD / "share", "share", symlinks=True)
    Path("share/scanbench/prebuilt").mkdir(exist_ok=True)
    shutil.copy(runner, "share/scanbench/prebuilt/cub-u32-u32-add-inclusive-none")
    words = [
        "./scanbench",
        "verify",
        "--device",
        "cpu",
        "--kernel",
        "cub",
        "--type",
        "u32,f32",
        "--n",
        "5",
        "--out",
        "-",
    ]
    result = json.loads(subprocess.check_output(words, env=os.environ | {"CUDACXX": "absent"}))
    assert [(row["type"], row["compiler"]) for row in result["verified"]] == [("u32", "nvcc, prebuilt")]
    assert [(row["type"], row["status"]) for row in result["not_measured"]] == [("f32", "unsupported")]


@pytest.mark.skipif(not shutil.which("nvcc"), reason="CUDA's compiler is not installed")
@pytest.mark.parametrize(
    ("kernel", "case"),
    [
        (ROOT / "examples/brent-kung-cuda", "--type u32x16 --mode exclusive"),
        (ROOT / "resources/templates/cuda", "--type f32 --op logaddexp --mode inclusive"),
        ("cub", "--type f32x2 --op affine --segments rows:9 --direction reverse --init 0:1"),
        ("cub", "--type bf16 --op max --mode reduce --segments offsets:9"),
        ("cub", "--type u32x4 --mode select"),
    ],
)
def test_cuda_compiles_into_a_runner_that_answers(kernel, case):
    """Only the runner can say that lavapipe is no NVIDIA GPU. Its device code is checked, but not generated."""
    env = {"CUDAARCHS": "90", "NVCC_APPEND_FLAGS": "-fdevice-syntax-only"}
    status, reason = failure_of(measure("--kernel", kernel, "--n", 5, *case.split(), env=env, code=3))
    assert status == "unsupported"
    assert "an NVIDIA GPU with a driver for CUDA" in reason
