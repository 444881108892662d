"""Whatever is wrong with CUDA costs the cub baseline alone. These configure cmake/cub.cmake against mocks."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tool import ROOT

TURING_ON = "compute_75 compute_80 compute_86 compute_90 compute_100 compute_120"
MISMATCH = "Failed to initialize NVML: Driver/library version mismatch\nNVML library version: 580.65"
REFUSED_HOST = "host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 12"


def mock(name, script):
    path = Path("bin", name).resolve()
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def nvcc(release="13.0", architectures=TURING_ON):
    """Answers questions, and compiles nothing."""
    return mock(
        "nvcc",
        f"""case "$1" in
  --version) echo "Cuda compilation tools, release {release}, V{release}.88" ;;
  --list-gpu-arch) printf '%s\\n' {architectures} ;;
  *) echo "{REFUSED_HOST}" >&2; exit 1 ;;
esac""",
    )


def nvidia_smi(output, code=0):
    mock("nvidia-smi", f"echo '{output}'; exit {code}")


def cmake(*args):
    env = {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}
    done = subprocess.run([shutil.which("cmake"), *args], capture_output=True, text=True, env=env, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def last_line_of_build(*flags):
    Path("CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.22)
project(host NONE)
option(SCANBENCH_CUB "" ON)
include("{ROOT}/cmake/cub.cmake")
add_custom_target(scanbench ALL)""")
    cmake("-S", ".", "-B", "build", "-G", "Ninja", *flags)
    return cmake("--build", "build").splitlines()[-1]


def choice():
    Path("choose.cmake").write_text(f"""cmake_minimum_required(VERSION 3.22)
include("{ROOT}/cmake/cub-choice.cmake")
choose_architectures(nvcc 13.0)
message(STATUS "${{cub_architectures}}|${{cub_remark}}")""")
    return cmake("-P", "choose.cmake").removeprefix("-- ").strip().split("|")


@pytest.mark.parametrize(
    ("output", "code", "architectures", "remark"),
    [
        ("9.0", 0, "90", ""),
        ("8.0\n12.0\n8.0", 0, "80;120", ""),
        ("6.1\n8.6", 0, "86", "sm_61"),
        ("12.1", 0, "120", "sm_121"),
        (MISMATCH, 18, "90", "version mismatch"),
        (MISMATCH, 0, "90", "version mismatch"),
        ('Field "compute_cap" is not a valid field to query.', 2, "90", "not a valid field"),
        ("[N/A]", 0, "90", "N/A"),
        ("", 0, "90", "no output"),
    ],
)
def test_the_architecture_is_one_that_nvcc_knows(output, code, architectures, remark):
    nvcc()
    nvidia_smi(output, code)
    chosen, said = choice()
    assert chosen == architectures
    assert remark in said
    assert bool(said) == bool(remark)


@pytest.mark.parametrize(
    ("set_up", "cause"),
    [
        (lambda: nvcc("11.8"), "needs CUDA 12 or 13, and nvcc is from CUDA 11.8"),
        (lambda: mock("nvcc", "echo 'error while loading shared libraries' >&2; exit 127"), "shared libraries"),
        (lambda: (nvcc(), nvidia_smi("6.1")), "CUDA 13.0 cannot compile for this machine's sm_61 card"),
        (lambda: (nvcc("12.0"), nvidia_smi("9.0")), "(unsupported GNU version! gcc versions later than 12)"),
    ],
)
def test_the_build_goes_on_and_ends_by_saying_why(set_up, cause):
    set_up()
    line = last_line_of_build()
    assert line.startswith("The cub baseline is left out: ")
    assert cause in line
    assert "CMAKE_CUDA_ARCHITECTURES" not in Path("build/CMakeCache.txt").read_text()


def test_a_missing_compiler_is_looked_for_again():
    only_mocks = [
        f"-DCMAKE_MAKE_PROGRAM={shutil.which('ninja')}",
        f"-DCMAKE_PROGRAM_PATH={Path('bin').resolve()}",
        "-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF",
        "-DCMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH=OFF",
    ]
    assert "no CUDA compiler" in last_line_of_build("-DCMAKE_CUDA_COMPILER=NOTFOUND", *only_mocks)
    nvcc("11.8")
    assert "CUDA 11.8" in last_line_of_build()


def test_the_user_s_choice_of_architecture_is_kept():
    nvcc("11.8")
    last_line_of_build("-DCMAKE_CUDA_ARCHITECTURES=86")
    last_line_of_build()
    assert "CMAKE_CUDA_ARCHITECTURES:UNINITIALIZED=86" in Path("build/CMakeCache.txt").read_text()
