"""A gallery of honest mistakes. `verify` must catch each, and a timing run at an easy size must give it no time."""

import shlex

import pytest

from mutants import (
    LOAD,
    THREE_STEP,
    TOTAL,
    Mutant,
    combining,
    dropping,
    loading,
    prefixing,
    starting_from,
    storing,
    totalling,
)
from tool import measure, scanbench, verify

SUM = "u32 add inclusive"
MAX = "i32 max reduce"
OR = "u32 or reduce"
FLOAT_SUM = "f32 add exclusive"
FLOAT_PRODUCT = "f32 mul exclusive"
FLOAT_MIN = "f32 min inclusive"
WIDE_MAX = "u64 max inclusive"
WIDE_SUM = "u64 add inclusive"
PRODUCT = "u32 mul reduce"
AFFINE = "u32x2 affine inclusive"
LANES = "u32x4 add inclusive"

ROUNDED = "uintBitsToFloat(floatBitsToUint({}) & ~{}u)"

GALLERY = [
    # Values that are treated apart.
    Mutant("skips-zeros", SUM, storing("y", "x != 0"), says="never written"),
    Mutant("all-ones-is-padding", SUM, loading("x == ~0u ? 0 : x")),
    Mutant("zero-total-skips-tile", SUM, [(TOTAL, f"if (running != 0) {TOTAL}")]),
    Mutant("all-ones-total-is-not-ready", SUM, totalling("running == ~0u ? 0 : running")),
    Mutant("top-bit-is-a-flag", SUM, prefixing("p == 0x80000000u ? 0 : p")),
    Mutant("zero-prefix-skips-store", SUM, storing("y", "y != 0")),
    Mutant("flag-takes-two-bits", SUM, totalling("running & 0x3FFFFFFFu"), says="begins a tile"),
    Mutant("ends-at-first-zero", PRODUCT, loading("x == 0 ? 1 : x")),
    Mutant("makes-factors-odd", PRODUCT, loading("x | 1")),
    Mutant("zero-total-is-unset", PRODUCT, totalling("running == 0 ? 1 : running")),
    Mutant("constant-map-is-identity", AFFINE, loading("x.x == 0 ? identity() : x")),
    Mutant("skips-unit-multiplier", AFFINE, combining("b.x == 1 ? a : combine(a, b)")),
    # One lane, or some, taken for the whole element.
    Mutant("first-lane-stands-for-all", LANES, prefixing("p.x == 0 ? identity() : p"), says="some components"),
    Mutant("forgets-last-lane", LANES, prefixing("p.xyz == uvec3(0) ? identity() : p"), says="some components"),
    Mutant("zero-offset-is-identity", AFFINE, prefixing("p.y == 0 ? identity() : p")),
    # Saturated answers, and one sign.
    Mutant("writes-all-ones", OR, totalling("~0u")),
    Mutant("or-as-xor", OR, combining("a ^ b")),
    Mutant("or-keeps-low-half", OR, totalling("running & 0xFFFFu")),
    Mutant("max-from-zero", MAX, starting_from(0)),
    Mutant("max-as-unsigned", MAX, combining("a == identity() ? b : b == identity() ? a : int(max(uint(a), uint(b)))")),
    Mutant("max-from-minus-highest", MAX, starting_from("-0x7FFFFFFF")),
    Mutant("min-from-largest-finite", FLOAT_MIN, starting_from("3.4028234e38")),
    Mutant("floats-as-integers", FLOAT_MIN, combining("floatBitsToInt(a) < floatBitsToInt(b) ? a : b")),
    # Near ties.
    Mutant("high-words-only", WIDE_MAX, combining("a >> 32 >= b >> 32 && a != 0 ? a : b")),
    Mutant("low-words-signed", WIDE_MAX, combining("a >> 32 != b >> 32 ? max(a, b) : int(a) > int(b) ? a : b")),
    Mutant("compares-as-floats", MAX, combining("float(a) > float(b) || b == identity() ? a : b"), says="near ties"),
    Mutant("ties-within-tolerance", FLOAT_MIN, combining("abs(a - b) < 1e-6 * abs(b) ? a : min(a, b)")),
    # Magnitudes and rounding.
    Mutant("clamps-to-half", FLOAT_SUM, storing("clamp(y, -65504, 65504)"), says="very large"),
    Mutant("tiny-is-zero", FLOAT_SUM, loading("abs(x) < 1e-20 ? 0 : x")),
    Mutant("loses-last-bit", FLOAT_SUM, storing(ROUNDED.format("y", 1)), says="lost precision"),
    Mutant("sums-in-tf32", FLOAT_SUM, loading(ROUNDED.format("x", 8191)), says="Only the rounding bound"),
    Mutant(
        "exclusive-by-subtraction", FLOAT_SUM, storing("uintBitsToFloat(floatBitsToUint(next) | pass.first_tile) - x")
    ),
    Mutant("exclusive-by-division", FLOAT_PRODUCT, storing("next / x")),
    Mutant("guards-against-underflow", FLOAT_PRODUCT, storing("y == 0 ? y : sign(y) * max(abs(y), 1e-30)")),
    # Records on edges.
    Mutant("drops-last-from-four-tiles", MAX, dropping("pass.tiles >= 4 && at % TILE == TILE - 1")),
    Mutant("drops-first-of-later-tiles", MAX, dropping("tile > 8 && at % TILE == 0")),
    Mutant("drops-tile-32", MAX, dropping("tile == 32")),
    Mutant("drops-middle-element", MAX, dropping("at % TILE == TILE / 2")),
    Mutant("drops-last-element", MAX, dropping("at == pass.count - 1")),
    Mutant("or-drops-last-of-tile", OR, dropping("tile > 0 && at % TILE == TILE - 1")),
    Mutant("reads-past-the-end", "f32 add reduce", [(LOAD, "items[i] = MEMORY_SOURCE(first + i);")]),
    # Carries, levels and pieces.
    Mutant("forgets-carry-in", SUM, [("running = carry_in()", "running = identity()")], says="carry_in()"),
    Mutant("ignores-first-tile", SUM, [("= workgroup_tile()", "= gl_WorkGroupID.x")], says="workgroup_tile()"),
    Mutant("swaps-prefix", AFFINE, [("propagate.glsl", "combine(prefix, items[i])", "combine(items[i], prefix)")]),
    Mutant("top-does-not-loop", LANES, [THREE_STEP], parameters='{"WORKGROUP_SIZE":[256],"ITEMS":[4]}'),
    Mutant("tile-in-eight-bits", SUM, prefixing("tile_prefix(tile & 255)")),
    # Shortcuts that hold for most values.
    Mutant("exclusive-begins-with-zero", FLOAT_PRODUCT, storing("first + i == 0 && pass.has_carry == 0 ? 0 : y")),
    Mutant("carry-on-equal-words", WIDE_SUM, combining("a + b + (uint(b) == 0 && b != 0 ? 0x100000000ul : 0ul)")),
    Mutant("short-terms-in-32-bits", WIDE_SUM, combining("(a | b) >> 32 == 0 ? uint(a) + uint(b) : a + b")),
    Mutant("max-by-subtraction", MAX, combining("a == identity() ? b : b == identity() ? a : a - b > 0 ? a : b")),
    Mutant("small-sums-in-floats", SUM, combining("max(a, b) < 1u << 24 ? uint(float(a) + float(b)) : a + b")),
    Mutant("or-stops-at-top-bit", OR, combining("int(a) < 0 ? a : a | b")),
    Mutant("tail-of-three", SUM, dropping("tile > 0 && pass.count % 4 == 3 && at == pass.count - 1")),
    Mutant("tail-of-half-a-tile", SUM, dropping("pass.count % TILE == TILE / 2 && at == pass.count - 1")),
    Mutant("odd-whole-tiles", SUM, dropping("tile > 0 && pass.count % (2 * TILE) == TILE && at == pass.count - 1")),
    # In the built-in kernels.
    Mutant("harada-stops-at-its-slots", SUM, [("first < pass.count;", "first < TOP_SLOTS;")], "harada"),
    Mutant("harada-skips-tile-0", SUM, [("offset.comp", " || pass.has_carry != 0", "")], "harada", "carry_in()"),
    Mutant(
        "chain-omits-own-total", OR, [("send(tile, total)", "send(tile, tile == 33 ? carry : total)")], "brent-kung"
    ),
    Mutant("arm-swaps-total", AFFINE, [("combine(carry, sum)", "combine(sum, carry)")], "arm-uvec4"),
    Mutant(
        "lookback-skips-zero-totals",
        SUM,
        [
            (
                "status.glsl",
                "  uint tag = tag_of(epoch, has_head",
                "if (value == 0) value = 1; uint tag = tag_of(epoch, has_head",
            )
        ],
        "lookback",
        files={"defaults.lua": "return { ROWS = 1, WORKGROUP_SIZE = 32 }"},  # One small tile at every size.
    ),
]


