"""The Windows zip, as a user meets it: unpacked into a folder with a space and accents. rigs/windows.sh runs this."""

import json
import os
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import pytest

QUICK = ["--cache", "warm", "--sample-time", "0"]
SLOW = "for (uint i = 0; i < 60000; ++i) { stall_reported(); stall_reported(); }"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip") / "Mes outils à moi"
    (archive,) = Path(os.environ["BUILD_DIR"]).glob("scanbench-*-windows-*.zip")
    zipfile.ZipFile(archive).extractall(folder)
    subprocess.run(["wineboot", "--init"], check=True)
    return next(folder.glob("*/scanbench.exe"))


@pytest.fixture
def scanbench(program, tmp_path, monkeypatch):
    (tmp_path / "résultats 数据 🚀").mkdir()
    monkeypatch.chdir(tmp_path / "résultats 数据 🚀")

    def run(*args, code=0):
        done = subprocess.run(["wine", program, *args], capture_output=True, encoding="utf-8", timeout=600)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    yield run
    wait_until(lambda: subprocess.run(["pgrep", "-f", "scanbench.exe"], capture_output=True).returncode == 1)


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def read(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def slow_kernel(scanbench, name, condition):
    scanbench("new", name)
    shader = Path(name) / "scan.comp"
    shader.write_text(shader.read_text().replace("void main() {", f"void main() {{ if ({condition}) {SLOW}"))


def test_a_timing_run_is_saved_and_compared(scanbench):
    assert " ms " in scanbench("--kernel", "blelloch", "--n", "1e7", "--label", "Zoë", "--out", "été.json")
    setup = read("été.json")["context"]["scanbench"]
    assert (setup["label"], setup["os"][:7]) == ("Zoë", "Windows")
    assert scanbench("compare", "été.json", ".\\été.json").count(" +0.0% ") == 2


def test_a_new_kernel_and_doubles_verify(scanbench):
    scanbench("new", "mon noyau é")
    assert "2 verified" in scanbench("verify", "--kernel", ".\\mon noyau é,lookback")
    assert "3 verified" in scanbench(
        *["verify", "--kernel", "blelloch", "--type", "f64", "--op", "add,mul,logaddexp", "--n", "5000"]
    )


def test_no_thread_frees_what_is_not_its_own(program):
    """Wine's checked heap spoils each freed block, and reports a free through a stale pointer."""
    case = ["verify", "--kernel", "blelloch", "--n", "1e6", "--vary-n"]
    env = os.environ | {"WINEDEBUG": "-all,warn+heap,err+heap"}
    done = subprocess.run(["wine", program, *case], capture_output=True, env=env, timeout=600, check=True)
    assert b":heap:" not in done.stderr


def test_an_export_is_written_and_runs(scanbench):
    scanbench("export", "--kernel", "blelloch", "--out", "moteur\\balayé")
    subprocess.run(["cc", "moteur/balayé/example.c", "-lvulkan"], check=True)
    assert "1000 frames, 0 wrong" in subprocess.check_output(["./a.out"], text=True)


def test_a_hung_kernel_costs_one_case(scanbench):
    slow_kernel(scanbench, "slow", "true")
    scanbench("--kernel", "blelloch,./slow,harada", "--n", "1e5", "--timeout", "2", *QUICK, "--out", "r.json", code=1)
    assert [row["kernel"] for row in read("r.json")["benchmarks"]] == ["blelloch", "harada", "copy"]
    assert [row["status"] for row in read("r.json")["not_measured"]] == ["timeout"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_sweep_resumes(scanbench, program, stop):
    slow_kernel(scanbench, "sticky", "pass.count == 100000")
    sweep = ["--kernel", "./sticky", "--n", "1,2,1e5,4", *QUICK, "--out", "r.json"]
    with subprocess.Popen(["wine", program, *sweep], stdout=subprocess.DEVNULL) as process:
        wait_until(lambda: Path("r.json").exists() and len(read("r.json")["benchmarks"]) == 4)
        process.send_signal(stop)
    assert process.returncode == (130 if stop == signal.SIGINT else -9)
    before = read("r.json")["benchmarks"]
    scanbench(*sweep, "--resume", "--timeout", "2", code=1)
    after = read("r.json")
    assert after["context"]["scanbench"]["complete"]
    assert after["benchmarks"][:4] == before
    assert len(after["benchmarks"]) == 7
