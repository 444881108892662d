"""--bindings: one choice under the contract gives every kernel descriptors."""

import pytest

from divergence import instructions_of, spirv_of
from tool import FIXTURES, SCANS, altered_kernel, edit, measure, verify, with_first_statement

RELEASED = FIXTURES / "release-0.1.0" / "kernels"
DESCRIPTORS = ["--bindings", "descriptors"]


def test_every_kernel_is_clean_under_validation_over_pieces_and_changing_counts():
    limits = ["--limit", "allocation_bytes=192Ki,workgroups=5"]
    verify("--kernel", "all", "--mode", "exclusive,reduce", "--n", 40_001, *DESCRIPTORS, *limits, "--validate")
    assert len(verify("--kernel", "all", "--n", 6000, "--vary-n", *DESCRIPTORS).json["verified"]) == len(SCANS)


def test_it_is_an_axis_that_shows_only_away_from_its_default():
    rows = measure("--kernel", "reduce-then-scan", "--n", 5000, "--bindings", "all").rows
    plain = rows["reduce-then-scan/u32/add/inclusive/warm/5000"]
    bound = rows["reduce-then-scan/u32/add/inclusive/warm/5000/bindings:descriptors"]
    assert bound["bindings"] == "descriptors"
    assert bound["shader_hash"] != plain["shader_hash"]


def test_an_array_longer_than_a_binding():
    verify("--kernel", "reduce-then-scan", "--n", "2^25+1", *DESCRIPTORS)


def test_released_folders_that_keep_to_the_accessors_get_descriptors():
    folders = ",".join(str(RELEASED / name) for name in ("my-brent-kung", "my-arm-uvec4", "my-starter"))
    verify("--kernel", folders, "--n", 5000, *DESCRIPTORS, "--validate")


def test_a_kernel_with_addresses_of_its_own_is_an_error_until_its_manifest_says_so():
    def outcome(kernel):
        (row,) = verify("--kernel", kernel, "--n", 5000, *DESCRIPTORS, code=1).rows.values()
        return row["status"], "--bindings addresses" in row["reason"].split("Repeat")[0]

    aside = with_first_statement("aside", "if (pass.count == 0) Words(pass.target).at[0] = 0;")
    assert outcome(RELEASED / "my-lookback") == ("compile_error", True)
    assert outcome(aside) == ("compile_error", True)
    assert outcome(altered_kernel("broken", "barrier();", "barrier(;")) == ("compile_error", False)

    edit("aside/kernel.json", '"schedule"', '"needs_addresses": true, "schedule"')
    assert outcome(aside) == ("unsupported", True)
    verify("--kernel", aside, "--n", 5000)


@pytest.mark.parametrize(
    ("case", "aliased"),
    [
        ("lookback placement=in-place ROWS=1", {0, 1, 4}),
        ("lookback placement=in-place type=f16 ROWS=1", {0, 1, 4}),
        ("lookback ROWS=1", {1, 4}),
        ("subgroup IN_REGISTERS=0", {1, 2}),  # It reads back through binding 2 what it stored through binding 1.
    ],
)
def test_bindings_that_may_overlap_are_declared_as_aliased(case, aliased):
    (module,) = [path for path in spirv_of([f"{case} bindings=descriptors"]) if path.endswith(".top.spv")]
    marks = [operands for _, op, operands in instructions_of(module) if op == "OpDecorate"]
    is_aliased = {(int(mark[2]), [mark[0], "Aliased"] in marks) for mark in marks if mark[1] == "Binding"}
    assert {number for number, yes in is_aliased if yes} == aliased
    assert not {number for number, yes in is_aliased if not yes} & aliased
