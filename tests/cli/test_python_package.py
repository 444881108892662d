"""The wheel's commands and API, away from the checkout. The program in it is this build's, so nothing is compiled."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tool import BUILD, QUICK, ROOT


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("mes paquets é")
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile", "--config-settings=wheel.cmake=false"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", site, ROOT], check=True)
    subprocess.run(["cmake", "--install", BUILD, "--prefix", site / "scanbench/_tool"], check=True)
    return site


def run(site, *words, code=0):
    done = subprocess.run(words, env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_commands_work(site):
    sweep = ["--device", "cpu", "--kernel", "blelloch,numpy", "--python", sys.executable, "--n", "5000", *QUICK]
    run(site, site / "bin/scanbench", *sweep, "--out", "r.json")
    run(site, site / "bin/scanbench-report", "r.json", "--out", "report.md")
    assert "numpy" in Path("report.md").read_text()
    assert "did you mean" in run(site, site / "bin/scanbench", "--kernel", "belloch", code=2)


def test_the_manuals_examples_work_as_written(site):
    blocks = re.findall(r"`(\S+\.py)`:\n\n```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    for file, text in blocks:
        Path(file).write_text(text)
    assert "1 passed" in run(site, sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "test_cumsum.py")


USERS_TESTS = """
import functools, threading
import numpy as np, pytest, scanbench

arrays = "numpy"
SMALL = dict(device="cpu", n=300, effort=0, pattern="small:0")


class Compiled:
    "Like a Triton kernel, it cannot be pickled."

    def __init__(self):
        self.lock = threading.Lock()

    def __call__(self, x, ufunc):
        return ufunc.accumulate(x, dtype=x.dtype)


compiled = Compiled()
tuned = {"best": compiled, "lock": threading.Lock()}


def raises(x):
    return x[len(x)]


def test_closures_and_partials():
    ufunc = np.maximum
    (row,) = scanbench.verify(lambda x: tuned["best"](x, ufunc), op="max", type="i32", **SMALL)
    assert (row["kernel"], row["status"], row["op"], row["median_ns"]) == ("lambda", "verified", "max", None)
    with pytest.raises(scanbench.VerificationError, match="elements are wrong") as caught:
        scanbench.verify(functools.partial(compiled, ufunc=ufunc), **SMALL)
    assert [row["status"] for row in caught.value.rows] == ["wrong"]


def test_failures_raise():
    with pytest.raises(AssertionError, match=r"test_mine.py:\\d+: IndexError"):
        scanbench.verify(raises, **SMALL)
    with pytest.raises(AssertionError, match="unsupported"):
        scanbench.verify(raises, manifest={"assumes": {"n_at_most": 9}}, **SMALL)
    with pytest.raises(scanbench.ScanbenchError, match="f23"):
        scanbench.verify(raises, type="f23")
    with pytest.raises(ValueError, match="test_mine.py"):
        scanbench.load(__file__)


def test_a_sweep(tmp_path):
    flags = dict(device="cpu", cache="warm", sample_time=0, param={"WIDEN": [0]}, out=tmp_path / "r.json")
    rows = scanbench.run(raises, "numpy", shape=(4, 50), direction=["forward", "reverse"], **flags)
    assert rows == scanbench.load(tmp_path)
    assert {tuple(row) for row in rows} == {tuple(scanbench.Row.__annotations__)}
    timed = [row for row in rows if row["kernel"] == "numpy"]
    assert [(row["segments"], row["direction"]) for row in timed] == [("rows:50", None), ("rows:50", "reverse")]
    assert all(row["median_ns"] > 0 and row["params"] == {"WIDEN": 0} for row in timed)
    assert {row["status"] for row in rows if row["kernel"] == "raises"} == {"crashed"}
    with pytest.raises(scanbench.ScanbenchError):  # Nothing runs, so the file still has the rows above.
        scanbench.run("numpy", n=9, segments="flags:3", strict=True, **flags)
"""


def test_the_api_takes_the_functions_of_a_test_module(site):
    Path("tests").mkdir()
    Path("tests/test_mine.py").write_text(USERS_TESTS)
    pytest_there = [sys.executable, "-P", "-m", "pytest", "-p", "no:cacheprovider", "--import-mode=importlib"]
    assert "3 passed" in run(site, *pytest_there, "tests")


def test_the_api_takes_the_functions_of_a_script(site):
    head = USERS_TESTS.partition("def raises")[0]
    Path("plain.py").write_text(f"{head}scanbench.verify(lambda x: np.cumsum(x, dtype=x.dtype), **SMALL)")
    run(site, sys.executable, "plain.py")
    call = "scanbench.verify(lambda x: compiled(x, np.add), **SMALL)"
    Path("guarded.py").write_text(f"{head}if __name__ == '__main__':\n    {call}")
    run(site, sys.executable, "guarded.py")
    Path("unguarded.py").write_text(head + call)
    assert "put this under if __name__" in run(site, sys.executable, "unguarded.py", code=1)
