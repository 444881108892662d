"""Each kind of failure reads differently, right kernels are not accused, and what is left out is said."""

import struct
from pathlib import Path

import pytest

from mutants import SHARED, STORE, THREE_STEP, Mutant, combining, storing
from tool import lavapipe_version, measure, scanbench, subgroups_of, verify

ANY = "u32 add inclusive"
SERIAL = """#version 460
#define WORKGROUP_SIZE 1
#define TILE 131072
#include "scanbench.glsl"
void main() {
  Element running = carry_in();
  uint end = min(pass.count, (workgroup_tile() + 1) * TILE);
  for (uint i = workgroup_tile() * TILE; i < end; ++i) {
    running = combine(running, load(i));
    store(i, running);
  }
  store_total(workgroup_tile(), running);
}"""
SERIAL_DOWN = SERIAL.replace("carry_in()", "tile_prefix(workgroup_tile())").replace("store_total", "// ")


def floats(*values):
    Path("x.bin").write_bytes(struct.pack(f"<{len(values)}f", *values))
    return ["--input", "x.bin", "--type", "f32"]


def notes(row):
    return {note["code"]: note["message"] for note in row.get("notes", [])}


@pytest.mark.parametrize(
    ("op", "values"), [("mul", [1e20, 1e20, 1e-20]), ("add", [3e38, 3e38, -3e38]), ("mul", [0, 1, 1e20, 1e20])]
)
def test_an_answer_that_depends_on_grouping_is_the_input_s_fault(op, values):
    kernel = Mutant("pairs", ANY, [], parameters='{"WORKGROUP_SIZE": [8], "ITEMS": [2]}').write()
    said = verify("--kernel", kernel, "--op", op, *floats(*values, 1), code=2).stderr
    assert "leave the range of f32" in said
    assert "depends on the grouping" in said


def test_a_product_that_fades_to_zero_passes():
    verify("--kernel", "blelloch", "--op", "mul", *floats(*[0.5] * 400))


def test_a_wrong_answer_before_the_range_is_left_is_still_wrong():
    kernel = Mutant("no-sevens", ANY, storing("x == 0.7 ? 0 : y")).write()
    assert "index 1 " in verify("--kernel", kernel, *floats(1, 0.7, 3e38, 3e38), code=1).row("no-sevens")["reason"]


def test_adding_one_by_one_may_round_at_every_step():
    kernel = Mutant("long-chain", ANY, [], parameters='{"WORKGROUP_SIZE": [256], "ITEMS": [1]}').write()
    row = verify("--kernel", kernel, *floats(2**24, *[1] * 130)).row("long-chain")
    assert row["max_error"] == pytest.approx(129 / 2**24, rel=0.02)


def test_a_device_may_flush_denormals():
    flushed = "(floatBitsToUint({0}) & 0x7F800000u) == 0 ? 0.0 : {0}"
    kernel = Mutant("flushes", ANY, combining(f"max({flushed.format('a')}, {flushed.format('b')})")).write()
    verify("--kernel", kernel, "--op", "max", *floats(-1e-40, 1e-42, 1e-40, 1))


@pytest.mark.parametrize("n", [65, 100_000])
def test_a_driver_that_runs_fewer_lanes_than_it_claims(n):
    wide = subgroups_of(16) | {"LP_NATIVE_VECTOR_WIDTH": "1024"}
    if scanbench("devices", "--json", env=wide).json[-1]["subgroup_size"] != 32:
        pytest.skip("this lavapipe cannot be made to claim 32 lanes")
    outcome = scanbench("verify", "--device", "cpu", "--kernel", "lookback,blelloch", "--n", n, "--out", "-", env=wide)
    row = outcome.row("lookback")
    assert row["status"] == "unsupported"
    assert "claims a subgroup size of 32 and runs 16" in row["reason"]
    assert "status" not in outcome.row("blelloch")