def flags(case):
    type_, op, mode = case.split()
    return ["--type", type_, "--op", op, "--mode", mode]


@pytest.mark.parametrize("case", sorted({mutant.case for mutant in GALLERY}))
def test_every_mistake_is_caught_and_gets_no_time(case):
    mutants = [mutant for mutant in GALLERY if mutant.case == case]
    kernels = ["--kernel", ",".join(mutant.write() for mutant in mutants), *flags(case)]
    verified = verify(*kernels, code=1)
    timed = measure(*kernels, "--n", 100, code=1)

    names = [mutant.name for mutant in mutants]
    for outcome in (verified, timed):
        assert {name: outcome.row(name).get("status") for name in names} == dict.fromkeys(names, "wrong")
    for mutant in mutants:
        assert mutant.says in verified.row(mutant.name)["reason"]

    reason = timed.row(names[0])["reason"]
    assert " wrong" in scanbench(*shlex.split(reason.split("Repeat it with: scanbench ")[1]), code=1).stdout


def test_the_gallery_s_tools_leave_a_right_kernel_right():
    edits = combining("combine(a, b)") + loading("x") + storing("y") + totalling("running") + prefixing("p")
    kernel = Mutant("right", SUM, edits).write()
    for case in (MAX, FLOAT_PRODUCT):
        verify("--kernel", kernel, *flags(case))
