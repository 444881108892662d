"""A shader that does not compile is a compile error, whatever the case. Only a manifest or #error declines one."""

import shutil
from pathlib import Path

import pytest

from tool import BUILD, altered_kernel, edit, scanbench, verify, with_first_statement


def statuses(outcome):
    return {(row["type"], row["op"]): row.get("status", "verified") for row in outcome.rows.values()}


@pytest.mark.parametrize(
    ("file", "sweep", "broken"),
    [
        ("logaddexp.glsl", "--type f32 --op add,logaddexp", ("f32", "logaddexp")),
        ("narrow.glsl", "--type f32,bf16", ("bf16", "add")),
        ("stored.glsl", "--type f32,f16", ("f16", "add")),
    ],
)
def test_a_syntax_error_in_an_include_of_the_tool_fails_verify_and_inspect(file, sweep, broken):
    shutil.copytree(BUILD / "share/scanbench", "tool/share/scanbench")
    shutil.copy(BUILD / "scanbench", "tool")
    with Path("tool/share/scanbench/kernels/include/detail", file).open("a") as source:
        source.write("not a program;\n")

    flags = ["--device", "cpu", "--kernel", "harada", "--n", 5, *sweep.split()]
    outcome = scanbench("verify", *flags, "--out", "-", code=1, executable="tool/scanbench")
    assert statuses(outcome) == {("f32", "add"): "verified", broken: "compile_error"}
    shown = scanbench("inspect", *flags, code=1, executable="tool/scanbench").stdout
    assert "compile_error" in shown
    assert file in shown


@pytest.mark.parametrize(
    ("condition", "case"),
    [
        ("TYPE_F32X2", "--type f32x2"),
        ("OP_LOGADDEXP", "--type f32 --op logaddexp"),
        ("OP_OWN", "--op ./matrix"),
        ("OP_AFFINE", "--segments rows:3"),  # Segments ask for a kernel that takes affine.
        ("SCANBENCH_ADAPTED", "--direction reverse"),
        ("SCANBENCH_ADAPTED", "--mode select"),
        ("SCANBENCH_IN_PLACE", "--placement in-place"),
        ("1", "--bindings descriptors"),
    ],
)
def test_an_error_that_only_one_case_meets_is_not_excused_but_a_refusal_is(condition, case):
    scanbench("new", "matrix", "--operator")
    for line, status, code in (("oops;", "compile_error", 1), ("#error not this", "unsupported", 3)):
        kernel = with_first_statement(status, f"#if {condition}\n{line}\n#endif")
        outcome = scanbench(
            "verify", "--device", "cpu", "--kernel", kernel, "--n", 5, *case.split(), "--out", "-", code=code
        )
        assert outcome.row(status)["status"] == status


def test_an_error_on_a_path_that_only_stress_takes_is_found():
    kernel = with_first_statement("mine", "#if RARE\noops;\n#endif")
    edit("mine/kernel.json", '"ITEMS": [4, 8, 2, 1] }', '"ITEMS": [4], "RARE": [0] }, "stress": [{ "RARE": 1 }]')
    assert verify("--kernel", kernel, code=1).row("mine")["status"] == "compile_error"


@pytest.mark.parametrize("bindings", ["addresses", "descriptors"])
def test_a_kernel_that_bypasses_load_is_told_how_to_decline_the_other_kinds_of_scan(bindings):
    read = "MEMORY_SOURCE_QUAD(MEMORY_PLACE(source, 0), 0).x"
    kernel = with_first_statement("mine", f"if (pass.count == 0) sums[0] = Element({read});")
    case = ["--kernel", kernel, "--n", 5, "--bindings", bindings]
    verify(*case)
    row = verify(*case, "--direction", "reverse", code=1).row("mine")
    assert row["status"] == "compile_error"
    assert "#if SCANBENCH_ADAPTED" in row["reason"]


def test_a_copy_of_lookback_with_private_names_of_the_last_release_is_told_the_upgrade_step():
    kernel = altered_kernel("old", "SCANBENCH_VALUE_BYTES", "SCANBENCH_PLAIN_BYTES", source="lookback")
    row = verify("--kernel", kernel, "--n", 5, code=1).row("old")
    assert row["status"] == "compile_error"
    assert "scanbench new NAME --from lookback" in row["reason"]
