"""The packages work away from the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tool import BUILD, QUICK, ROOT, scanbench


@pytest.mark.parametrize("generator", ["TGZ", "DEB"])
def test_a_package_works_from_any_folder(generator, tmp_path):
    subprocess.run(["cpack", "-G", generator, "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path], check=True)
    place = tmp_path / "mes outils é"
    place.mkdir()
    if generator == "TGZ":
        subprocess.run(["tar", "-xf", *tmp_path.glob("scanbench-*-linux-*.tar.gz"), "-C", place], check=True)
    else:
        subprocess.run(["dpkg", "-x", *tmp_path.glob("*.deb"), place], check=True)
    (tool,) = place.glob("*/bin/scanbench")

    def run(*words):
        return subprocess.check_output(words, cwd=place, text=True)

    assert str(place) in run("ldd", tool)
    run(tool, "new", "mine")
    run(tool, "verify", "--device", "cpu", "--kernel", "./mine", "--n", "5000")
    sweep = ["--config", "quick", "--kernel", "blelloch,./mine", "--n", "5000"]
    run(tool, "--device", "cpu", *sweep, *QUICK, "--out", "r.json")
    run(tool.with_name("scanbench-report"), "r.json", "--out", "report.md")
    run(tool, "compare", "r.json", "r.json", "--threshold", "1000%")
    assert "mine" in Path(place / "report.md").read_text()
    manual = tool.parents[1] / "share/scanbench"
    for page in [manual / "README.md", *manual.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
    assert not any(path.resolve().is_relative_to(ROOT) for path in place.rglob("*"))


def test_the_reports_install_with_pip(tmp_path):
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", "site", ROOT / "scripts"], check=True)
    report = ["site/bin/scanbench-report", *ROOT.glob("results/reference/h100-*.json"), "--out", "report.html"]
    subprocess.run(report, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}, check=True)
    assert "H100" in Path("report.html").read_text()
    version = scanbench("--version").stdout.split()[1]
    assert Path(f"site/scanbench_reports-{version}.dist-info").is_dir()
    assert f"\n## {version}" in (ROOT / "CHANGELOG.md").read_text()
