"""Contract 2: shaders as their owners ship them."""

import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from tool import BUILD, FIXTURES, ROOT, edit, measure, read_json, scanbench, verify

EXAMPLES = ROOT / "examples"


def example(name, *edits):
    """A copy of an example. Each edit is a file, a piece of its text, and what replaces that."""
    shutil.copytree(EXAMPLES / name, "mine")
    for file, old, new in edits:
        edit(f"mine/{file}", old, new)
    return "./mine"


def kernel(plan, files=None, **manifest):
    Path("mine").mkdir()
    Path("mine/kernel.json").write_text(json.dumps({"contract": 2, **manifest}))
    for name, text in {"plan.lua": plan, **(files or {})}.items():
        Path("mine", name).write_text(text)
    return "./mine"


def failure_of(folder, *args):
    row = verify("--kernel", folder, *args, code=1).row("mine")
    return row["status"], row["reason"]


def serial(declarations, count="n", source="a[i]", target="b[i]", element="uint", version="450"):
    """One invocation's inclusive sum, to show one way of passing arguments."""
    loop = f"{element} sum = {element}(0); for (uint i = 0u; i < {count}; ++i) {{ sum += {source}; {target} = sum; }}"
    return {"s.comp": f"#version {version}\n{declarations}\nvoid main() {{ {loop} }}\n"}


ARRAYS = "layout(binding = 0) buffer A { uint a[]; }; layout(binding = 1) buffer B { uint b[]; };\n"
PUSH = "layout(push_constant) uniform P { uint n; };\n"
RUN = 'dispatch { "s.comp", groups = 1, bind = { input, output }, push = { n } }'


def run_with(arguments):
    return f'dispatch {{ "s.comp", groups = 1, {arguments} }}'


def test_every_example_verifies_and_ranks():
    folders = sorted(EXAMPLES.iterdir())
    outcome = measure("--kernel", ",".join(map(str, [*folders, "blelloch"])), "--n", 70001, "--passes", "--strict")
    modes = {(row["kernel"], row["mode"]) for row in outcome.json["benchmarks"]}
    expected = {(folder.name, read_json(folder / "kernel.json")["modes"][0]) for folder in folders}
    assert modes == expected | {(name, mode) for name in ("blelloch", "copy") for mode in ("inclusive", "exclusive")}
    assert [each["name"] for each in outcome.row("wave-hlsl")["passes"]] == ["fill", "Reduce", "ScanTotals", "Scan"]
    assert [outcome.row(name)["tile"] for name in ("three-pass", "in-place", "wave-hlsl")] == [256, 256, 1024]


def test_the_examples_have_no_validation_finding():
    """The layers see accesses through descriptors, so this also fails if a barrier between two steps is missing."""
    folders = ",".join(map(str, EXAMPLES.iterdir()))
    assert len(verify("--kernel", folders, "--type", "u32,i32,f32", "--n", 1500, "--validate").rows) == 8


@pytest.mark.parametrize(
    ("name", "fault", "account"),
    [
        ("three-pass", ("block.comp", "if (i < count) offsets", "offsets"), "past the end of the output"),
        ("three-pass", ("sums.comp", "(blocks + 127) / 128", "1"), "the first is index 32768 (tile 128)"),
        ("three-pass", ("plan.lua", "buffer(groups *", "buffer((n // 256) *"), "the buffer from mine/plan.lua:2"),
        ("in-place", ("plan.lua", "if blocks > 1 then", "if blocks > 1 and data == input then"), "index 65536"),
        ("in-place", ("plan.lua", "pad(block)", ""), "past the end of the output"),
        ("hillis-steele", ("plan.lua", "1 << steps < n", "1 << steps < n - 1"), "the first is index 2 "),
        ("hillis-steele", ("step.comp", "if (i >= step.count) return;", ""), "past the end of the output"),
        ("wave-hlsl", ("plan.lua", "fill(totals, 0)", ""), "the first is index 1024 (tile 1)"),
        ("wave-hlsl", ("plan.lua", "* 4)", "* 4, { keep = true }) local fill = type"), "kept between scans"),
        ("slang", ("plan.lua", "buffer(groups * 4)", "buffer(64 * 4)"), "mine/plan.lua:3, which has 256 bytes"),
        ("slang", ("plan.lua", "ceil_div(n, groups * 128)", "math.max(1, n // (groups * 128))"), "index 16384"),
        ("three-pass", ("kernel.json", "exclusive", "inclusive"), 'meant to be exclusive, say so under "modes"'),
        ("in-place", ("plan.lua", "in_place()", ""), "changed its input"),
    ],
)
def test_a_planted_fault_is_found_and_placed(name, fault, account):
    status, reason = failure_of(example(name, fault))
    assert status == "wrong"
    assert account in reason


