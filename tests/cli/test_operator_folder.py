"""An operator of the user's own: GLSL for the device, and Lua for the reference."""

import functools
from pathlib import Path

import numpy as np
import pytest

from tool import QUICK, SCANS, altered_kernel, edit, read_json, scanbench, verify

# The greatest value so far and its number, as a struct of 12 bytes with mixed fields, and a float sum that rounds.
PEAK_GLSL = """
struct Element { float peak; /* Its number: */ int at; float sum; };
Element identity() { return Element(-1.0, -1, 0.0); }
Element combine(Element a, Element b) {
  return Element(max(a.peak, b.peak), b.peak > a.peak ? b.at : a.at, a.sum + b.sum);
}
"""
PEAK_LUA = """
tolerance = 1e-4
function identity() return { peak = -1, at = -1, sum = 0 } end
function combine(a, b)
  return { peak = math.max(a.peak, b.peak), at = b.peak > a.peak and b.at or a.at, sum = a.sum + b.sum }
end
function sample(random) return { peak = random() % 1000, at = random(), sum = random() / 2^32 } end
"""


def matrix(file="", old="", new=""):
    scanbench("new", "matrix", "--operator")
    if file:
        edit(Path("matrix") / file, old, new)
    return ["--op", "./matrix"]


def operator(glsl, lua):
    Path("mine").mkdir()
    Path("mine/operator.glsl").write_text(glsl)
    Path("mine/operator.lua").write_text("\ufeff" + lua, newline="\r\n")
    return ["--op", "mine"]


def test_the_matrix_product_ranks_on_every_kernel_and_its_results_compare():
    small = [
        "--param",
        "WORKGROUP_SIZE=32",
        "--param",
        "TOP_SLOTS=128",
        "--param",
        "subgroup:ITEMS=1",
        "--param",
        "ROWS=1",
    ]
    scanbench(*matrix(), *small, "--device", "cpu", *QUICK, "--n", 1500, "--strict", "--out", "run.json")
    rows = read_json("run.json")["benchmarks"]
    assert [row["name"].split("/")[:3] for row in rows] == [[kernel, "own64", "matrix"] for kernel in [*SCANS, "copy"]]
    assert "own64/matrix" in scanbench("compare", "run.json", "run.json", "--format", "json").stdout


def test_the_matrix_product_is_numpys():
    values = np.random.default_rng(1).integers(0, 2**32, (2, 40, 16), np.uint32)
    np.save("in.npy", values)
    case = ["--kernel", "brent-kung", "--mode", "reduce", "--direction", "reverse"]
    verify(*matrix(), *case, "--input", "in.npy", "--save-output", "out.npy")
    expected = [functools.reduce(np.matmul, row.reshape(-1, 4, 4)[::-1]).ravel() for row in values]
    assert np.array_equal(np.load("out.npy"), expected)


def test_mixed_fields_with_the_family_over_several_chunks():
    member = ["--segments", "flags:3000", "--mode", "exclusive", "--init", "5:2:0.5", "--n", 40_001]
    assert verify(*operator(PEAK_GLSL, PEAK_LUA), "--kernel", "lookback", *member).row("lookback")["type"] == "own16"


@pytest.mark.parametrize("case", ["--mode reduce", "--param BLOCK_LANES=8 --limit binding_bytes=64Ki"])
def test_an_element_of_three_quads_is_padded_with_its_identity_in_reverse(case):
    glsl = """struct Element { uvec4 a, b, c; };
    Element identity() { return Element(uvec4(1), uvec4(0), uvec4(0)); }
    Element combine(Element x, Element y) { return Element(x.a * y.a, x.b * y.a + y.b, x.c + y.c); }"""
    lua = """function identity() return { a = { 1, 1, 1, 1 }, b = { 0, 0, 0, 0 }, c = { 0, 0, 0, 0 } } end
    local function each(value) return { value(1), value(2), value(3), value(4) } end
    function combine(x, y)
      return { a = each(function(i) return x.a[i] * y.a[i] end),
               b = each(function(i) return x.b[i] * y.a[i] + y.b[i] end),
               c = each(function(i) return x.c[i] + y.c[i] end) }
    end
    function sample(random)
      local function any() return random() | 1 end
      return { a = each(any), b = each(any), c = each(any) }
    end"""
    flags = ["--kernel", "lookback", "--direction", "reverse", "--n", 3001, "--bindings", "descriptors", *case.split()]
    verify(*operator(glsl, lua), *flags, "--param", "ROWS=2", "--param", "WORKGROUP_SIZE=64")