@pytest.mark.parametrize("lanes", [4, 16])
def test_an_honest_driver_is_not_blamed(lanes):
    kernel = Mutant("mine", ANY, [("combine(prefix, total)", "total")], "reduce-then-scan").write()
    case = ["--kernel", kernel, "--n", 20_000, "--param", "ROWS=1", "--limit", "allocation_bytes=160000"]
    assert verify(*case, env=subgroups_of(lanes), code=1).row("mine")["status"] == "wrong"


def test_a_driver_that_ends_loops_early():
    kernel = Mutant("serial", ANY, [], parameters="{}", files={"scan.comp": SERIAL, "propagate.comp": SERIAL_DOWN})
    row = measure("--kernel", kernel.write(), "--n", 1000).row("serial")
    assert row["real_time"] > 0
    if lavapipe_version() >= 25:
        assert notes(row) == {}
        return
    assert "loop cap" in notes(row)["driver_fault"]
    reason = verify("--kernel", "./serial", "--n", 70_000, code=1).row("serial")["reason"]
    assert "after 65535 iterations" in reason
    assert "never written" in reason
    assert "race" not in reason


def test_outputs_that_vary_read_as_a_race_and_others_do_not():
    counting = [
        ("kernel.json", '"schedule"', '"keeps_state": true, "schedule"'),
        ("kernel.json", '"recursive"', '"single-pass"'),
        ("kernel.json", '{ "up": "scan.comp", "top": "scan.comp", "down": "propagate.comp" }', '{"top": "scan.comp"}'),
        ('#include "scanbench.glsl"', '#define STATE_BYTES 4\n#include "scanbench.glsl"'),
    ]
    varies = Mutant(
        "varies", ANY, counting + storing("y + (first + i == 9 ? atomicAdd(Words(pass.state).at[0], 1) + 1 : 0)")
    )
    steady = Mutant("steady", ANY, storing("y + uint(first + i == 9)"))
    outcome = verify("--kernel", f"{varies.write()},{steady.write()}", "--n", 20, code=1)
    assert "The same data gave different outputs: look for a race" in outcome.row("varies")["reason"]
    assert "race" not in outcome.row("steady")["reason"]


def test_swapped_operands_are_a_note_of_the_default_verify():
    swapped = Mutant("swapped", ANY, combining("combine(b, a)"))
    right = Mutant("right", ANY, [(SHARED, SHARED)])
    outcome = verify("--kernel", f"{swapped.write()},{right.write()}")
    assert "--type u32x2 --op affine" in notes(outcome.row("swapped"))["swapped_operands"]
    assert notes(outcome.row("right")) == {}


def test_a_size_too_large_to_try_is_named():
    kernel = Mutant("wide", ANY, [THREE_STEP], parameters='{"WORKGROUP_SIZE": [1024], "ITEMS": [8]}').write()
    shown = scanbench(
        "verify", "--device", "cpu", "--kernel", kernel, "--op", "xor", "--limit", "memory_bytes=1e8"
    ).stdout
    assert f"{8192**2 + 1}" in shown.split("note: some edge-case sizes")[1]
    assert "note: n = " in shown


def test_no_timed_scan_finds_its_last_answer_in_place():
    """A kernel could skip its work if it did. These raise the alarm instead, and the second shows that it is heard."""
    alarm = "if (pass.count == 99 && first + i == 98 && load_partial(98) == next) report_stall();"
    before = Mutant("before", ANY, [(STORE, alarm + STORE)])
    after = Mutant("after", ANY, [(STORE, STORE + alarm)])
    outcome = measure("--kernel", f"{before.write()},{after.write()}", "--n", 99, code=1)
    assert outcome.row("before")["iterations"] >= 3
    assert "real_time" not in outcome.row("after")


def test_a_timing_run_tries_small_sizes_once_and_keeps_the_verdict():
    kernel = Mutant("late", ANY, storing("y + uint(pass.count == 127)")).write()
    rows = [row for row in measure("--kernel", kernel, "--n", "10,20", code=1).rows.values() if row["kernel"] == "late"]
    assert [row["n"] for row in rows] == [10, 20]
    assert all(row["reason"].startswith("at n = 127, ") and "real_time" not in row for row in rows)
