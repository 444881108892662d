"""Any axis, narrow inputs, ragged rows and NaN, with NumPy as the judge."""

import json
import zlib
from pathlib import Path

import numpy as np
import pytest

from against_numpy import Kind, compare
from tool import BINARY, SMALL_TILE, altered_kernel, edit, measure, output_of, scanbench, subgroups_of, verify

FALLBACK = "lookback --param ROWS=2 --param WORKGROUP_SIZE=32 --param WITHHOLD=3"

# One compilation for each line, which then scans two arrays.
AGAINST_NUMPY = [
    (FALLBACK, 4, "columns f32 f32 max inclusive"),
    (FALLBACK, 8, "columns bf16 bf16 add exclusive reverse in-place init"),
    (FALLBACK, 16, "columns u8 i32 min reduce"),
    (FALLBACK, 4, "offsets i8 i64 min reduce reverse init"),
    (FALLBACK, 8, "offsets f16 f16 add reduce"),
    (FALLBACK, 16, "offsets f32 f32 add exclusive in-place"),
    (FALLBACK, 8, "flat i16 i32 max exclusive reverse"),
    (FALLBACK, 8, "flat bf16 f32 add select reverse"),
    ("lookback --param ROWS=2", 8, "rows bool u32 add inclusive"),
    ("reduce-then-scan --param ROWS=2", 8, "columns u32 u64 add inclusive reverse"),
    ("reduce-then-scan --param ROWS=2", 4, "offsets bf16 f32 add exclusive reverse init"),
    ("blelloch", 8, "offsets u16 u32 xor reduce"),
    ("harada", 4, "columns f64 f64 min exclusive in-place"),
    ("brent-kung", 8, "offsets i32 i64 add exclusive reverse"),
    ("arm-uvec4", 16, "flat u8 u32 and inclusive"),
    ("subgroup --param NATIVE=1 --param WORKGROUP_SIZE=64", 8, "flat f32 f32 min inclusive"),
    ("cpu", 8, "columns i16 i64 add reduce reverse init"),
    ("cpu", 8, "offsets f16 f32 max reduce"),
]


@pytest.mark.parametrize(("kernel", "lanes", "kind"), AGAINST_NUMPY)
def test_drawn_tensors_agree_with_numpy(kernel, lanes, kind):
    command = [BINARY, "verify", "--device", "cpu", "--kernel", *kernel.split()]
    for draw in range(2):
        compare(command, Kind.of(kind), zlib.crc32(kind.encode()) + draw, 6000, subgroups_of(lanes))


def names(*args):
    lines = scanbench("--kernel", "cpu", "--dry-run", *args).stdout.splitlines()
    return [line.split()[0].removeprefix("cpu/u32/add/inclusive/cold/") for line in lines if line.startswith("cpu/")]


def test_only_what_is_off_its_default_adds_to_a_name():
    assert names("--shape", "2x3x5", "--axis", "2,-1", "--out-type", "u32") == ["30/segments:rows:5"]
    assert names("--shape", "2x3x5", "--axis", "0,-2") == ["30/segments:columns:2x15", "30/segments:columns:3x5"]
    assert names("--shape", "6x1x1", "--axis", 0) == ["6/segments:rows:6"]
    assert names("--shape", "6", "--axis", 0, "--out-type", "U64") == ["6/out_type:u64"]
    assert not any("/bool/" in name or "/u8/" in name for name in names("--type", "all"))


