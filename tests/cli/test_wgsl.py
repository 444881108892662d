"""Plans that dispatch WGSL, on wgpu and lavapipe. A runner takes a second to start, so one kernel shows many things."""

import shutil
import sys
import venv
from pathlib import Path

import pytest

from standalone_kernels import EXAMPLES, kernel
from tool import edit, measure, scanbench, search, verify

PYTHON = ["--python", sys.executable]
WGPU = [*PYTHON, "--browser", "none"]
SHORT = {"n_at_most": 40}  # Fewer and smaller sizes to try.

ARRAYS = """
@group(0) @binding(0) var<storage, read> a: array<u32>;
@group(0) @binding(1) var<storage, read_write> b: array<u32>;
@group(0) @binding(2) var<uniform> n: u32;
"""
SUM = "var sum = 0u; for (var i = 0u; i < n; i++) { sum += a[i]; b[i] = sum; }"
RUN = 'dispatch { "s.wgsl", groups = 1, bind = { input, output, n } }'


def serial(first="", declarations="", size="1"):
    return f"{declarations}{ARRAYS}@compute @workgroup_size({size})\nfn main() {{ {first} {SUM} }}\n"


def outcomes(ways, *args, code, files=None, run=verify, env=None, **manifest):
    """The row of each way, which is a plan and its s.wgsl. They are the variants of one kernel."""
    files, plan = dict(files or {}), ""
    for number, (steps, shader) in enumerate(ways):
        files[f"s{number}.wgsl"] = shader
        plan += f"if params.WAY == {number} then {steps.replace('s.wgsl', f's{number}.wgsl')} end\n"
    numbers = list(range(len(ways)))
    shutil.rmtree("mine", ignore_errors=True)
    folder = kernel(plan, files, parameters={"WAY": numbers}, **{"assumes": SHORT, **manifest})
    rows = run("--kernel", folder, "--param", "WAY=" + ",".join(map(str, numbers)), *args, code=code, env=env).rows
    return sorted((row for row in rows.values() if row["kernel"] == "mine"), key=lambda row: row["params"]["WAY"])


def status_of(row):
    return row.get("status", "verified")


def notes_of(row):
    return {note["code"]: note["message"] for note in row.get("notes", [])}


def test_the_example_is_timed_on_the_device_beside_the_copy():
    case = ["--n", 5000, "--mode", "exclusive", "--passes", "--cache", "cold", "--evict-mib", 1]
    folder = shutil.copytree(EXAMPLES / "three-pass-wgsl", "mine")
    edit("mine/kernel.json", '"types"', '"assumes": { "n_at_most": 5000 }, "types"')  # Fewer sizes to screen.
    Path("bin").mkdir()
    Path("bin/chromium").symlink_to(shutil.which("false"))  # A browser that nobody named may fail, for only a note.
    rows = measure("--kernel", f"./{folder}", *case, *PYTHON, env={"PATH": str(Path("bin").resolve())}).json[
        "benchmarks"
    ]
    (row,) = [each for each in rows if each["kernel"] == "mine" and each["cache"] == "cold"]
    assert row["tile"] == 2048
    assert row["fraction_of_copy"] > 0
    assert "host_timer" not in {warning["code"] for warning in row["warnings"]}
    assert [each["name"] for each in row["passes"] if each["time_ns"] > 0] == ["sum_tiles", "scan_totals", "scan_tiles"]
    assert "wgpu-native" in row["libraries"]
    assert notes_of(row).keys() == {"no_browser", "not_sanitized"}
    assert "chromium could not be asked" in notes_of(row)["no_browser"]


def test_without_wgpu_one_line_says_how_to_get_it():
    venv.create("bare")
    folder = kernel(RUN, {"s.wgsl": serial()})
    row = verify("--kernel", folder, "--n", 5, "--python", "bare/bin/python3", code=1, env={"PYTHONPATH": ""}).row(
        "mine"
    )
    assert status_of(row) == "unsupported"
    assert row["reason"] == "WGSL runs on wgpu; run python3 -m pip install wgpu, or choose another Python with --python"


SETTINGS = """
struct Inner { @size(20) wrong: f32, @align(32) pair: vec2<u32> }
alias Table = array<vec4i, (1 + 3) / 2>;
struct Settings { half: f32, triple: vec3u, inner: Inner, table: Table, turn: mat2x2f }
@group(2) @binding(3 * 2) var<uniform> settings: Settings;
"""
ARE_SET = """if (settings.half != 0.5 || settings.triple.z != 3u || settings.inner.pair.y != 5u
    || settings.table[1].w != -8 || settings.turn[1][0] != 3.0) { return; }"""
