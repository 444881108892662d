"""The scripts on a full disk, with closed or full streams, on a terminal, and under a memory limit."""

import os
import resource
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from result_builder import measured, result, save
from script_runner import ROOT, run

ESCAPE = "\x1b]0;title\x07\x9b2J"


@pytest.fixture(autouse=True)
def one_result(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path, r=result([measured("mine", 1 << 24, 9e6, fraction_of_copy=None)], device_type="cpu"))


def limited(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


def in_shell(line):
    return subprocess.run(["bash", "-c", f"$0/{line}", ROOT / "scripts"], capture_output=True, text=True, timeout=600)


@pytest.mark.parametrize(
    ("script", "out", "file"),
    [("report", "out/a.md", "out/a.md"), ("plot", "out", "out/test-gpu-throughput-u32-add-inclusive-cold.svg")],
)
def test_a_full_disk_leaves_the_old_file_whole(script, out, file):
    Path("out").mkdir()
    Path(file).write_text("the old one")
    done = run(script, "r.json", "--out", out, status=2, preexec_fn=limited(resource.RLIMIT_FSIZE, 200))
    assert f"{file}: cannot be written: File too large" in done.stderr
    assert [(path, path.read_text()) for path in Path("out").iterdir()] == [(Path(file), "the old one")]


def test_outputs_are_written_all_or_none_and_a_retry_works():
    Path("a.csv").write_text("the old one")
    outputs = ["--out", "a.csv", "--out", "new/deep/a.html"]
    run("report", "r.json", *outputs, status=2, preexec_fn=limited(resource.RLIMIT_FSIZE, 100_000))
    assert sorted(map(str, Path().iterdir())) == ["a.csv", "r.json"]
    assert Path("a.csv").read_text() == "the old one"
    assert run("report", "r.json", *outputs).stdout.split() == ["a.csv", "new/deep/a.html"]


def test_plots_are_written_all_or_none():
    Path("plots/test-gpu-throughput-u32-add-inclusive-cold.png").mkdir(parents=True)
    assert "cold.png: cannot be written" in run("plot", "r.json", status=2).stderr
    assert len(list(Path("plots").iterdir())) == 1


def test_the_default_output_replaces_only_an_earlier_report():
    Path("report.html").write_text("another program's")
    assert "is no report of scanbench" in run("report", "r.json", status=2).stderr
    assert Path("report.html").read_text() == "another program's"
    run("report", "r.json", "--out", "report.html")
    run("report", "r.json", "--title", "The second")
    assert "The second" in Path("report.html").read_text(encoding="utf-8")


def test_a_replaced_file_keeps_its_link_and_its_mode():
    Path("real.md").touch(0o600)
    Path("link.md").symlink_to("real.md")
    run("report", "r.json", "--out", "link.md")
    assert Path("real.md").read_text().startswith("# Prefix scan")
    assert Path("real.md").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("streams", "status"), [("<&- >&- 2>&-", 0), (">/dev/full", 2)])
def test_the_report_is_written_whatever_became_of_its_streams(streams, status):
    done = in_shell(f"report r.json --out a.md --out a.csv {streams}")
    assert done.returncode == status
    assert ("list on stdout was lost: No space left" in done.stderr) == (status == 2)
    assert Path("a.md").read_text().startswith("# Prefix scan")
    assert len(Path("a.csv").read_text().splitlines()) == 2


@pytest.mark.parametrize("streams", ["2>&-", "2>/dev/full"])
def test_cautions_that_cannot_be_told_stop_no_plot(streams):
    done = in_shell(f"plot r.json {streams}")
    assert done.returncode == 0
    assert sorted(done.stdout.split()) == sorted(map(str, Path("plots").iterdir())) != []


def test_text_from_files_and_file_names_drives_no_terminal_and_breaks_no_svg(tmp_path):
    document = result([measured("mine", 1 << 24, 9e6)], device=f"GPU{ESCAPE}\ufffe", complete=False)
    names = [f"a{ESCAPE}\ufffe", os.fsdecode(b"b\xff")]
    done = run("plot", *save(tmp_path, **dict.fromkeys(names, document)))
    assert "is incomplete" in done.stderr
    assert all(line.isprintable() for line in (done.stdout + done.stderr).split("\n"))
    texts = [text for path in Path("plots").glob("*.svg") for text in ElementTree.parse(path).getroot().itertext()]
    assert any(text.startswith("GPU ]0;title") for text in texts)


@pytest.mark.parametrize("arguments", [[f"{ESCAPE}.json"], ["r.json", "--out", ESCAPE]])
def test_an_error_drives_no_terminal(arguments):
    assert run("report", *arguments, status=2).stderr.replace("\n", "").isprintable()


def test_under_an_address_limit_plots_are_drawn_or_the_limit_is_named():
    done = run("plot", "r.json", status=2, preexec_fn=limited(resource.RLIMIT_AS, 6_000_000 * 1024))
    assert done.stderr.splitlines()[-1].startswith("scanbench-plot: cannot draw under `ulimit -v 6000000`")
    assert "stack trace" not in done.stderr
    assert run("plot", "r.json", preexec_fn=limited(resource.RLIMIT_AS, 1 << 40)).stdout.count("\n") == 2