def test_a_fault_that_only_the_plan_shows_is_found():
    folder = kernel("if n > 777 and n < 1100 then fill(output, 0) return end\n" + RUN, serial(ARRAYS + PUSH))
    assert verify("--kernel", folder, code=1).row("mine")["n"] == 778


REFERENCE = """#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(buffer_reference) buffer R { uint at[]; };
"""
SETUP = (
    "#version 450\nlayout(binding = 0) buffer C { uint c[4]; };\n" + PUSH + "void main() { c = uint[](1, 1, 1, n); }"
)
HLSL = """[[vk::binding(3, 1)]] ByteAddressBuffer a;
[[vk::binding(0, 2)]] RWByteAddressBuffer b;
struct P { uint2 unused; uint n; };
[[vk::push_constant]] ConstantBuffer<P> p;
[numthreads(1, 1, 1)] void CSMain() {
  uint sum = 0;
  for (uint i = 0; i < p.n; ++i) { sum += a.Load(4 * i); b.Store(4 * i, sum); }
}"""

TYPED = """Buffer<uint> a : register(t0);
RWBuffer<uint> b : register(u0);
uint n;
[numthreads(1, 1, 1)] void main() {
  uint sum = 0;
  for (uint i = 0; i < n; ++i) { sum += a[i]; b[i] = sum; }
}"""
TEXELS = "layout(binding = 0, rgba32ui) uniform uimageBuffer a; layout(binding = 1) buffer B { uint b[]; };"
SHEETS = "layout(local_size_x_id = 0, local_size_y_id = 1) in;" + ARRAYS + PUSH
EACH_ITS_OWN = """void main() {
  uint i = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * gl_WorkGroupSize.x * gl_WorkGroupSize.y;
  i += gl_LocalInvocationIndex;
  uint sum = 0;
  for (uint j = 0; j <= i && i < n; ++j) sum += a[j];
  if (i < n) b[i] = sum;
}"""