VALUES = "{ 0.5, { x = 1, y = 2, z = 3 }, { 0, { 4, 5 } }, { {1,2,3,4}, {5,6,7,-8} }, { {1,2}, {3,4} } }"

# It leaves garbage behind, for the next scan to find if nothing zeroes it.
COUNTS_ON_ZEROS = f"""{ARRAYS}
struct Counter {{ hits: atomic<u32>, spare: array<vec2u, 3> }}
override COUNTERS = 70;
var<workgroup> counters: array<Counter, COUNTERS>;
var<workgroup> flag: bool;
@compute @workgroup_size(4, 2) fn main(@builtin(local_invocation_id) me: vec3u) {{
  if (me.x + me.y > 0u || flag) {{ return; }}
  flag = true;
  for (var i = 0; i < COUNTERS; i++) {{
    if (atomicAdd(&counters[i].hits, 1u) + counters[i].spare[2].y != 0u) {{ return; }}
    counters[i].spare[2].y = 1u;
  }}
  {SUM}
}}"""

MODULES = {
    "lib/maths.wgsl": "#define_import_path engine::maths\nconst ONE = 1u;\n#import engine::deep",
    "lib/deep.wgsl": "#define e (1u + 1u)\nconst TWO = e;",
    "lib/plain.wgsl": "const THREE = 3u;",
    "top.wgsl": "enable subgroups;\nrequires subgroup_id;\ndiagnostic(off, subgroup_uniformity);",
}
IMPORTS = """#import engine::{maths,
    maths::ONE as ONE}
#include "plain.wgsl"
/* a /* nested */ #error */
#ifdef ABSENT
nonsense
#else if SIZE >= 4
const FOUR = ${SIZE}u + #{ZERO} + {{ ZERO }} + ZERO;
#else
nonsense
#endif
"""

# What WGSL allows and a reader of its tokens may trip over, in a file as Windows saves it.
ODD = f"""\ufeff// It's not @group(0) @binding(0) var<storage> z: u32; \\
/*/ @compute @workgroup_size(999) fn other() {{}} /* */ // */ // A line ends here too:\u2028const ONE = 1u;
struct Ids {{ @builtin(local_invocation_index,) me: u32, }};
alias Given = Ids;
override BIG = 0u; override OFF = true;
var<workgroup> flags: array<bool, 2,>;
{ARRAYS.replace("@group(0) @binding(1)", "@binding(0x1u,) @ group ( 0 , )")}
@workgroup_size(ONE, 1,) @compute fn\u200emain(ids: Given,) {{
  const ITEMS = ${{ITEMS}}u;
  if (flags[ids.me] || OFF || BIG != 0xffffffffu || ITEMS != 4u) {{ return; }}
  {SUM}
}} // No line end.""".replace("\n", "\r\n")

# Each binding has a guard in it, which its length must leave out.
MEASURES = """
struct Pairs { first: u32, rest: array<vec2u> }
@group(0) @binding(0) var<storage> a: array<u32>;
@group(0) @binding(1) var<storage, read_write> b: array<u32>;
@group(0) @binding(2) var<storage, read_write> pairs: Pairs;
@compute @workgroup_size(1) fn main() {
  if (2u * arrayLength(&pairs.rest) != 6u || arrayLength(
    &b) != arrayLength(&a)) { return; }
  let n = arrayLength(&a);
"""


