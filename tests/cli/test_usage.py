"""Flags and config files: what is accepted, and how the rest is refused."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tool import BINARY, ROOT, SCANS, scanbench


def cases(*args):
    return [line.split()[0] for line in scanbench(*args, "--dry-run").stdout.splitlines() if "/" in line]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--kernel blelock", 'did you mean "blelloch"'),
        ("--kernal blelloch", 'did you mean "--kernel"'),
        ("verfy", 'did you mean "verify"'),
        ("--type u23", '--type: unknown type "u23"; did you mean "u32"'),
        ("--op sum", 'unknown op "sum". Accepted: add'),
        ("--repeat 3", "another command"),
        ("run --n 5", "has no command"),
        ("report a.json", "scanbench-report"),
        ("--kernel ./absent", 'no file or folder "./absent"'),
        ("--kernel ./", "neither a folder with a kernel.json"),
        (f"--kernel {ROOT}/resources/templates/wgsl/scan.wgsl", "new my-scan --from-shaders"),
        ("--python venv/bin/python", "no program venv/bin/python"),
        ("--shape 8,4096", "like 8x8192x2048"),
        ("--shape 8*4096", "like 8x8192x2048"),
        ("--config quik", 'did you mean "quick"'),
        ("--profile h10", 'did you mean "h100"'),
        ("--type u32 f32", "a list takes commas"),
        ("--type f32 --op xor", "need integers"),
        ("--n -5", "negative"),
        ("--n 1GB", "elements, not bytes"),
        ("--n 16,777,216", "16_777_216"),
        ("--n 2^41", "2^40"),
        ("--n", "--n"),
        ("--n 1..20000:+1 --type all", "limit is 100000"),
        ("--param ROW=4", 'did you mean "ROWS"'),
        ("--param ROWS", "NAME=VALUE"),
        ("--param ROWS=4;oops", "whole number"),
        ("--kernel blelloch --param lookback:ROWS=4", "kernel in this sweep"),
        ("--limit int46=0", 'did you mean "int64"'),
        ("--shard 3/2", "--shard"),
        ("--timeout nan", "--timeout"),
        ("--resume", "--out"),
        ("--save-output out.bin", "exactly one case"),
        ("--input missing.bin", "missing.bin"),
        ("--profile missing.json", "missing.json"),
        ("--config missing.json", "missing.json"),
        ("--n 5 verify", "command first"),
        ("tune --kernel copy", "parameters to tune"),
        ("compare a.json b.json --threshold 3", "% sign"),
    ],
)
def test_bad_usage_exits_2_and_says_why(words, message):
    outcome = scanbench(*words.split(), code=2)
    assert message in outcome.stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize("words", [["--n", 5], ["devices"]])
def test_no_driver_exits_3_and_says_what_to_install(words):
    nowhere = {"VK_ICD_FILENAMES": "missing.json", "VK_DRIVER_FILES": "missing.json"}
    assert "mesa-vulkan-drivers" in scanbench(*words, code=3, env=nowhere).stderr


def test_no_such_device_exits_3_and_lists_the_devices():
    assert "llvmpipe" in scanbench("--device", "no such card", code=3).stderr


def test_lists():
    # lavapipe keeps 128 bytes that look lost once the loader has unloaded it.
    devices = scanbench("devices", "--json", env={"LSAN_OPTIONS": "detect_leaks=0"}).json
    assert any(device["type"] == "cpu" and device["limits"]["invocations"] >= 128 for device in devices)
    names = [kernel["name"] for kernel in scanbench("kernels", "--json").json]
    scans = sorted([*SCANS, "lookback-wgsl"])
    assert names[: len(scans)] == scans
    assert set(names[len(scans) :]) == {"copy", "cub", "cpu", "torch", "torch-compile", "jax", "cupy", "numpy"}
    assert "forward progress" in scanbench("kernels").stdout
    assert "Examples:" in scanbench("--help").stdout


def test_an_operator_that_goes_with_no_type_is_named():
    case = ["--device", "cpu", "--kernel", "cpu", "--n", 1, "--op", "add,affine"]
    assert "goes with it: affine" in scanbench("verify", *case).stdout
    assert "Left out" not in scanbench("verify", *case, "--type", "u32,u32x2").stdout


def test_axes_repeat_and_ignore_case_spaces_and_duplicates():
    loose = cases(
        "--kernel", " Blelloch ,BLELLOCH", "--type", "UVEC4", "--type", "f32", "--op", "Xor, add", "--n", "1k,1000"
    )
    assert loose == cases("--kernel", "blelloch", "--type", "u32x4,f32", "--op", "xor,add", "--n", 1000)
    assert len(loose) == 6  # f32 has no xor.


@settings(derandomize=True, max_examples=20, deadline=None, database=None)
@given(st.sets(st.integers(1, 2**40), min_size=1, max_size=6), st.integers(1, 4))
def test_shards_hold_each_case_once(sizes, count):
    sweep = ["--kernel", "harada", *(word for size in sizes for word in ("--n", size))]
    shards = [name for k in range(count) for name in cases(*sweep, "--shard", f"{k + 1}/{count}")]
    assert sorted(shards) == sorted(cases(*sweep))


CONFIG = {
    "kernel": ["blelloch", "lookback"],
    "n": ["2^10..2^11", 1e8],
    "param": {"blelloch:WORKGROUP_SIZE": [256, 512]},
}


def test_a_config_says_what_flags_say_however_it_was_saved():
    expected = cases(
        "--kernel", "blelloch,lookback", "--n", "2^10..2^11,1e8", "--param", "blelloch:WORKGROUP_SIZE=256,512"
    )
    clean = json.dumps(CONFIG, indent=1)
    for text in (clean, "\ufeff" + clean, clean.replace("\n", "\r\n"), f"// a\n/* b */ {clean} // c", clean.swapcase()):
        Path("sweep.json").write_bytes(text.encode())
        assert cases("--config", "sweep.json") == expected


def test_flags_override_a_config():
    Path("sweep.json").write_text(json.dumps(CONFIG))
    assert cases("--config", "sweep.json", "--kernel", "harada", "--n", 7) == cases("--kernel", "harada", "--n", 7)
    assert "WORKGROUP_SIZE:64" in cases("--config", "sweep.json", "--param", "blelloch:WORKGROUP_SIZE=64")[0]


def test_paths_in_a_config_are_relative_to_it():
    scanbench("new", "suite/mine")
    np.zeros(9, np.uint32).tofile("suite/data.raw")
    Path("suite/sweep.json").write_text('{"kernel": "./mine", "input": "data.raw"}')
    assert cases("--config", "suite/sweep.json")[0] == "mine/u32/add/inclusive/cold/9/input:data.raw"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"kernal": "all"}', 'did you mean "kernel"'),
        ('{"n": 2.5}', "sweep.json: n"),
        ('{"n": []}', "empty"),
        ('{"n": 1, "N": 2}', "twice"),
        ('{"seed": [1, 2]}', "one value"),
        ('{"strict": "maybe"}', "strict"),
        ('{"n": 1', "line 1"),
        ("[]", "expected an object"),
        pytest.param("[" * 65 + "]" * 65, "limit of 64", id="deep"),
        pytest.param(" " * 2**20 + "{}", "limit of 1 MiB", id="large"),
    ],
)
def test_a_bad_config_is_refused_by_name(text, message):
    Path("sweep.json").write_text(text)
    error = scanbench("--config", "sweep.json", code=2).stderr
    assert "sweep.json" in error
    assert message in error


def test_shipped_configs():
    assert len(cases("--config", "standard")) == 10 * 3 * 19
    assert len(cases("--config", ROOT / "configs/peak.json")) == 3 * 4 * 2 * 11
    assert cases("--config", "quick") and cases("--config", "ci")


def test_bad_input_files_are_refused():
    np.array([1, 2, np.nan], np.float32).tofile("nan.bin")
    assert "12 bytes" in scanbench("--input", "nan.bin", "--type", "u64", code=2).stderr
    assert "leave --n out" in scanbench("--input", "nan.bin", "--n", 3, code=2).stderr
    assert (
        "replace the --input"
        in scanbench("--kernel", "copy", "--input", "nan.bin", "--save-output", "nan.bin", code=2).stderr
    )
    with Path("saved.bin").open("wb") as file:
        np.save(file, np.zeros(4))
    assert "tofile" in scanbench("--input", "saved.bin", code=2).stderr


@pytest.mark.parametrize(
    ("words", "completions"),
    [
        (["ve"], ["verify"]),
        (["verify", "--rep"], ["--repeat"]),
        (["--kernel", "copy,look"], ["copy,lookback", "copy,lookback-wgsl"]),
        (["compare", "--format", "j"], ["junit", "json"]),
    ],
)
def test_completion(words, completions):
    script = """
        source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _scanbench "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"
    """
    output = subprocess.check_output(
        ["bash", "-c", script, ROOT / "scripts/completion.bash", BINARY, *words], text=True
    )
    assert output.split() == completions


@pytest.mark.parametrize(
    ("kernels", "memory"), [("lookback", "8.25"), ("arm-uvec4", "12.25"), ("lookback,cub", "16.5")]
)
def test_a_dry_run_counts_all_that_is_held_at_once(kernels, memory):
    assert f"about {memory} GiB" in scanbench("--kernel", kernels, "--n", "2^30", "--dry-run").stdout