def test_the_small_cases_that_anyone_would_try():
    def on_cpu(values, dtype, *flags):
        return output_of(np.array(values, dtype), *flags, kernel="cpu").tolist()

    np.save("offsets.npy", [0, 0, 2, 2, 3])
    assert on_cpu([[1, 2], [3, 4]], "i4", "--axis", 0) == [[1, 2], [4, 6]]
    assert on_cpu([True] * 300, bool)[-1] == 300
    assert on_cpu([4 * 10**9] * 2, "u4", "--out-type", "u64") == [4 * 10**9, 8 * 10**9]
    assert on_cpu([1, 2, 3], "i4", "--offsets", "offsets.npy", "--mode", "reduce") == [0, 3, 0, 3]
    for op in ("add", "max", "logaddexp"):
        assert np.isnan(on_cpu([1, np.nan, 2], "f4", "--op", op)).tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("offsets", "flags", "complaint"),
    [
        ([0, 4, 3, 6], "--input x.npy", "go down at index 2, from 4 to 3"),
        ([0, -1, 6], "--input x.npy", "go down at index 1, from 0 to -1"),
        ([1, 6], "--input x.npy", "at index 0 is 1"),
        ([0, 2, 5], "--input x.npy", "which is 6, and the last, at index 2, is 5"),
        ([0, 2**32 + 6], "--input x.npy", "at index 1, is 4294967302"),
        ([0.0, 6.0], "", "must be integers"),
        ([0, 0], "", "nothing to scan"),
        (None, "--shape 2x3 --axis 2", "the shape 2x3 has the axes from -2 to 1"),
        (None, "--input x.npy --axis 1", "a flat array has the axes from -1 to 0"),
        (None, "--n 100 --segments rows:10 --axis 0", "leave --segments out"),
        (None, "--axis last", "must be an axis"),
        (None, "--n 100 --segments columns:7x9", "a multiple of 63"),
        (None, "--type i8 --out-type u32", "of i8 must be i32 or i64"),
        (None, "--type u8 --placement in-place", "must have the input's type"),
    ],
)
def test_what_cannot_be_scanned_is_refused_with_its_cause(offsets, flags, complaint):
    np.save("x.npy", np.arange(6, dtype="i4"))
    np.save("offsets.npy", offsets or [])
    given = ["--offsets", "offsets.npy"] if offsets else []
    assert complaint in scanbench(*flags.split(), *given, "--dry-run", code=2).stderr


def test_a_flat_shape_among_others_is_one_case():
    listed = scanbench("--kernel", "copy", "--shape", "100,10x20", "--dry-run").stdout.split()
    assert [word.partition("cold/")[2] for word in listed if "/" in word] == ["100", "200/segments:rows:20"]


def test_a_raw_file_takes_a_shape_and_offsets_need_no_input():
    np.array([0, 2, 1, 0, 255, 1], np.uint8).tofile("mask.bin")
    saving = ["--kernel", "cpu", "--save-output", "y.npy"]
    verify(*saving, "--input", "mask.bin", "--type", "bool", "--shape", "3x2", "--axis", 0)
    assert np.load("y.npy").tolist() == [[0, 1], [1, 1], [2, 2]]
    np.array([0, 0, 70, 70, 100], np.uint32).tofile("offsets.bin")
    verify(*saving, "--offsets", "offsets.bin", "--mode", "reduce")
    assert (np.load("y.npy") == 0).tolist() == [True, False, True, False]
    np.array([0, 70, 100], np.int64).tofile("offsets.bin")
    assert "offsets.bin, read as u32" in scanbench("--offsets", "offsets.bin", code=2).stderr


def test_generated_offsets_are_skewed():
    flags = ["--type", "bool", "--mode", "reduce", "--segments", "offsets:16", "--n", 160_000, "--pattern", "masks:2"]
    verify("--kernel", "cpu", *flags, "--save-output", "y.npy")
    halves = np.load("y.npy")  # Half of a row's bools are set.
    assert len(halves) == 10_000
    assert np.median(halves) < 4 < 500 < halves.max()


@pytest.mark.parametrize("segments", ["columns:9x5", "offsets:9"])
def test_a_users_kernel_needs_no_line_of_its_own(segments):
    """At edge-case sizes, so in pieces too; and with descriptors."""
    case = ["--type", "i8", "--segments", segments, "--mode", "reduce", "--direction", "reverse"]
    done = verify("--kernel", altered_kernel("mine"), *case, "--bindings", "descriptors", "--pattern", "small:1")
    assert {note["code"] for note in done.row("mine").get("notes", [])} <= {"skipped_sizes"}