def test_the_words_of_a_plan_work_as_in_webgpu():
    def run(more, bind="{ input, output, n }"):
        return f'dispatch {{ "s.wgsl", groups = 1, bind = {bind}, {more} }}'

    overrides = "@id(7) override P: u32; override Q = false; override WAY: u32; override R: f32;"
    hidden = "@group(1) @binding(0) var<storage> sum: u32; @group(1) @binding(1) var<storage> Δt: array<u32>;"
    ways = [
        (run("", f"{{ a = input, b = output, n = n, settings = {VALUES} }}"), serial(ARE_SET, SETTINGS)),
        (
            run("constants = { [7] = 3, Q = true }, defines = { R = 0.5 }"),
            serial("if (P != 3u || !Q || WAY != 1u || R != 0.5) { return; }", overrides),
        ),
        (RUN, serial("{ let Δt = 1; _ = Δt; }", hidden)),  # Locals hide both, so they need no buffer.
        (RUN, COUNTS_ON_ZEROS),
        (
            run("defines = { SIZE = 4, ZERO = 0 }"),
            serial("if (maths::ONE + TWO + THREE + FOUR != 10u) { return; }", IMPORTS),
        ),
        (
            RUN.replace('"s.wgsl"', '"top.wgsl", wgsl("const ONE =\\n 1u;"), "s.wgsl"'),
            serial("if (subgroupAdd(ONE) != 1u || !subgroupElect()) { return; }"),
        ),
        ("local groups = buffer(16) fill(groups, 1) " + RUN.replace("= 1", "= part(groups, 4)"), serial()),
        (
            "local x = buffer(256 + 4 * n) copy(input, part(x, 256)) local y = buffer(4 * n) result_in(y) "
            + run("", "{ part(x, 256), y, n }")
            + " fill(x, 0)",
            serial(),
        ),
        ("n = pad(64) " + RUN, serial("if (a[n - 1u] != 0u) { return; }")),
        (
            'in_place() dispatch { "s.wgsl", groups = 1, bind = { b = output } }',
            ARRAYS + "fn scan(p: u32) { for (var i = 1u; i < p; i++) { b[i] += b[i - 1u]; } }\n"
            "@compute @workgroup_size(1) fn main() { let p = &b; scan(arrayLength(p)); }",
        ),
        (run("push = { 9 }"), serial("if (nine != 9u) { return; }", "var<immediate> nine: u32;")),
        (run('defines = { ITEMS = 4, BIG = "0xffffffffu", OFF = "false" }'), ODD),
        (run("", "{ input, output, buffer(36) }"), MEASURES + SUM + "}"),
        (RUN, serial("_ = f16(n);", "enable f16;")),
        (RUN, serial("if (n > 0u) { big[0] = 1u; }", "var<workgroup> big: array<u32, 5000>;")),
    ]
    limits = {"maxImmediateSize": 16, "maxComputeWorkgroupStorageSize": 20000}
    rows = outcomes(ways, "--n", 37, *WGPU, code=0, files=MODULES, include_folders=["lib"], webgpu_limits=limits)
    assert [status_of(row) for row in rows] == ["verified"] * len(ways)


def test_each_fault_is_named_and_gets_no_pass():
    extra = "@group(0) @binding(3) var<storage, read_write> c: array<u32>;"
    many = "".join(f"@group(1) @binding({i}) var<storage> m{i}: array<u32>;" for i in range(7))
    one_buffer = "local x = buffer(1024) " + RUN.replace("input, output", "part(x, 0, 512), part(x, 512)")
    keeping = RUN.replace("n }", "n, buffer(4, { keep = true }) }")
    faults = [
        (RUN, serial("let x = y;"), "compile_error", "mine/s0.wgsl:6:21"),
        (RUN.replace('"s.wgsl"', 'wgsl("\\n\\n"), "s.wgsl"'), serial("_ = n + 1f;"), "compile_error", "s1.wgsl:6:17"),
        (RUN, "fn main( {", "compile_error", "wgpu refuses it"),
        (RUN, serial(size="512"), "compile_error", '"webgpu_limits"'),
        (RUN, serial("", "override G = 32;", "G, G"), "compile_error", "1024 invocations in a workgroup"),
        (RUN, serial("w[0] = 1u;", "var<workgroup> w: array<u32, 4097>;"), "compile_error", "16400 bytes of shared"),
        (
            RUN.replace("n }", "n" + ", input" * 7 + " }"),
            serial("".join(f"_ = m{i}[0];" for i in range(7)), many),
            "compile_error",
            "max_storage_buffers_per_shader_stage",
        ),
        (RUN.replace("n }", "n, output }"), serial("c[0] = 0u;", extra), "compile_error", "no writable binding alias"),
        (one_buffer, serial(), "compile_error", "plan.lua:9: s8.wgsl: wgpu refuses it"),
        (RUN.replace("input", "part(input, 4)"), serial(), "compile_error", "min_storage_buffer_offset_alignment"),
        (RUN.replace(", n }", " }"), serial(), "compile_error", '`bind` has nothing for "n"'),
        (RUN.replace("groups", "constants = { X = 1 }, groups"), serial(), "compile_error", 'no override "X"'),
        (RUN.replace("groups", 'entry = "Main", groups'), serial(), "compile_error", "set `entry` to one of: main"),
        (RUN, "#import gone::thing\n" + serial(), "compile_error", "s13.wgsl:1: there is no file for gone::thing"),
        (RUN, "#ifdef X\n" + serial(), "compile_error", "an #if has no #endif"),
        (RUN.replace('"s.wgsl"', '"const A = 1;", "s.wgsl"'), serial(), "compile_error", 'write text as wgsl("...")'),
        (RUN + RUN.replace("s.wgsl", "s.comp"), serial(), "compile_error", "WebGPU, which takes no other language"),
        (RUN.replace("= 1", "= 65536"), serial(), "unsupported", "maxComputeWorkgroupsPerDimension"),
        (RUN.replace("input", "buffer((1 << 27) + 4)"), serial(), "unsupported", "maxStorageBufferBindingSize"),
        (RUN, serial("b[n] = 0u;"), "wrong", "past the end of the output"),
        (RUN.replace("n }", "n, buffer(8) }"), serial("c[3] = 0u;", extra), "wrong", "the first is at byte 12"),
        (RUN.replace("n }", "n, buffer(8) }"), serial("if (c[0] != 0u) { return; }", extra), "wrong", "never written"),
        (RUN.replace("= 1", "= 0"), serial(), "wrong", "never written"),
        (RUN, serial("b[arrayLength(&b)] = 0u;"), "wrong", "past the end of the output"),
        (RUN, serial("if (a[arrayLength(&a)] != 0u) { return; }"), "wrong", "never written"),  # lavapipe would give 0.
        (
            RUN.replace("groups", 'defines = { X = "2 * 4" }, groups'),
            serial("", "override X = 1;"),
            "compile_error",
            "takes a number",
        ),
        (RUN, "#version 450\nvoid main() {}", "compile_error", "wgpu refuses it"),
        (keeping, serial("if (c[0] > n) { return; } c[0] = n;", extra), "wrong", "in scan 2 on one state, with n = 1"),
    ]
    rows = outcomes([fault[:2] for fault in faults], "--n", 5, "--vary-n", *WGPU, code=1, files={"s.comp": ""})
    for row, (_, _, status, message) in zip(rows, faults, strict=True):
        assert (status_of(row), message in row.get("reason", "")) == (status, True), row


