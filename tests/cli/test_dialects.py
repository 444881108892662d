"""Shaders in their engines' dialects run as they are, through the draft that `new --from-shaders` makes of them."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from standalone_kernels import ARRAYS, NO_COMPILERS, PUSH, RUN, WITH_SLANG, failure_of, kernel, run_with, serial
from tool import edit, scanbench, verify

LOOP = "uint sum = 0u; for (uint i = 0u; i < n; ++i) { sum += a[i]; b[i] = sum; }"
MAIN = f"void main() {{ {LOOP} }}\n"
ONE = "layout(local_size_x = 1) in;\n"
BUFFERS = "StructuredBuffer<uint> a; RWStructuredBuffer<uint> b;\n"
KERNEL = f"[numthreads(1, 1, 1)] void Scan() {{ {LOOP} }}\n"
UNBOUND = "layout(std430) buffer Unused { uint u[]; }; buffer A { uint a[]; }; layout(shared) buffer B { uint b[]; };\n"

# The first file is the shader. After the files come flags for `new`.
GLSL = {
    "godot": ({"scan.glsl": f"#[compute]\n\n#version 450\n#VERSION_DEFINES\n{ARRAYS}{PUSH}#GLOBALS\n{MAIN}"},),
    "godot's versions": (
        {
            "game/shaders/scan.glsl": '#[versions]\nplain = "#define COUNT n\\n#define at(i) a[i]";\n'
            f'#[compute]\n#version 450\n#VERSION_DEFINES\n#include "res://lib/arrays.glsl"\n{PUSH}'
            + MAIN.replace("< n", "< COUNT").replace("a[i]", "at(i)"),
            "game/lib/arrays.glsl": ARRAYS,
            "game/shaders/arrays.glsl": "another file of that name",
        },
    ),
    "values in a storage block": (
        {"s.glsl": f"#[compute]\n#version 450\n{ARRAYS}layout(binding = 2) buffer P {{ float x; uint n; }};\n{MAIN}"},
    ),
    "opengl es": (
        {"scan.cs": f"#version 310 es\n{ONE}{ARRAYS}layout(location = 0) uniform highp uint unused, n;\n{MAIN}"},
    ),
    "no bindings": ({"scan.csh": f"#version 430 compatibility\nuniform uint n = 5u;\n{UNBOUND}{MAIN}"},),
    "one number in each kind": (
        {"scan.compute": f"#version 430\n{ONE}{ARRAYS}layout(binding = 0) uniform U {{ uint n; }};\n{MAIN}"},
    ),
    "version in an include": (
        {
            "scan.comp": f'#include "common.h"\n#include "common.h"\n{MAIN}',
            "common.h": f"#version 460\n#pragma once\n{ARRAYS}{PUSH}",
        },
    ),
    "macros": (
        {"s.comp": f"#version 450\n{ARRAYS}{PUSH}#if VULKAN == 7 && ON\n{MAIN.replace('a[i]', 'ld(a, i)')}#endif\n"},
        *["--define", "ld(b,i)=(i >= 0u ? b[i] : 0u)", "--define", "ON", "--define", "VULKAN=7"],
    ),
}

HLSL = {
    "unity": (
        {
            "Assets/Scan.compute": "#pragma kernel Named Scan=Named STEP=1 // Not STEP=2\n#pragma use_dxc\n"
            "#pragma multi_compile FIRST SECOND\n#pragma multi_compile _ OFF\n"
            '#include "UnityCG.cginc"\n#include "Packages/com.me.tools/Shaders/Buffers.hlsl"\nuint n; float4 unused;\n'
            "#if defined(FIRST) && !defined(SECOND) && !defined(OFF) && !defined(VULKAN)\n"
            + KERNEL.replace("++i", "i += STEP").replace("for", "UNITY_LOOP for")
            + "#endif\n",
            "Packages/com.me.tools/Shaders/Buffers.hlsl": BUFFERS,
        },
    ),
    "unreal": (
        {
            "Private/Scan.usf": '#include "/Engine/Private/Common.ush"\n#include "/Plugin/Mine/Private/Common.ush"\n'
            '#include "..\\Private\\Common.ush"\nconst uint n;\n' + KERNEL.replace("for", "LOOP for"),
            "Private/Common.ush": "#pragma once\nBuffer<uint> a; RWBuffer<uint> b;\n",
        },
    ),
    "macros": (
        {"s.cs": f"{BUFFERS}cbuffer C {{ uint n; }};\n#if VULKAN == 1\n{KERNEL.replace('a[i]', 'ld(a, i)')}#endif\n"},
        *["--define", "ld(b, i)=b[i]", "--define", "VULKAN=1"],
    ),
}

GENERIC = """struct Job { uint n; }; ConstantBuffer<Job> job;
uint count_of(Job given) { return given.n; }
"""
NEWER = {
    "a constant buffer as its struct": ({"s.hlsl": BUFFERS + GENERIC + KERNEL.replace("< n", "< count_of(job)")},),
    "hlsl 2021": ({"s.hlsl": BUFFERS + "uint n;\n" + KERNEL.replace("a[i]", "select(and(true, i < n), a[i], 0u)")},),
    "slang": (
        {
            "scan.slang": f'import lib.add_up;\n{BUFFERS}uniform uint n;\n[shader("compute")]'
            + KERNEL.replace("sum += a[i]", "sum = plus(sum, a[i])"),
            "lib/add-up.slang": "import same;\npublic T plus<T : IArithmetic>(T x, T y) { return same(x + y); }\n",
            "same.slang": "public T same<T>(T x) { return x; }\n",
        },
    ),
}


def drafted(files, *flags, env):
    """Saves the files in UTF-16, with the line ends of Windows or an old Mac. Then drafts a kernel, and fills it in."""
    for name, text in files.items():
        Path("src", name).parent.mkdir(parents=True, exist_ok=True)
        Path("src", name).write_text(text, encoding="utf-16", newline="\r" if ".cs" in name else "\r\n")
    scanbench("new", "mine", "--from-shaders", Path("src", next(iter(files))), *flags, env=env)
    Path("src").rename("gone")
    for name, value in {"groups": 1, "a": "input", "b": "output", "n": "n"}.items():
        edit("mine/plan.lua", f" {name} = FILL_IN", f" {name} = {value}")
    return "./mine"


def compiler_of(folder, *flags, env):
    return verify("--kernel", folder, "--n", 9, *flags, env=env).row("mine")["compiler"]


@pytest.mark.parametrize("dialect", [*GLSL.values(), *HLSL.values()], ids=[*GLSL, *HLSL])
def test_a_dialect_runs_as_it_is(dialect):
    assert compiler_of(drafted(*dialect, env=NO_COMPILERS), "--validate", env=NO_COMPILERS).startswith("glslang")


@pytest.mark.parametrize("name", ["unity", "macros", *NEWER])
def test_slang_compiles_hlsl_and_slang(name):
    assert compiler_of(drafted(*(HLSL | NEWER)[name], env=WITH_SLANG), env=WITH_SLANG).startswith("Slang 20")


@pytest.mark.parametrize("name", NEWER)
def test_a_missing_compiler_comes_with_the_way_to_get_it(name):
    (files,) = NEWER[name]
    status, reason = failure_of(kernel(RUN.replace("s.comp", next(iter(files))), files), "--n", 9, env=NO_COMPILERS)
    assert status == "compile_error"
    assert "python3 -m pip install slangpy" in reason


def test_an_entry_chooses_one_of_godots_versions():
    versions = '#[versions]\nright = "#define START 0u";\noff = "#define START 1u";\n#[compute]\n#version 450\n'
    folder = kernel(RUN, {"s.comp": versions + "#VERSION_DEFINES\n" + ARRAYS + PUSH + MAIN.replace("0u;", "START;", 1)})
    assert "set `entry` to one of: right, off" in failure_of(folder, "--n", 9)[1]
    edit("mine/plan.lua", "groups", 'entry = "off", groups')
    assert failure_of(folder, "--n", 9)[0] == "wrong"
    edit("mine/plan.lua", '"off"', '"right"')
    verify("--kernel", folder, "--n", 9)


def test_atomic_counters_are_buffers():
    counters = "layout(binding = 0, offset = 4) uniform atomic_uint up; layout(binding = 0) uniform atomic_uint down;"
    count = "atomicCounterIncrement(up) + atomicCounterAdd(up, 4u) + atomicCounterSubtract(up, 2u) + atomicCounter(up)"
    count += " + atomicCounterDecrement(down)"  # 0 + 1 + 5 + 3, and then 9.
    shader = serial(ARRAYS + counters + "uniform uvec2 sizes;", "last", version="460")["s.comp"]
    shader = shader.replace("void main() {", f"void main() {{ uint last = sizes.y + {count} - 18u;")
    plan = "local c = buffer(12) fill(c, 0) fill(part(c, 8), 10) "
    plan += run_with("bind = { a = input, b = output, up = c, sizes = { 0, n } }")
    verify("--kernel", kernel(plan, {"s.comp": shader}), "--n", 9, "--validate")


def test_a_storage_block_that_is_written_takes_no_values():
    shader = serial(ARRAYS + "layout(binding = 2) buffer P { uint n; };", "atomicAdd(n, 0u)")
    assert "takes a buffer" in failure_of(kernel(run_with("bind = { input, output, { n } }"), shader), "--n", 9)[1]


def test_a_loose_uniform_that_the_plan_lacks_is_named():
    folder = kernel(run_with("bind = { a = input, b = output }"), serial(ARRAYS + "uniform uint n;"))
    assert '`bind` has nothing for "n"' in failure_of(folder, "--n", 9)[1]


@pytest.mark.parametrize("env", [NO_COMPILERS, WITH_SLANG], ids=["glslang", "slang"])
def test_an_error_has_the_file_and_line_of_the_original(env):
    files = {"s.compute": '#pragma kernel Scan\n#include "lib/a.hlsl"\n', "lib/a.hlsl": "#pragma once\n\n" + KERNEL}
    status, reason = failure_of(kernel(RUN.replace("s.comp", "s.compute"), files), "--n", 9, env=env)
    assert status == "compile_error"
    assert "mine/lib/a.hlsl:3" in reason
    assert "scanbench-" not in reason


IN_ORDER = 'dispatch { "s.hlsl", groups = 1, bind = { input, output, { n } } }'
PLAIN = {"s.hlsl": BUFFERS + "uint n;\n" + KERNEL}


def test_a_plan_means_the_same_to_either_compiler_and_may_choose():
    folder = kernel(IN_ORDER, PLAIN)
    row = verify("--kernel", folder, "--n", 9, env=WITH_SLANG).row("mine")
    assert row["compiler"].startswith("Slang")
    assert [re.match(r"mine/s.hlsl:2:\d+: warning", note["message"]) is not None for note in row["notes"]] == [True]
    edit("mine/plan.lua", "dispatch", 'hlsl_compiler("glslang") dispatch')
    assert compiler_of(folder, env=WITH_SLANG).startswith("glslang")
    edit("mine/plan.lua", "glslang", "dxc")
    assert "install the Vulkan SDK" in failure_of(folder, "--n", 9, env=WITH_SLANG)[1]


def test_glslang_takes_the_hlsl_that_slang_refuses():
    truncates = {"s.hlsl": PLAIN["s.hlsl"].replace("sum = 0u", "sum = uint4(0, 1, 2, 3)")}
    row = verify("--kernel", kernel(IN_ORDER, truncates), "--n", 9, env=WITH_SLANG).row("mine")
    assert row["compiler"].startswith("glslang")
    assert any(note["message"].startswith("glslang was used, because") for note in row["notes"])


def test_error_declines_a_case_under_slang_too():
    folder = kernel(RUN.replace("s.comp", "s.slang"), {"s.slang": "#error too wide\n" + PLAIN["s.hlsl"]})
    status, reason = failure_of(folder, "--n", 9, env=WITH_SLANG)
    assert (status, "too wide" in reason) == ("unsupported", True)


def test_a_change_to_an_imported_module_is_a_change_to_the_kernel():
    run = ["verify", "--device", "cpu", "--kernel", drafted(*NEWER["slang"], env=WITH_SLANG), "--out", "run.json"]
    scanbench(*run, "--n", 1, env=WITH_SLANG)
    Path("mine/same.slang").write_text("public T same<T : IArithmetic>(T x) { return x + x; }")
    assert "kernel" in scanbench(*run, "--n", 1, "--resume", code=2, env=WITH_SLANG).stderr
    assert failure_of("./mine", "--n", 1, env=WITH_SLANG)[0] == "wrong"


def test_an_include_that_a_macro_names_is_never_stale():
    files = {"s.hlsl": '#define FILE "step.h"\n#include FILE\n' + PLAIN["s.hlsl"].replace("++i", "i += STEP")}
    folder = kernel(IN_ORDER, files | {"step.h": "#define STEP 1\n"})
    assert compiler_of(folder, env=WITH_SLANG).startswith("Slang")
    edit("mine/step.h", "1", "2")
    assert failure_of(folder, "--n", 9, env=WITH_SLANG)[0] == "wrong"


# DXC is in none of the package registries, so this stands in for its command line, and has glslc do the work.
MOCK_DXC = """
import json, subprocess, sys
words = sys.argv[1:]
if words == ["--version"]:
    sys.exit(print("libdxcompiler.so: 1.8(dev;4662-416fab6b)"))