def test_the_widest_element():
    glsl = """struct Element { uvec4 v[16]; };
    Element identity() { Element e; for (int i = 0; i < 16; ++i) e.v[i] = uvec4(0); return e; }
    Element combine(Element a, Element b) { for (int i = 0; i < 16; ++i) a.v[i] += b.v[i]; return a; }"""
    lua = """local function each(f)
      local v = {}
      for i = 1, 16 do v[i] = { f(i, 1), f(i, 2), f(i, 3), f(i, 4) } end
      return { v = v }
    end
    function identity() return each(function() return 0 end) end
    function combine(a, b) return each(function(i, j) return a.v[i][j] + b.v[i][j] end) end
    function sample(random) return each(random) end"""
    widest = [*operator(glsl, lua), "--n", 300]
    assert verify(*widest, "--kernel", "brent-kung").row("brent-kung")["type"] == "own256"
    totals = ["--kernel", "lookback", "--mode", "reduce", "--segments", "rows:7", "--limit", "shared_bytes=16Ki"]
    scanbench("inspect", *widest, *totals, "--device", "cpu")


def test_a_kernel_that_swaps_operands_is_the_one_that_is_blamed():
    kernel = altered_kernel("swapped", "combine(sum, items[i])", "combine(items[i], sum)")
    row = verify(*matrix(), "--kernel", kernel, "--param", "ITEMS=2", "--n", 50, code=1).row("swapped")
    assert row["status"] == "wrong"
    assert "--op ./matrix" in row["reason"].replace("././", "./")


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("operator.glsl", "(Element left, Element right)", "(Element right, Element left)", "disagree on the first 2"),
        ("operator.glsl", "i % 5 == 0", "i == 0", "disagree on the identity"),
        ("operator.glsl", "return product;", "return prodct;", "operator.glsl:23"),
        ("operator.glsl", "uint m[16];", "double m[16];", "a field must be"),
        ("operator.glsl", "uint m[16];", "uint m[65];", "more than 256 bytes"),
        ("operator.glsl", "struct Element", "struct Matrix", "must declare struct Element"),
        ("operator.lua", "{ 1, 0, 0, 0, 0, 1,", "{ 1, 1, 0, 0, 0, 1,", "is no identity"),
        (
            "operator.lua",
            "  return { m = m }\nend\n\n--",
            "  m[2] = m[2] + a[2] * b[2]\n  return { m = m }\nend\n\n--",
            "not associative",
        ),
        ("operator.lua", "function sample", "function simple", "must define the function sample"),
        ("operator.lua", "  local m = {}\n", "  local m = {}\n  while true do end\n", "running too long"),
        ("operator.lua", "  local m = {}\n", "  local m = io.open('mark', 'w')\n", "operator.lua:21"),
        ("operator.lua", "for i = 0, 15 do", "for i = 0, 14 do", "not as operator.glsl declares it"),
    ],
)
def test_the_author_is_told_what_is_wrong(file, old, new, cause):
    assert cause in verify(*matrix(file, old, new), "--kernel", "harada", "--n", 5, code=2).stderr
    assert not Path("mark").exists()


def test_a_changed_operator_is_not_resumed():
    run = ["verify", *operator(PEAK_GLSL, PEAK_LUA), "--device", "cpu", "--kernel", "copy", "--n", 5, "--out", "r.json"]
    scanbench(*run)
    edit("mine/operator.lua", "1e-4", "1e-3")
    assert "operator mine" in scanbench(*run, "--resume", code=2).stderr