WAYS = {
    "names": (run_with("bind = { B = output, a = input, spare = input }, push = { N = n }"), serial(ARRAYS + PUSH)),
    "length": (run_with("bind = { input, output }"), serial(ARRAYS, "uint(a.length())", version="310 es")),
    "constant": (
        run_with("bind = { input, output }, constants = { COUNT = n, [4] = 0.5, [5] = true, [9] = 1 }"),
        serial(
            ARRAYS + "layout(constant_id = 3) const uint COUNT = 1; layout(constant_id = 4) const float F = 0;"
            "layout(constant_id = 5) const bool ON = false;",
            "(ON ? uint(2 * F * COUNT) : 0)",
        ),
    ),
    "addresses": (
        run_with("push = { input, output, n }"),
        serial(REFERENCE + "layout(push_constant) uniform P { R a; uvec2 b; uint n; };", "n", "a.at[i]", "R(b).at[i]"),
    ),
    "nested uniforms": (
        run_with("bind = { input, output, { 2.0, { { 0, 0, 0 }, { 0, 0, -n } }, { { 0, 1 }, { 0, 0 } } } }"),
        serial(
            ARRAYS + "layout(binding = 2, row_major) uniform U { float two; ivec3 v[2]; mat2 m; };",
            "uint(-v[1].z * two * m[0][1] / 2)",
        ),
    ),
    "scalar layout": (
        run_with("bind = { input, output }, push = { pad = 0, v = { 0, 0, n } }"),
        serial(
            "#extension GL_EXT_scalar_block_layout : require\n"
            + ARRAYS
            + "layout(push_constant, scalar) uniform P { layout(offset = 20) uint pad; uvec3 v; };",
            "v.z",
        ),
    ),
    "aliases and arrays": (
        run_with("bind = { { input, output } }, push = { n }"),
        serial(
            "layout(binding = 0) buffer A { uint a[]; } x[2]; layout(binding = 0) buffer B { int b[]; } y[2];" + PUSH,
            source="uint(y[0].b[i])",
            target="x[1].a[i]",
        ),
    ),
    "indirect": (
        'local c = buffer(16) dispatch { "setup.comp", groups = 1, bind = { c }, push = { n } }\n'
        'dispatch { "s.comp", groups = c, bind = { input, output, c } }',
        {"setup.comp": SETUP, **serial(ARRAYS + "layout(binding = 2) uniform U { uvec4 c; };", "c.w")},
    ),
    "parts and copies": (
        "local at = device.storage_alignment local b = buffer(at + input.bytes) copy(input, part(b, at))\n"
        + run_with("bind = { part(b, at), part(b, at) }, push = { n }")
        + " copy(part(b, at, 4 * n), output)",
        serial(ARRAYS + PUSH),
    ),
    "robust": ("robust_access()" + run_with("bind = { input, output }, push = { n + 50 }"), serial(ARRAYS + PUSH)),
    "padded": ("local all = pad(1 << 15)" + RUN.replace("{ n }", "{ all }"), serial(ARRAYS + PUSH)),
    "typed buffers and globals": (
        'dispatch { "s.hlsl", groups = 1, bind = { input, output, { n } } }',
        {"s.hlsl": TYPED},
    ),
    "texels of four lanes": (
        "pad(4)" + run_with("bind = { input, output }"),
        serial(TEXELS, "4 * imageSize(a)", "imageLoad(a, int(i / 4))[i % 4]"),
    ),
    "two dimensions": (
        'dispatch { "s.comp", groups = { 3, ceil_div(n, 45) }, constants = { [0] = 5, [1] = 3 },'
        " bind = { input, output }, push = { n } }",
        {"s.comp": f"#version 450\n{SHEETS}{EACH_ITS_OWN}"},
    ),
    "result elsewhere": (
        "local more = buffer(4 * n + 4) result_in(part(more, 4))" + RUN.replace("output", "more"),
        serial(ARRAYS + PUSH, target="b[i + 1]"),
    ),
    "hlsl": ('dispatch { "s.hlsl", groups = 1, bind = { input, output }, push = { n = n } }', {"s.hlsl": HLSL}),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_way_of_passing_arguments(way):
    assert len(verify("--kernel", kernel(*WAYS[way]), "--n", "1,99", "--validate").json["verified"]) == 2


@pytest.mark.parametrize(
    ("type_", "op", "element", "start", "combine"),
    [("f32", "mul", "float", "1", "r * a[i]"), ("u32x2", "affine", "uvec2", "1, 0", "a[i].x * r + uvec2(0, a[i].y)")],
)
def test_the_padding_is_the_identity(type_, op, element, start, combine):
    loop = f"{element} r = {element}({start}); for (uint i = 0; i < n; ++i) r = {combine}; b[0] = r;"
    shader = f"#version 450\n{ARRAYS.replace('uint', element)}{PUSH}void main() {{ {loop} }}"
    plan = "local all = pad(9000)" + RUN.replace("{ n }", "{ all }")
    verify("--kernel", kernel(plan, {"s.comp": shader}, types=type_, ops=op, modes="reduce"), "--n", 7, "--validate")


@pytest.mark.parametrize(
    ("plan", "status", "message"),
    [
        ("\ndispatch {", "compile_error", "mine/plan.lua:3: unexpected symbol"),
        ("\nlocal x = group + 1", "compile_error", 'mine/plan.lua:2: "group" is not defined'),
        ("local x = params.GROUP", "compile_error", 'params has no "GROUP"'),
        ("", "compile_error", "the plan has no steps"),
        (RUN.replace("= 1", "= n / 2"), "compile_error", "groups must be a whole number, and is 2.5"),
        (RUN.replace("groups", "group"), "compile_error", 'dispatch has no key "group"'),
        (RUN.replace(", output", ""), "compile_error", 'lua:1: s.comp: `bind` has nothing for "b" (set 0, binding 1)'),
        (RUN.replace("output", "output, input"), "compile_error", "`bind` has 3 values, and the shader declares 2"),
        (RUN.replace("output", "n"), "compile_error", '"b" (set 0, binding 1) takes a buffer'),
        (RUN.replace("{ n }", "{ count = n }"), "compile_error", '`push` has nothing for "n"'),
        (RUN.replace("{ n }", "{ input }"), "compile_error", "cannot hold the address"),
        (RUN.replace("{ n }", "{ -1 }"), "compile_error", "holds 0 to 4294967295, and got -1"),
        (RUN.replace("s.comp", "gone.comp"), "compile_error", "mine/gone.comp: there is no such file"),
        (RUN.replace("s.comp", "s.wgsl"), "compile_error", "naga s.wgsl s.spv"),
        (RUN.replace("s.comp", "s.slang"), "compile_error", "slangc s.slang -target spirv"),
        (RUN.replace("s.comp", "plan.lua"), "compile_error", "must end in .comp"),
        (RUN.replace("s.comp", "text.spv"), "compile_error", "not binary SPIR-V"),
        (RUN.replace('"s.comp"', '"s.hlsl", entry = "Main"'), "compile_error", "set `entry` to one of: CSMain"),
        ('dispatch { "setup.comp", groups = 1, bind = { buffer(8) }, push = { n } }', "compile_error", "too small"),
        (RUN.replace("= 1", "= { 1, 1 << 40 }"), "unsupported", "along y, and the device's limit"),
        (RUN.replace("input", "part(input, 4)"), "unsupported", "minStorageBufferOffsetAlignment"),
        (RUN.replace("input", "buffer(1 << 40)"), "unsupported", "a buffer of 1099511627776 bytes"),
        ('unsupported("n is " .. n)', "unsupported", "mine/plan.lua:1: n is 5"),
        ("result_in(buffer(4))", "compile_error", "the result has 20 bytes, and that buffer only 4"),
        ("result_in(buffer(20, { keep = true }))", "compile_error", "must not be in a kept buffer"),
        (RUN + " pad(8)", "compile_error", "pad must come before"),
        ("copy(input, part(input, 0))", "compile_error", "must not overlap"),
        ("\nwhile true do end", "compile_error", "plan.lua:2: it was stopped for running too long"),
        ("while true do fill(output, 0) end", "compile_error", "more than 10000 steps"),
        ("while true do buffer(4) end", "compile_error", "more than 256 buffers"),
        ("local s = 'x' while true do s = s .. s end", "compile_error", "not enough memory"),
        ("local function f() return 1 + f() end f()", "compile_error", "mine/plan.lua"),
        ("local _, all = pairs(case) all.element_bytes = 1", "compile_error", "attempt to index a nil value"),
        ("io.open('mark', 'w')", "compile_error", '"io" is not defined'),
        ("os.execute('touch mark')", "compile_error", '"os" is not defined'),
        ("require('io')", "compile_error", '"require" is not defined'),
        ("dofile('mine/plan.lua')", "compile_error", '"dofile" is not defined'),
        ("local s = ('x'):rep(1 << 60)", "compile_error", "rep"),
    ],
)
def test_an_error_is_in_the_authors_words(plan, status, message):
    fixed_size = SETUP.replace("uint c[4];", "uvec4 c;").replace("uint[]", "uvec4")
    files = {**serial(ARRAYS + PUSH), "setup.comp": fixed_size, "s.hlsl": HLSL, "text.spv": "; SPIR-V"}
    found, reason = failure_of(kernel(plan, files), "--n", 5)
    assert found == status
    assert message in reason
    assert not Path("mark").exists()


def test_what_naga_makes_of_wgsl_runs():
    """It has no names, two sets, a grid of two dimensions, and arrays that it asks for their length."""
    assert len(verify("--kernel", FIXTURES / "naga", "--n", 1, "--n", 6465, "--validate").json["verified"]) == 2


def test_debug_information_from_slang_does_no_harm():
    folder = example("slang")
    shutil.copy(FIXTURES / "slang-debug.spv", "mine/scan.spv")
    verify("--kernel", folder, "--n", 300, "--validate")


def test_spirv_that_fails_validation_never_reaches_the_driver():
    folder = example("slang")
    code = Path("mine/scan.spv").read_bytes()
    Path("mine/scan.spv").write_bytes(code[:12] + struct.pack("<I", 9) + code[16:])
    status, reason = failure_of(folder, "--n", 5)
    assert status == "compile_error"
    assert "mine/scan.spv: it fails spirv-val" in reason


@pytest.mark.parametrize("limit", ["workgroups=4", "binding_bytes=4096", f"allocation_bytes={(128 << 10) + 4096}"])
def test_a_size_over_a_limit_costs_that_size_alone(limit):
    case = ["--kernel", EXAMPLES / "three-pass", "--n", "1024,1025", "--limit", limit]
    outcome = verify(*case, code=1).json
    assert [row["n"] for row in outcome["verified"]] == [1024]
    assert [(row["n"], row["status"]) for row in outcome["not_measured"]] == [(1025, "unsupported")]


def test_a_shared_array_is_measured_under_the_plans_constants():
    folder = example("in-place", ("sweep.comp", "tree[BLOCK];", "tree[40 * BLOCK];"))
    assert "40960 bytes of shared memory" in failure_of(folder, "--n", 5, "--param", "THREADS=128")[1]
    assert verify("--kernel", folder, "--n", 5).row("mine")["params"] == {"THREADS": 8}


def test_a_manifest_sets_the_defaults_and_leaves_other_cases_out():
    scanbench("new", "floats")
    edit("floats/kernel.json", '"schedule"', '"types": ["F32", "f64"], "ops": ["max"], "schedule"')

    def cases(*flags):
        return re.findall(r"^(\S+)/warm/", scanbench("verify", "--dry-run", *flags).stdout, re.MULTILINE)

    assert cases("--kernel", "./floats,harada") == ["floats/f32/max/inclusive", "harada/f32/max/inclusive"]
    assert cases("--kernel", "./floats", "--type", "all") == ["floats/f32/max/inclusive", "floats/f64/max/inclusive"]
    assert "only the operator max" in scanbench("--kernel", "./floats", "--op", "add", code=2).stderr
    told = scanbench("verify", "--device", "cpu", "--kernel", EXAMPLES / "three-pass", "--mode", "all", "--n", 1).stdout
    assert "the manifest of three-pass has only the mode exclusive" in told
    listed = scanbench("kernels", EXAMPLES / "in-place", "--json").json[0]
    assert (listed["contract"], listed["schedule"], listed["types"]) == (2, None, ["u32", "i32"])


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--segments", "none,rows:7,flags:7,keys:7"], "no segments"),
        (["--direction", "forward,reverse"], "only the direction forward"),
        (["--placement", "separate,in-place"], "only the placement separate"),
        (["--mode", "exclusive,select"], "only the mode exclusive"),
    ],
)
def test_what_it_does_not_claim_of_the_family_is_left_out(flags, reason):
    outcome = verify("--kernel", EXAMPLES / "three-pass", "--n", 20, *flags)
    assert len(outcome.rows) == 1
    assert f"the manifest of three-pass has {reason}" in outcome.stderr