print(json.dumps(words), file=open({log!r}, "a"))
after = lambda flag: words[words.index(flag) + 1]
if after("-HV") in {refused!r}:
    sys.exit("mine/s.hlsl:3:7: " + {error!r} + "\\n  a line of the source\\n      ^")
print("mine/s.hlsl:2:1: warning: a word of caution [-Wconversion]\\n  uint n;\\n  ^", file=sys.stderr)
flags = ["-fshader-stage=comp", "-fauto-bind-uniforms", "-fentry-point=" + after("-E"), "-o", after("-Fo")]
sys.exit(subprocess.call([{glslc!r}, *flags, *(word for word in words if word.startswith("-D")), words[-1]]))
"""


def with_mock_dxc(refused=(), error=""):
    script = MOCK_DXC.format(
        log=str(Path("calls").resolve()), refused=refused, error=error, glslc=shutil.which("glslc")
    )
    Path("bin").mkdir()
    Path("bin/dxc").write_text(f"#!{sys.executable}{script}")
    Path("bin/dxc").chmod(0o755)
    return {"PATH": str(Path("bin").resolve())}


def test_dxc_comes_first_and_tries_both_versions_of_hlsl():
    env = with_mock_dxc(["2021"], "error: operands must be scalar")
    folder = kernel(IN_ORDER.replace("groups", 'defines = { X = "a b; c" }, groups'), PLAIN)
    row = verify("--kernel", folder, "--n", 9, env={"PATH": env["PATH"] + ":" + WITH_SLANG["PATH"]}).row("mine")
    assert row["compiler"] == "DXC 1.8(dev;4662-416fab6b)"
    assert [note["message"] for note in row["notes"]] == ["mine/s.hlsl:2:1: warning: a word of caution [-Wconversion]"]
    first, second = map(json.loads, Path("calls").read_text().splitlines()[:2])
    assert (first[:2], second[:2]) == (["-HV", "2021"], ["-HV", "2018"])
    assert {"-spirv", "cs_6_6", "Scan", "-DX=a b; c", "-fspv-target-env=vulkan1.2"} <= set(second)


def test_what_dxc_refuses_stays_refused():
    env = with_mock_dxc(["2018", "2021"], "error: use of undeclared identifier")
    status, reason = failure_of(kernel(IN_ORDER, PLAIN), "--n", 9, env=env)
    assert status == "compile_error"
    assert "mine/s.hlsl:3:7: error: use of undeclared identifier" in reason


def test_a_dxc_without_spirv_is_passed_over():
    env = with_mock_dxc(["2018", "2021"], "dxc failed : SPIR-V CodeGen not available.")
    assert compiler_of(kernel(IN_ORDER, PLAIN), env=env).startswith("glslang")
