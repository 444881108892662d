"""Every script takes BUILD_DIR from the caller's folder. Here the build is a stand-in that says where it would be."""

import os
import shutil
import subprocess

import pytest

from script_runner import ROOT

STAND_INS = {
    "tree/scripts/build": 'echo "built $(realpath "$BUILD_DIR")" >>"$LOG"',
    "tree/scripts/install-packages": "",
    "tree/scripts/python-env": "exit 9",
    "home/out/scanbench": 'echo "ran $(realpath "$0")" >>"$LOG"; exit 9',
    "bin/cpack": 'echo "ran $PWD/scanbench" >>"$LOG"; exit 9',
}


@pytest.mark.parametrize(
    ("script", "uses_the_tool"),
    [
        ("scripts/run", True),
        ("scripts/package", True),
        ("scripts/gpu-check", True),
        ("scripts/test", False),
        ("scripts/lint", False),
        (".ci/run", False),
    ],
)
def test_a_relative_build_folder_is_the_callers(tmp_path, script, uses_the_tool):
    for folder in ("scripts", ".ci"):
        shutil.copytree(ROOT / folder, tmp_path / "tree" / folder)
    for name, body in STAND_INS.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)

    settings = {"BUILD_DIR": "out", "LOG": str(tmp_path / "log"), "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    subprocess.run([f"../tree/{script}"], cwd=tmp_path / "home", env=os.environ | settings, check=False)
    build = tmp_path / "home/out"
    expected = {f"built {build}", f"ran {build}/scanbench"} if uses_the_tool else {f"built {build}"}
    assert set((tmp_path / "log").read_text().splitlines()) == expected