def test_the_browser_refuses_what_wgpu_accepts_and_is_started_once():
    Path("counting").write_text(f'#!/bin/sh\necho >> "{Path.cwd()}/starts"\nexec {shutil.which("chromium")} "$@"\n')
    Path("counting").chmod(0o755)
    ways = [
        (  # The barrier is in uniform control flow at every size but one.
            RUN.replace("groups", 'defines = { BOUND = n == 3 and "mine" or "n" }, groups'),
            serial("if (BOUND > 0u) { workgroupBarrier(); }", "var<private> mine: u32;\n"),
        ),
        (RUN, serial("w[0] = 1u;", "var<workgroup> w: array<u32, u32(exp2(13.0))>;")),  # Only a compiler can count it.
        (RUN, serial("_ = subgroupAdd(1u);")),
    ]
    env = {"XDG_CACHE_HOME": str(Path("cache").resolve())}
    for _ in range(2):
        rows = outcomes(ways, "--n", 30, *PYTHON, "--browser", "./counting", code=1, run=measure, env=env)
        assert [status_of(row) for row in rows] == ["compile_error"] * 3
        assert rows[0]["reason"].startswith("at n = 3, mine/s0.wgsl: wgpu accepts it, but Chrome")
        assert "mine/s0.wgsl:7:30: error: 'workgroupBarrier' must only be called from uniform" in rows[0]["reason"]
        assert "workgroup storage (32768 bytes)" in rows[1]["reason"]
        assert "without extension 'subgroups'" in rows[2]["reason"]
    assert Path("starts").read_text() == "\n"


def test_a_browser_that_is_named_must_exist():
    assert "there is no program ./gone" in verify("--browser", "./gone", code=2).stderr


def test_the_starter_passes_and_is_caught_without_its_third_level():
    scanbench("new", "mine", "--language", "wgsl")
    edit("mine/kernel.json", '"types"', '"assumes": { "n_at_most": 5000 }, "types"')
    edit("mine/plan.lua", "if blocks > 1 then", "if blocks > 1 and (count == n or params.GROUP == 32) then")
    right, wrong = verify("--kernel", "./mine", "--param", "GROUP=32,64", *WGPU, code=1).rows.values()
    assert (status_of(right), status_of(wrong)) == ("verified", "wrong")
    assert wrong["n"] == 64 * 65 + 1  # The first element whose carry is beyond the first block of totals.


