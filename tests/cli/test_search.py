"""What verify finds by crossing sizes, patterns, rows, parameters and subgroup sizes, and what it leaves alone."""

import json
import random
import shlex
import shutil
from pathlib import Path

import jsonschema
import numpy as np
import pytest

from mutants import Mutant, combining, loading, storing, totalling
from tool import ROOT, SCANS, edit, measure, read_json, scanbench, search, subgroups_of, verify

EIGHT = {"LP_NATIVE_VECTOR_WIDTH": "256"}  # One subgroup size, where the others are beside the point.
WHOLE_BLOCKS = 'if n % {} ~= 0 then unsupported("whole blocks only") end\n'


def three_pass(name, *edits, plan="", **manifest):
    shutil.copytree(ROOT / "examples/three-pass", name)
    for file, old, new in edits:
        edit(Path(name) / file, old, new)
    Path(name, "plan.lua").write_text(plan + Path(name, "plan.lua").read_text())
    Path(name, "kernel.json").write_text(json.dumps(read_json(f"{name}/kernel.json") | manifest))
    return f"./{name}"


def serial(name, body, declarations="", plan="", **manifest):
    """A scan in which invocation i works out output i alone. It takes few elements."""
    Path(name).mkdir()
    Path(name, "scan.comp").write_text(f"""#version 450
layout(local_size_x = 256) in;
layout(push_constant) uniform Push {{ uint n, row; }};
{declarations}
void main() {{ uint i = gl_GlobalInvocationID.x; if (i >= n) return; {body} }}""")
    bind = "{ input, output, marks }" if "binding = 2" in declarations else "{ input, output }"
    dispatch = f'dispatch {{ "scan.comp", groups = ceil_div(n, 256), bind = {bind}, push = {{ n, case.row_length }} }}'
    Path(name, "plan.lua").write_text(f'if n > 2000 then unsupported("too slow") end\n{plan}\n{dispatch}')
    Path(name, "kernel.json").write_text(json.dumps({"contract": 2} | manifest))
    return f"./{name}"


def arrays(element):
    return f"layout(binding = 0) buffer X {{ {element} x[]; }}; layout(binding = 1) buffer Y {{ {element} y[]; }};"


def reason_of(kernel, *args, env=EIGHT):
    """Why it is wrong. The command under the failure must repeat it."""
    row = search("--kernel", kernel, *args, env=env, code=1).row(kernel[2:])
    assert row["status"] == "wrong"
    again = shlex.split(row["reason"].split("Repeat it with: scanbench ")[1])
    assert " wrong" in scanbench(*again, env=env, code=1).stdout
    return row["reason"]


def test_a_compensated_sum_turns_infinity_into_nan():
    body = "precise float s = 0, c = 0; for (uint j = 0; j <= i; ++j) "
    body += "{ precise float v = x[j] - c, t = s + v; c = (t - s) - v; s = t; } y[i] = s;"
    assert "an infinity" in reason_of(serial("kahan", body, arrays("float"), types=["f32"]))


def test_a_recurrence_by_division_fails_on_decaying_gates():
    body = "double p = 1, s = 0; vec2 plain = vec2(1, 0); bool zero = false; for (uint j = 0; j <= i; ++j) {"
    body += "p *= x[j].x; s += x[j].y / p; zero = zero || x[j].x == 0; "
    body += "plain = vec2(plain.x * x[j].x, plain.y * x[j].x + x[j].y); }"
    body += "y[i] = zero || isinf(plain.y) || p != 0 ? plain : vec2(p, p * s);"
    assert "gates" in reason_of(serial("divides", body, arrays("vec2"), types=["f32x2"], ops=["affine"]))


ROWS = "uint s = 0; for (uint j = {}; j <= i; ++j) s += x[j]; y[i] = s;"


def test_other_row_lengths_than_the_manifest_s_are_tried():
    body = ROWS.format("i < row || row <= 256 ? i / row * row : max(i / row * row, i - min(i, 255))")
    kernel = serial("rows", body, arrays("uint"), family={"segments": "rows:64"})
    assert reason_of(kernel).startswith("with rows of ")
    edit("rows/kernel.json", '"family"', '"assumes": {"row_length_at_most": 256}, "family"')
    search("--kernel", kernel, env=EIGHT)


@pytest.mark.parametrize("length", [1000, 997])
def test_a_plan_that_takes_whole_rows_only_is_verified(length):
    plan = WHOLE_BLOCKS.format("case.row_length")
    kernel = serial("whole", ROWS.format("i / row * row"), arrays("uint"), plan, family={"segments": f"rows:{length}"})
    assert search("--kernel", kernel, env=EIGHT).row("whole")["coverage"]["largest_n"] >= 2 * length