def test_an_initial_value_is_not_ignored():
    assert "no initial value" in scanbench("--kernel", EXAMPLES / "three-pass", "--init", 5, code=2).stderr


def test_it_is_tuned_resumed_and_reported_like_any_kernel():
    folder = example("three-pass", ("plan.lua", '"sums.comp"', '"../" .. "mine/sums" .. ".comp"'))
    case = ["--device", "cpu", "--kernel", folder, "--n", 1000, "--cache", "warm", "--sample-time", 0]
    scanbench("tune", *case, "--budget", 0, "--out", "tuned.json")
    (tuning,) = read_json("tuned.json")["tunings"]
    assert tuning["mode"] == "exclusive"
    run = [*case, "--profile", "tuned.json", "--out", "run.json"]
    scanbench(*run)
    assert read_json("run.json")["benchmarks"][0]["params"] == tuning["ranges"][0]["params"]
    assert (
        "mine"
        in subprocess.check_output([ROOT / "scripts/report", "run.json", "--out", "r.md"], text=True)
        + Path("r.md").read_text()
    )

    scanbench(*run, "--resume")
    for file in map(Path, ["mine/plan.lua", "mine/add.comp", "mine/sums.comp"]):
        text = file.read_text()
        file.write_text(" " + text)
        assert "kernel" in scanbench(*run, "--resume", code=2).stderr
        file.write_text(text)


