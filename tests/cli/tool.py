"""Drives the real binary, on lavapipe."""

import functools
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD_DIR", ROOT / "build")).resolve()
BINARY = BUILD / "scanbench"
FIXTURES = ROOT / "tests" / "fixtures"
SCANS = ["arm-uvec4", "blelloch", "brent-kung", "harada", "lookback", "reduce-then-scan", "subgroup"]

# Three samples and no eviction: for tests about anything but the times.
QUICK = ["--cache", "warm", "--sample-time", "0"]
SMALL_TILE = ["--param", "ROWS=1", "--param", "WORKGROUP_SIZE=32"]  # For lookback: 128 words.


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout, parse_constant=refuse)

    @property
    def rows(self):
        return {
            row["name"]: row for key in ("benchmarks", "verified", "not_measured") for row in self.json.get(key, [])
        }

    def row(self, kernel):
        (row,) = [row for row in self.rows.values() if row["kernel"] == kernel]
        return row


def refuse(constant):
    raise ValueError(f"{constant} is not strict JSON")


def params(text):
    return [word for each in text.split() for word in ("--param", each)]


def command(*args):
    return [str(BINARY), *map(str, args)]


def scanbench(*args, code=0, env=None, **options):
    """Runs the tool and checks its exit code."""
    done = subprocess.run(
        command(*args), capture_output=True, text=True, env=os.environ | (env or {}), timeout=900, **options
    )
    assert done.returncode == code, f"{args}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return Outcome(done.returncode, done.stdout, done.stderr)


def search(*args, **options):
    return scanbench("verify", "--device", "cpu", "--strict", "--out", "-", *args, **options)


def verify(*args, **options):
    """With the least effort, for tests about anything but the search itself."""
    return search("--effort", 0, *args, **options)


def measure(*args, **options):
    return scanbench("--device", "cpu", *QUICK, "--out", "-", *args, **options)


def output_of(values, *args, kernel="lookback", env=None):
    np.save("in.npy", values)
    small = SMALL_TILE if kernel == "lookback" else []
    verify("--kernel", kernel, "--input", "in.npy", "--save-output", "out.npy", *small, *args, env=env)
    result = np.load("out.npy")
    return result.view(ml_dtypes.bfloat16) if values.dtype == ml_dtypes.bfloat16 else result


@functools.cache
def crashes_in_subgroups_of_16():
    """Whether one harmless line crashes the driver: lavapipe 26.2 overruns its stack while compiling it."""
    if "Mesa 26." not in scanbench("devices").stdout:
        return False  # On any other driver, a crash is the tool's, and must fail the test.
    kernel = with_first_statement("packing", "Words(advance(pass.target, 4 * gl_LocalInvocationIndex)).at[0] = 0;")
    case = ["--device", "cpu", "--kernel", kernel, "--n", 512, "--out", "-"]
    env = os.environ | {"LP_NATIVE_VECTOR_WIDTH": "512"}
    done = subprocess.run(command("verify", *case), capture_output=True, env=env, timeout=900)
    return any(row["status"] == "crashed" for row in json.loads(done.stdout)["not_measured"])


@functools.cache
def lavapipe_version():
    """Mesa's major version."""
    (device,) = [each for each in scanbench("devices", "--json").json if each["name"].startswith("llvmpipe")]
    return int(device["driver_version"].split()[1].split(".")[0])


def subgroups_of(lanes):
    if int(lanes) == 16 and crashes_in_subgroups_of_16():
        pytest.skip("in subgroups of 16, this lavapipe crashes on any shader that packs two words into 64 bits")
    # scanbench gives each width a shader cache of its own. This one serves an export's host program.
    cache = Path(f"mesa-cache-{lanes}").resolve()
    return {"LP_NATIVE_VECTOR_WIDTH": str(32 * int(lanes)), "MESA_SHADER_CACHE_DIR": str(cache)}


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text, f"{path} no longer has: {old}"
    Path(path).write_text(text.replace(old, new))


def altered_kernel(name, old="", new="", file="scan.comp", source=None):
    """A copy of a kernel, the starter by default, with one piece of text replaced."""
    scanbench("new", name, *(["--from", source] if source else []))
    if old:
        edit(Path(name) / file, old, new)
    return f"./{name}"


def with_first_statement(name, statement):
    """The starter, doing something else first."""
    return altered_kernel(name, "void main() {", "void main() {\n" + statement)


def table_in(path):
    return [line.split() for line in path.read_text().splitlines() if line[0] != "#"]


def read_json(path):
    return json.loads(Path(path).read_text(), parse_constant=refuse)