def test_keys_compared_as_floats():
    keys = arrays("uint") + "layout(binding = 2) buffer K { uint k[]; };"
    body = "uint j = i, s = x[i]; while (j > 0 && float(k[j - 1]) == float(k[j])) s += x[--j]; y[i] = s;"
    kernel = serial("floaty", body, keys, family={"segments": "keys:20"})
    assert "large neighbours" in reason_of(kernel, "--pattern", "keys")


@pytest.mark.parametrize("seed", random.Random(27).sample(range(1000), 2))
def test_patterns_reach_the_upper_levels(seed):
    reason_of(three_pass("upper", ("sums.comp", "offset += sum", "offset += max(sum, 1u)")), "--seed", seed)


@pytest.mark.parametrize("step", [256, 1000])
def test_a_declined_size_moves_and_keeps_its_patterns(step):
    plan = WHOLE_BLOCKS.format(step)
    reason_of(three_pass("wrong", ("sums.comp", "total += sums[i]", "total += max(sums[i], 1u)"), plan=plan))
    assert "notes" not in verify("--kernel", three_pass("right", plan=plan)).row("right")


def test_a_kernel_that_stays_within_one_tile_is_not_verified_unless_it_says_so():
    plan = 'if n > 256 then unsupported("one block") end\n'
    row = verify("--kernel", three_pass("short", plan=plan), code=1).row("short")
    assert row["status"] == "unsupported"
    assert "could not be tried beyond one tile" in row["reason"]
    row = verify("--kernel", three_pass("stated", plan=plan, assumes={"n_at_most": 256})).row("stated")
    assert (row["coverage"]["largest_n"], row["assumes"]) == (256, {"n_at_most": 256})


def test_every_listed_value_of_a_parameter_is_tried():
    parameters = '{"WORKGROUP_SIZE": [32], "ITEMS": [4, 3, 2]}'
    kernel = Mutant("odd", "", storing("y + uint(ITEMS == 3 && x == 0)"), parameters=parameters).write()
    assert "It fails with ITEMS=3" in reason_of(kernel)
    verify("--kernel", kernel)


FROM_16_LANES = Mutant("wide", "", storing("y + uint(SUBGROUP_SIZE < 16 && first + i == 200)"))


def test_the_verdict_says_at_which_subgroup_sizes_a_kernel_is_right():
    subgroups_of(16)
    kernel = FROM_16_LANES.write()
    assert "Wrong at 4 and 8 lanes, right at 16" in reason_of(kernel, env={})
    assert "Wrong at 4 and 8 lanes, right at 16" in measure("--kernel", kernel, "--n", 9, code=1).row("wide")["reason"]
    assert measure("--kernel", kernel, "--n", 300, "--subgroup-size", 16).row("wide")["subgroup_size"] == 16
    edit("wide/kernel.json", '"schedule"', '"assumes": {"subgroup_sizes": [16, 32]}, "schedule"')
    assert search("--kernel", kernel).row("wide")["coverage"]["subgroup_sizes"] == [16]
    assert "assumes subgroups of 16 or 32" in search("--kernel", kernel, env=EIGHT, code=1).row("wide")["reason"]


def test_a_mistake_at_another_subgroup_size_alone_is_found():
    kernel = Mutant("narrow", "", storing("y + uint(SUBGROUP_SIZE == 4 && x == 0)")).write()
    assert "Wrong at 4 lanes, right at 8" in reason_of(kernel, env={})


def test_verified_says_what_it_covers():
    subgroups_of(16)
    outcome = search("--kernel", ROOT / "examples/three-pass")
    assert "verified up to n = 1048577, in subgroups of 4, 8 and 16, on a CPU driver" in outcome.stderr
    coverage = {"largest_n": 1048577, "subgroup_sizes": [4, 8, 16], "cpu_driver": True}
    assert outcome.row("three-pass")["coverage"] == coverage
    jsonschema.validate(outcome.json, read_json(ROOT / "schemas/result.schema.json"))


def thirty_bits(name, assumes="{}"):
    manifest = ("kernel.json", '"schedule"', f'"assumes": {assumes}, "schedule"')
    return Mutant(name, "", [*totalling("running & 0x3FFFFFFFu"), manifest]).write()


def test_a_scan_with_30_bit_totals_is_pointed_to_assumes():
    kernel = thirty_bits("flags")
    assert '"totals_below": "2^30"' in reason_of(kernel)
    np.save("small.npy", np.arange(1000, dtype=np.uint32))
    reason = verify("--kernel", kernel, "--input", "small.npy", code=1).row("flags")["reason"]
    assert reason.startswith("small.npy passed, but generated data did not (ordinary data")
    assert '"assumes"' in reason