def test_a_draft_lists_what_each_shader_declares():
    shutil.copytree(EXAMPLES / "hillis-steele", "src/scan")
    Path("src/common.h").write_text("#define ONE 1\n")
    edit("src/scan/step.comp", "layout(local", '#include "../common.h"\nlayout(local')
    shaders = ["src/scan/step.comp", *shutil.copytree(EXAMPLES / "wave-hlsl", Path("src/w")).glob("*.hlsl")]
    assert "--define" in scanbench("new", "mine", "--from-shaders", *shaders, code=2).stderr
    assert not Path("mine").exists()

    scanbench("new", "mine", "--from-shaders", *shaders, "--define", "VALUE=uint", "--define", "WIDTH=4")
    plan = Path("mine/plan.lua").read_text()
    for text in ['"scan/step.comp"', 'VALUE = "uint"', "step = { count = FILL_IN, distance = FILL_IN }", "Totals = "]:
        assert text in plan
    assert re.findall(r'entry = "(\w+)"', plan) == ["Reduce", "ScanTotals", "Scan"]
    assert read_json("mine/kernel.json")["parameters"] == {"WIDTH": [4]}
    assert Path("mine/common.h").exists()
    assert "replace FILL_IN" in failure_of("./mine", "--n", 1)[1]
    assert "exists already" in scanbench("new", "mine", "--from-shaders", "mine/w/scan.hlsl", code=2).stderr


