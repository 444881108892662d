"""The verifier catches planted faults."""

import re
import shlex
import shutil

import pytest

from tool import ROOT, altered_kernel, edit, measure, scanbench, verify, with_first_statement

STORE = "store(first + i, MODE_EXCLUSIVE != 0 ? running : next);"


def reason_for(kernel, *args, run=verify):
    row = run("--kernel", kernel, *args, code=1).row(kernel.removeprefix("./"))
    assert row["status"] == "wrong"
    assert "real_time" not in row
    return row["reason"]


def test_one_wrong_element_gets_a_full_account_and_no_time():
    kernel = altered_kernel("off", STORE, "store(first + i, next + uint(PASS_UP == 1 && first + i == 1500));")
    reason = reason_for(kernel, "--n", 5000, "--seed", 7, run=measure)
    found = re.match(
        r"1 of 5000 elements is wrong; the first is index 1500 \(tile 2\): expected (\d+), actual (\d+)", reason
    )
    assert int(found[2]) == int(found[1]) + 1

    repeated = scanbench(*shlex.split(reason.split("Repeat it with: scanbench ")[1]), code=1)
    assert found[0] in repeated.stdout


def dropping_a_carry(tile):
    old = "PASS_TOP != 0 ? carry_in() : tile_prefix(tile);"
    new = f"PASS_TOP != 0 ? carry_in() : tile == {tile} ? identity() : tile_prefix(tile);"
    return altered_kernel("dropper", old, new, source="reduce-then-scan")


@pytest.mark.parametrize(
    ("type_", "op"), [("u32", "add"), ("i32", "min"), ("u32", "and"), ("u32", "mul"), ("f32", "mul")]
)
def test_a_dropped_carry_in_one_late_tile(type_, op):
    assert "(tile 140)" in reason_for(dropping_a_carry(140), "--type", type_, "--op", op, "--n", 300_000)


def test_a_dropped_carry_in_a_hundred_million_floats():
    assert "2048 of 100000000 elements" in reason_for(dropping_a_carry(48_000), "--type", "f32", "--n", "1e8")


def test_swapped_operands():
    kernel = altered_kernel("swapped", "combine(running, sums[i])", "combine(sums[i], running)")
    verify("--kernel", kernel, "--type", "u32x2", "--n", 128)
    assert "index 8 " in reason_for(kernel, "--type", "u32x2", "--op", "affine", "--n", 128)


@pytest.mark.parametrize(
    ("stored", "mode", "op", "named"),
    [
        ("next", "exclusive", "add", ["inclusive"]),
        ("running", "inclusive", "min", ["exclusive"]),
        ("first + i == 0 ? 0 : next", "inclusive", "add", []),
        ("running + 1", "exclusive", "add", []),
    ],
)
def test_the_other_mode_is_named_only_if_the_whole_output_is_its_answer(stored, mode, op, named):
    kernel = altered_kernel("mixed", STORE, f"store(first + i, {stored});")
    reason = reason_for(kernel, "--mode", mode, "--op", op, "--n", 100)
    assert re.findall(r"That is the (\w+) scan", reason) == named


def test_an_unwritten_last_element():
    kernel = altered_kernel("short", STORE, "if (first + i + 1 != pass.count) " + STORE)
    assert "1 of 300 elements is wrong; the first is index 299 " in reason_for(kernel, "--n", 300)


@pytest.mark.parametrize(
    ("statement", "account"),
    [
        ("Elements(pass.target).at[pass.count] = 0;", "past the end of the output"),
        ("Elements(uvec2(pass.target.x - 4, pass.target.y)).at[0] = 0;", "before the start of the output"),
        ("Elements(pass.source).at[pass.count] = 0;", "just outside its input"),
    ],
)
def test_a_stray_write(statement, account):
    assert account in reason_for(with_first_statement("stray", statement), "--n", 301)


def test_a_changed_input_costs_only_its_own_case():
    kernel = altered_kernel("vandal", STORE, STORE + " if (first + i == 77) Elements(pass.source).at[77] ^= 4;")
    outcome = measure("--kernel", f"{kernel},blelloch", "--n", 300, code=1)
    assert "changed its input in 1 of 300 elements; the first is index 77" in outcome.row("vandal")["reason"]
    assert outcome.row("blelloch")["real_time"] > 0


def test_nan_everywhere():
    kernel = altered_kernel("nan", STORE, "store(first + i, uintBitsToFloat(0x7FC00000u));")
    assert "300 of 300" in reason_for(kernel, "--type", "f32", "--n", 300)


def test_doubles_computed_as_floats():
    narrowed = "packDouble2x32(unpackDouble2x32(next) & uvec2(0xE0000000u, ~0u))"  # Drivers fold double(float(x)) away.
    kernel = altered_kernel("narrow", STORE, f"store(first + i, {narrowed});")
    assert "elements are wrong" in reason_for(kernel, "--type", "f64", "--n", 300)


def never_cleared(name):
    kernel = altered_kernel(name, '"schedule"', '"keeps_state": true, "schedule"', "kernel.json", "brent-kung")
    edit(f"{name}/scan.comp", "draw_tile()", "draw_tile() % pass.tiles")
    return kernel


def test_right_only_on_the_first_run():
    kernel = never_cleared("once")
    edit("once/chain.glsl", "uint draw_tile() {", "uint draw_tile() { if (STATE(0) >= pass.tiles) return 0;")
    assert "passed on other data first" in reason_for(kernel, "--n", 2000, run=measure)


def test_right_only_on_unchanged_data():
    kernel = never_cleared("stale")
    edit("stale/scan.comp", "if (tile + 1 < pass.tiles) send", "if (STATE(flag_word(tile)) == 0) send")
    assert "passed on other data first" in reason_for(kernel, "--n", 2000, run=measure)


def test_a_failure_is_narrowed_to_the_smallest_size():
    kernel = altered_kernel("late", STORE, "store(first + i, next + uint(first + i == 1234));")
    row = verify("--kernel", kernel, code=1).row("late")
    assert row["n"] == 1235
    assert "--n 1235" in row["reason"]


def test_a_lost_carry_between_pieces_shows_at_small_sizes():
    reason = reason_for(altered_kernel("uncarried", "running = carry_in()", "running = identity()"))
    assert "of piece 1" in reason
    assert "--limit allocation_bytes=" in reason


def test_a_validation_finding_fails_the_case():
    """The kernel's push constants outgrow the pipeline's layout, which does no harm on lavapipe."""
    kernel = altered_kernel("greedy", "void main() {", "void main() {\nif (pass.count == 0) store(0, pass.extra);")
    shutil.copy(ROOT / "kernels/include/scanbench.glsl", "greedy")
    edit("greedy/scanbench.glsl", "} pass;", "uint extra;\n} pass;")
    verify("--kernel", kernel, "--n", 5)
    assert "validation layers report" in reason_for(kernel, "--n", 5, "--validate")