def test_a_size_that_the_device_cannot_hold_is_not_verified_by_a_shorter_array_in_other_subgroups():
    said = scanbench("verify", "--device", "cpu", "--kernel", ROOT / "examples/three-pass", "--n", "2^26", code=3)
    assert "0 verified, 0 failed, 1 unsupported" in said.stdout


def test_it_is_verified_and_timed_within_its_bound_and_no_further():
    kernel = thirty_bits("stated", '{"totals_below": "2^30", "n_multiple_of": 64}')
    search("--kernel", kernel, "--mode", "all", env=EIGHT)
    outcome = measure("--kernel", f"{kernel},harada", "--n", "6400,6401")
    assert outcome.rows["stated/u32/add/inclusive/warm/6400"]["assumes"] == {"totals_below": 2**30, "n_multiple_of": 64}
    assert "assuming totals below 2^30 and n a multiple of 64" in outcome.stderr
    assert "assumes n a multiple of 64" in outcome.rows["stated/u32/add/inclusive/warm/6401"]["reason"]
    np.save("large.npy", np.full(64, 2**25, np.uint32))
    assert (
        "index 31 takes the total" in verify("--kernel", kernel, "--input", "large.npy", code=1).row("stated")["reason"]
    )
    reason_of(thirty_bits("boastful", '{"totals_below": "2^31"}'))


def test_a_kernel_that_assumes_finite_values_gets_no_infinity():
    kernel = Mutant("clamps", "", loading("clamp(x, -3e38, 3e38)")).write()
    assert "times" not in reason_of(kernel, "--type", "f32", "--pattern", "infinities")
    edit("clamps/kernel.json", '"schedule"', '"assumes": {"finite": true}, "schedule"')
    edit("clamps/scan.comp", "-3e38, 3e38", "-3.4028235e38, 3.4028235e38")
    verify("--kernel", kernel, "--type", "f32", "--op", "add,max")


@pytest.mark.parametrize(
    ("assumes", "said"),
    [
        ('{"total_below": 5}', 'did you mean "totals_below"'),
        ('{"subgroup_sizes": [24]}', "24 is no power of two"),
        ('{"n_multiple_of": 0}', "n_multiple_of"),
        ('{"n_multiple_of": 8, "n_at_most": 4}', "no size is left"),
    ],
)
def test_a_bad_assumption_is_named(assumes, said):
    assert said in scanbench("kernels", thirty_bits("bad", assumes), code=2).stderr


def operator(name, element, identity, glsl, lua, sample, more=""):
    Path(name).mkdir()
    Path(name, "operator.glsl").write_text(f"""struct Element {{ {element} v; }};
Element identity() {{ return Element({identity}); }}
Element combine(Element a, Element b) {{ return Element({glsl}); }}""")
    Path(name, "operator.lua").write_text(f"""{more}
function identity() return {{ v = {identity} }} end
function combine(a, b) return {{ v = {lua} }} end
function sample(random) return {{ v = {sample} }} end""")
    return f"./{name}"


def test_a_lost_carry_shows_under_an_operator_whose_samples_saturate():
    bits = operator("bits", "uint", "0", "a.v | b.v", "a.v | b.v", "random()")
    kernel = Mutant("drops", "", totalling("choose(tile == 0, running, identity())")).write()
    reason_of(kernel, "--op", bits)
    late = Mutant("late", "", totalling("choose(pass.count == 90000 && tile > 99, identity(), running)")).write()
    assert measure("--kernel", late, "--op", bits, "--n", 90_000, code=1).row("late")["status"] == "wrong"
    verify("--kernel", "blelloch", "--op", bits, "--segments", "none,flags:9")


def test_a_float_sum_that_cancels_is_within_its_tolerance():
    sample = "(random() / 2^32 - 0.5) * 200"
    total = operator("total", "float", "0.0", "a.v + b.v", "a.v + b.v", sample, "tolerance = 1e-4")
    assert len(verify("--kernel", "all", "--op", total, "--n", 60_000).json["verified"]) == len(SCANS)
    reason_of(Mutant("drops", "", totalling("choose(tile == 3, identity(), running)")).write(), "--op", total)


def test_a_hint_needs_evidence():
    naive = Mutant("naive", "", combining("log(exp(a) + exp(b))")).write()
    assert "exclusive" not in reason_of(naive, "--type", "f32", "--op", "logaddexp")
    half = Mutant("half", "", combining("unpackHalf2x16(packHalf2x16(vec2(a + b))).x")).write()
    assert "times" not in reason_of(half, "--type", "f16")
    assert "That is the exclusive scan" in reason_of(three_pass("other", modes=["inclusive"]))


def test_a_pattern_that_cannot_be_tried_is_refused():
    assert 'did you mean "gates"' in verify("--kernel", "blelloch", "--pattern", "gate", code=2).stderr
    assert "does not suit" in verify("--kernel", "blelloch", "--pattern", "gates", code=2).stderr