def test_includes_are_found_in_the_folders_of_the_owners_build():
    shader = serial('#include "lib/arrays.glsl"\n' + PUSH)["s.comp"]
    for name, text in {"src/scan/s.comp": shader, "src/include/lib/arrays.glsl": ARRAYS, "other/x.h": ""}.items():
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    draft = ["new", "mine", "--from-shaders", "src/scan/s.comp"]
    assert "--include DIR" in scanbench(*draft, code=2).stderr
    scanbench(*draft, "--include", "src/include/", "--include", "other")
    assert read_json("mine/kernel.json")["include_folders"] == ["include"]

    Path("mine/plan.lua").write_text(RUN.replace("s.comp", "scan/s.comp"), encoding="utf-16", newline="\r\n")
    run = ["verify", "--device", "cpu", "--strict", "--kernel", "./mine", "--n", 9, "--out", "run.json"]
    scanbench(*run)
    edit("mine/include/lib/arrays.glsl", "buffer A", "readonly buffer A")
    assert "kernel" in scanbench(*run, "--resume", code=2).stderr


def test_a_draft_is_made_beside_shaders_that_are_in_the_folder():
    Path("mine").mkdir()
    shutil.copy(EXAMPLES / "slang/scan.spv", "mine")
    scanbench("new", "mine", "--from-shaders", "mine/scan.spv")
    assert "push = { source = FILL_IN, target = FILL_IN, totals = FILL_IN," in Path("mine/plan.lua").read_text()


def test_the_page_works_as_written():
    """Runs its sh blocks, and saves each block that is headed by a file's name."""
    for shader in (EXAMPLES / "three-pass").glob("*.comp"):
        shutil.copy(shader, ".")
    page = (ROOT / "docs/check-your-scan.md").read_text()
    env = os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"}
    output = ""
    for file, language, text in re.findall(r"(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "sh":
            small = text.replace("--n 2^18", "--n 2^12 --sample-time 0").replace("lookback", "harada")
            output += subprocess.check_output(["bash", "-e", "-c", small], env=env, text=True)
        elif file:
            Path(file).write_text(text)
        elif language == "lua":
            assert text in Path("engine-scan/plan.lua").read_text()
        elif "GB/s" not in text:
            assert text in output
    assert "fastest" in output
