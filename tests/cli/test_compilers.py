"""What the compilers have to say reaches the user, and what is newer than they are is not called invalid."""

import re
import struct
import subprocess
from pathlib import Path

import pytest

from standalone_kernels import ARRAYS, NO_COMPILERS, PUSH, RUN, failure_of, kernel, serial
from tool import altered_kernel, measure, scanbench, verify

UNHEARD_OF = "#extension GL_EXT_unheard_of : enable\n"
RECONVERGES = "#extension GL_EXT_maximal_reconvergence : require\n"
WAVE_SIZE = """StructuredBuffer<uint> a; RWStructuredBuffer<uint> b; cbuffer C { uint n; };
[WaveSize(32)] [numthreads(1, 1, 1)] void main() { uint sum = 0; for (uint i = 0; i < n; ++i) b[i] = sum += a[i]; }"""


def warnings_of(row):
    return [each["message"] for each in row.get("notes", []) if each["code"] == "compiler_warning"]


def test_a_warning_about_a_pass_is_on_the_row():
    folder = altered_kernel("mine", "void main() {", UNHEARD_OF + "void main() {")
    (warning,) = warnings_of(measure("--kernel", folder, "--n", 9).row("mine"))
    assert warning.startswith("mine/scan.comp:")
    assert "GL_EXT_unheard_of" in warning


def test_warnings_about_standalone_shaders_are_shown_and_stored():
    small = 'if n < 100 then dispatch { "s.hlsl", groups = 1, bind = { input, output, { n } } } return end '
    folder = kernel(small + RUN, {**serial(UNHEARD_OF + ARRAYS + PUSH), "s.hlsl": WAVE_SIZE})
    row = verify("--kernel", folder, "--n", 9, env=NO_COMPILERS).row("mine")
    assert [each.split(": ")[0] for each in warnings_of(row)] == ["mine/s.comp:2", "mine/s.hlsl:2"]
    assert row["compiler"].startswith("glslang")
    assert (
        "wavesize"
        in scanbench("verify", "--device", "cpu", "--kernel", folder, "--n", 9, env=NO_COMPILERS).stdout.lower()
    )


def test_the_kernels_that_come_with_the_tool_get_no_warning():
    for row in verify("--kernel", "all", "--n", 1).rows.values():
        assert warnings_of(row) == []


def words_of(text):
    return struct.unpack(f"<{len(text) // 4 + 1}I", text.encode().ljust(len(text) // 4 * 4 + 4, b"\0"))


def newer_spirv(extension=None, mode=None, capability=None):
    """A kernel whose SPIR-V also has these."""
    folder = kernel(RUN.replace("s.comp", "s.spv"), serial(ARRAYS + PUSH))
    code = subprocess.check_output(["glslc", "mine/s.comp", "-o", "-"])
    words = list(struct.unpack(f"<{len(code) // 4}I", code))

    def insert_after(opcode, new_opcode, operands_from):
        at = 5
        while words[at] & 0xFFFF != opcode:
            at += words[at] >> 16
        end, operands = at + (words[at] >> 16), operands_from(words[at:])
        words[end:end] = [(len(operands) + 1) << 16 | new_opcode, *operands]

    op_extension, op_entry_point, op_execution_mode, op_capability = 10, 15, 16, 17
    if extension:
        insert_after(op_capability, op_extension, lambda _: words_of(extension))
    if capability:
        insert_after(op_capability, op_capability, lambda _: [capability])
    if mode:
        insert_after(op_entry_point, op_execution_mode, lambda entry: [entry[2], mode])
    Path("mine/s.spv").write_bytes(struct.pack(f"<{len(words)}I", *words))
    return folder


def reconverging_glsl(attribute):
    shader = serial(RECONVERGES + ARRAYS + PUSH)["s.comp"].replace("main()", f"main() [[{attribute}]]")
    return kernel(RUN, {"s.comp": shader})


@pytest.mark.parametrize(
    "make",
    [lambda: newer_spirv("SPV_KHR_maximal_reconvergence", 6023), lambda: reconverging_glsl("maximally_reconverges")],
    ids=["spirv", "glsl"],
)
def test_maximal_reconvergence_runs_where_the_device_has_it(make):
    folder = make()
    mesa = int(re.search(r"Mesa (\d+)", scanbench("devices").stdout)[1])
    if mesa >= 25:
        verify("--kernel", folder, "--n", 9)
    else:
        status, reason = failure_of(folder, "--n", 9)
        assert status == "unsupported"
        assert "it needs shaderMaximalReconvergence, which the device lacks" in reason


@pytest.mark.parametrize(
    "news",
    [
        {"extension": "SPV_KHR_of_next_year"},
        {"extension": "SPV_KHR_of_next_year", "mode": 60000},
        {"extension": "SPV_KHR_of_next_year", "capability": 60000},
        {"mode": 60000},
    ],
    ids=str,
)
def test_spirv_that_is_newer_than_the_build_is_not_called_invalid(news):
    status, reason = failure_of(newer_spirv(**news), "--n", 9)
    assert status == "unsupported"
    assert "mine/s.spv: this build of scanbench is too old for it" in reason


@pytest.mark.parametrize("behaviour", ["require", "enable"])
def test_glsl_that_is_newer_than_the_build_is_not_called_invalid(behaviour):
    shader = serial(UNHEARD_OF.replace("enable", behaviour) + ARRAYS + PUSH, source="unheardOf(a[i])")
    reason = failure_of(kernel(RUN, shader), "--n", 9)[1]
    assert "GL_EXT_unheard_of" in reason
    assert "this build of scanbench is too old" in reason