def test_an_empty_input_needs_its_total_or_count():
    shader = f"""{ARRAYS}@group(0) @binding(3) var<storage, read_write> kept: u32;
      @compute @workgroup_size(1) fn reduce() {{
        var sum = 0u; for (var i = 0u; i < n; i++) {{ sum += a[i]; }} b[0] = sum; }}
      @compute @workgroup_size(1) fn keep() {{
        kept = 0u; for (var i = 0u; i < n; i++) {{ if (a[i] != 0u) {{ b[kept] = a[i]; kept++; }} }} }}"""
    once = """dispatch { "s.wgsl", groups = 1, entry = case.mode == "select" and "keep" or "reduce",
      bind = { input, output, n, case.mode == "select" and selected or nil } }"""
    by_size = once.replace("= 1", "= ceil_div(n, 64)")
    ways = [(once, shader), (by_size, shader)]
    rows = outcomes(
        ways, "--mode", "reduce,select", *WGPU, code=1, modes=["reduce", "select"], assumes={"n_at_most": 2}
    )
    assert [status_of(row) for row in rows] == ["verified"] * 2 + ["wrong"] * 2
    assert rows[2]["reason"].startswith("for an empty input, the total was never written")
    assert rows[3]["reason"].startswith("for an empty input, the count was never written")


def test_quadratic_time_is_caught_before_the_large_sizes():
    """The clock counts the additions. The linear scan is wrong, so that its search ends once its growth has passed."""
    shader = f"""{ARRAYS}@group(0) @binding(3) var<storage, read_write> additions: atomic<u32>;
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
        if (id.x >= n) {{ return; }}
        var sum = 0u; var count = 0u;
        for (var i = FIRST; i <= id.x; i++) {{ sum += a[i]; count++; }}
        b[id.x] = sum; atomicAdd(&additions, count); }}"""
    steps = "local additions = buffer(4) fill(additions, 0) "
    steps += RUN.replace("= 1", "= ceil_div(n, 64)").replace("n }", "n, additions }")
    ways = [(steps, shader.replace("FIRST", first)) for first in ("0u", "max(id.x, 99u) - 99u")]
    Path("python").write_text(
        f'''#!/bin/sh\nexec "{sys.executable}" "{Path(__file__).with_name("counting_clock.py")}" "$@"\n'''
    )
    Path("python").chmod(0o755)
    quadratic, linear = outcomes(ways, "--python", "./python", "--browser", "none", code=1, assumes={})
    assert (status_of(quadratic), status_of(linear)) == ("timeout", "wrong")
    assert "the square of n: 5.248 ms at n = 1024, and 1.342 s at n = 16384" in quadratic["reason"]


def test_each_subgroup_size_is_tried():
    shader = serial("if (subgroupAdd(1u) < 8u) { return; }", "enable subgroups;", size="8")
    row = search("--kernel", kernel(RUN, {"s.wgsl": shader}, assumes=SHORT), "--n", 5, *WGPU, code=1).row("mine")
    assert "Wrong at 4 lanes, right at 8" in row["reason"]


def test_a_plan_is_drafted_for_wgsl():
    Path("lib.wgsl").write_text("struct Job { count: u32, scale: vec2f }\n@group(1) @binding(0) var<uniform> job: Job;")
    second = """override WIDTH: u32; override DEPTH = 2;
      @compute @workgroup_size(WIDTH, DEPTH) fn other() { b[0] = job.count; }"""
    Path("s.wgsl").write_text("#import lib\n" + serial(size="2 * 32") + second)
    scanbench("new", "mine", "--from-shaders", "s.wgsl")
    first, other = Path("mine/plan.lua").read_text().split("\ndispatch {")[1:]
    assert 'entry = "main"' in first
    assert "each of size 64" in first
    assert "n = { n = FILL_IN }" in first
    assert "job" not in first
    assert "constants = { WIDTH = FILL_IN }" in other
    assert "may also set: DEPTH = 2" in other
    assert "job = { count = FILL_IN, scale = { x = FILL_IN, y = FILL_IN } }" in other
    assert Path("mine/lib.wgsl").exists()
    assert "@compute entry point" in scanbench("new", "none", "--from-shaders", "lib.wgsl", code=2).stderr


@pytest.mark.parametrize(
    ("limits", "message"),
    [({"maxBufferSise": 1}, 'did you mean "maxBufferSize"'), ({"minStorageBufferOffsetAlignment": 48}, "power of two")],
)
def test_bad_limits_are_refused(limits, message):
    assert message in verify("--kernel", kernel(RUN, webgpu_limits=limits), code=2).stderr