SHORT_COLUMNS = """#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int source[]; };
layout(binding = 1) writeonly buffer Out { ivec2 target[]; };
layout(push_constant) uniform Shape { uint segments, rows, columns; };
void main() {
  uint id = gl_GlobalInvocationID.x, at = id / columns * rows * columns + id % columns;
  ivec2 sum = ivec2(0);
  for (uint row = 0; row < rows && id < segments; ++row, at += columns) {
    uint carry, low = uaddCarry(uint(sum.x), uint(source[at]), carry);
    target[at] = sum = ivec2(low, sum.y + (source[at] >> 31) + int(carry));
  }
}"""


def test_a_plan_sees_the_shape_and_the_types_and_a_fault_is_placed_in_the_tensor():
    Path("plan").mkdir()
    family = {"segments": "columns:3x5", "out_type": "i64"}
    Path("plan/kernel.json").write_text(json.dumps({"contract": 2, "types": ["i32"], "family": family}))
    Path("plan/scan.comp").write_text(SHORT_COLUMNS)
    Path("plan/plan.lua").write_text(
        "assert(case.shape[case.axis + 1] == case.row_length and output.bytes == n * case.out_element_bytes)\n"
        'dispatch { "scan.comp", groups = ceil_div(case.batch * case.columns, 64), bind = { input, output },\n'
        "           push = { case.rows, case.row_length, case.columns } }"
    )
    case = ["--kernel", "./plan", "--shape", "2x3x7x4", "--axis", 2, "--pattern", "small:1"]
    assert verify(*case).row("plan")["shape"] == "2x3x7x4"
    edit("plan/scan.comp", "+ int(carry)", "+ int(carry) + int(id == 17 && row == 5)")
    assert "which is [1, 1, 5, 1] of 2x3x7x4 along axis 2" in verify(*case, code=1).row("plan")["reason"]
    edit("plan/scan.comp", "id == 17 && row == 5", "columns % 4 == 1 && rows > 7")  # Not in the manifest's own shape.
    assert "with columns:" in verify("--kernel", "./plan", code=1).row("plan")["reason"]


def test_only_a_kernel_that_claims_nan_is_given_one():
    kernel = altered_kernel("lossy", "void main() {", "#define combine(a, b) max(a, b)\nvoid main() {")
    case = ["--kernel", kernel, "--type", "f32", "--op", "max", "--n", 700]
    verify(*case)
    edit("lossy/kernel.json", '"schedule"', '"propagates_nan": true, "schedule"')
    assert "fails on a NaN" in verify(*case, code=1).row("lossy")["reason"]
    assert "NaN was not tried" in verify(*case, "--limit", "preserves_nan=0").stderr


def test_a_device_that_cannot_keep_nan_is_not_called_wrong():
    np.save("x.npy", np.array([1, np.nan, 2], "f4"))
    done = scanbench("verify", "--kernel", "blelloch", "--input", "x.npy", "--limit", "preserves_nan=0", code=3)
    assert "does not promise to keep NaN" in done.stderr


def test_narrow_inputs_need_no_narrow_storage():
    scanbench("inspect", "--kernel", "lookback,copy", "--type", "i16", *SMALL_TILE, "--save-spirv", "spirv")
    modules = [np.fromfile(path, np.uint32) for path in Path("spirv").rglob("*.spv")]
    capabilities = {int(words[at + 1]) for words in modules for at in range(5, 45, 2) if words[at] == 0x20011}
    assert 1 in capabilities  # Shader. The others are Int16, Int8, and storage of 16 and 8 bits.
    assert not capabilities & {22, 39, 4433, 4448}


def test_the_suite_runs_at_any_size_beside_its_copies():
    rows = measure("--config", "tensors", "--kernel", "cpu", "--n", 3001).rows.values()
    assert len({row["title"] for row in rows if row["kernel"] == "cpu" and row["fraction_of_copy"] > 0}) == 14


def test_the_last_keys_of_a_narrow_type_are_not_read_past_their_end():
    """Eight f16 have two quads of keys. The sanitizer runs on a copy of a kernel, and its last vector has three."""
    copy = ["--kernel", altered_kernel("mine", source="lookback"), *SMALL_TILE, "--param", "WINDOWS=0"]
    case = ["--type", "f16", "--segments", "keys:9", "--pattern", "small:0", "--param", "WITHHOLD=0"]
    row = verify(*copy, *case).row("mine")
    assert not row.get("notes")
