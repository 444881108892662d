"""Users' own kernels: new, errors and tune."""

import json
import re
from pathlib import Path

import pytest

from tool import ROOT, SCANS, altered_kernel, edit, measure, read_json, scanbench, verify, with_first_statement


def failure_of(kernel, *args):
    row = verify("--kernel", kernel, "--n", 5, *args, code=1).row(kernel.removeprefix("./"))
    return row["status"], row["reason"]


def test_a_copy_of_any_kernel_is_the_same_code():
    for kernel in SCANS:
        scanbench("new", f"my {kernel} é", "--from", kernel)
    rows = verify("--kernel", ",".join(["all", *(f"./my {kernel} é" for kernel in SCANS)]), "--n", 1).json["verified"]
    assert [row["shader_hash"] for row in rows[:7]] == [row["shader_hash"] for row in rows[7:]]


def test_new_loses_nothing_and_names_stay_unique():
    scanbench("new", "a/mine")
    scanbench("new", "b/mine")
    assert "exists already" in scanbench("new", "a/mine", code=2).stderr
    assert "built-in" in scanbench("new", "Lookback", code=2).stderr
    assert "two kernels" in scanbench("--kernel", "a/mine,b/mine", code=2).stderr


def test_a_kernel_saved_on_windows_is_the_same_kernel():
    clean = verify("--kernel", altered_kernel("mine"), "--n", 5).row("mine")
    for old, new in (('"schedule": "recursive"', '"Schedule": "Recursive"'), ('"up"', '"UP"'), ('"ITEMS"', '"items"')):
        edit("mine/kernel.json", old, new)
    edit("mine/kernel.json", "[128, 256", '[128.0, "256"')
    for path in Path("mine").iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert verify("--kernel", "./mine", "--n", 5).row("mine") == clean


def test_a_kernel_is_found_by_its_manifest_and_listed():
    scanbench("new", "mine")
    assert [kernel["name"] for kernel in scanbench("kernels", "mine/kernel.json", "--json").json] == ["mine"]


def test_a_shader_needs_no_version_line():
    outcome = verify("--kernel", altered_kernel("mine", "#version 460", ""), "--n", 5)
    assert "built-ins" not in outcome.stderr


def test_a_compile_error_has_the_users_file_and_line():
    kernel = with_first_statement("mine", "  oops = 1;")
    line = Path("mine/scan.comp").read_text().splitlines().index("  oops = 1;") + 1
    status, reason = failure_of(kernel)
    assert status == "compile_error"
    assert reason.startswith(f"mine/scan.comp:{line}: error: 'oops'")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"schedule"', '"shedule"', 'did you mean "schedule"'),
        ('"recursive"', '"recursve"', 'did you mean "recursive"'),
        ('"down": "propagate.comp"', '"down": "gone.comp"', 'no file "gone.comp"'),
        (', "down": "propagate.comp"', "", '"down" is missing'),
        ('"ITEMS"', '"ITEMS 1\\n#define X"', "letters, digits"),
        ("[4, 8", '["4; oops", 8', "whole number"),
        ('"contract": 1', '"contract": 2', "contract 2"),
    ],
)
def test_a_bad_manifest_is_refused_by_name(old, new, message):
    error = scanbench("--kernel", altered_kernel("mine", old, new, "kernel.json"), code=2).stderr
    assert "kernel.json" in error
    assert message in error


def test_an_include_cycle_is_named():
    kernel = altered_kernel("mine", "shared Element", '#include "a.glsl"\nshared Element')
    Path("mine/a.glsl").write_text('#include "b.glsl"\n')
    Path("mine/b.glsl").write_text('#include "a.glsl"\n')
    assert re.search(r"include cycle: (mine/[ab].glsl) -> mine/[ab].glsl -> \1", failure_of(kernel)[1])


@pytest.mark.parametrize(
    ("old", "new", "flags", "status", "message"),
    [
        ("sums[WORKGROUP_SIZE]", "sums[100000]", [], "unsupported", "400000 bytes of shared memory"),
        ("uint id =", "double wide = 1;\nuint id =", ["--limit", "float64=0"], "unsupported", "shaderFloat64"),
        ("shared Element", "#error only on Tuesdays\nshared Element", [], "unsupported", "only on Tuesdays"),
        ("shared Element", '#include "gone.glsl"\nshared Element', [], "compile_error", "gone.glsl"),
        (
            "shared Element",
            "layout(binding = 0) buffer B { uint b; };\nshared Element",
            [],
            "compile_error",
            "descriptor",
        ),
        ("(WORKGROUP_SIZE * ITEMS)", "(2 * WORKGROUP_SIZE * ITEMS)", [], "compile_error", "must agree"),
    ],
)
def test_what_cannot_run_is_named_before_the_driver_sees_it(old, new, flags, status, message):
    found, reason = failure_of(altered_kernel("mine", old, new), *flags)
    assert found == status
    assert message in reason


def test_tune_picks_the_fastest_variant_that_verifies():
    """DELAY=0 is the quickest, but wrong at a size that tuning does not time. 4000 does ten times the work of 400."""
    delay = "for (uint i = 0; i < DELAY; ++i) atomicOr(Words(pass.status).at[0], 0u);"
    kernel = with_first_statement(
        "mine", f"if (pass.count == 1000) {delay} if (DELAY == 0 && pass.count == 42) return;"
    )
    edit(
        "mine/kernel.json",
        '"WORKGROUP_SIZE": [128, 256, 64, 8], "ITEMS": [4, 8, 2, 1]',
        '"WORKGROUP_SIZE": [8], "ITEMS": [4], "DELAY": [4000, 400, 0]',
    )
    tune = ["tune", "--device", "cpu", "--kernel", kernel, "--n", 1000, "--cache", "warm", "--out", "tuned.json"]
    assert "dropped DELAY=0" in scanbench(*tune).stdout
    row = measure("--kernel", kernel, "--n", 1000, "--profile", "tuned.json").row("mine")
    assert row["params"]["DELAY"] == 400
    assert row["name"].endswith("/1000")

    scanbench(*tune, "--type", "i32", "--param", "DELAY=1")
    assert [tuning["type"] for tuning in read_json("tuned.json")["tunings"]] == ["u32", "i32"]


def test_tune_stops_searching_when_the_budget_is_spent():
    case = ["--kernel", altered_kernel("mine"), "--n", "10,20,30", "--cache", "warm", "--budget", 0]
    lines = scanbench("tune", "--device", "cpu", *case).stdout.splitlines()
    tried = [int(line.split()[9]) for line in lines if line.startswith("mine")]
    assert tried[0] >= 4
    assert tried[1:] == [0, 0]
    assert [path.name for path in Path("results").iterdir()] == ["profiles"]  # Out of a report's way.


def test_a_tune_that_finds_nothing_writes_nothing():
    kernel = with_first_statement("mine", "return;")
    tune = ["tune", "--device", "cpu", "--kernel", kernel, "--n", 9, "--cache", "warm", "--budget", 0]
    Path("old.json").write_text("precious")
    scanbench(*tune, "--out", "new.json", code=1)
    scanbench(*tune, "--out", "old.json", "--force", code=1)
    assert sorted(path.name for path in Path().iterdir()) == ["mine", "old.json"]
    assert Path("old.json").read_text() == "precious"


def test_a_profile_applies_by_size_and_yields_to_param():
    ranges = '[{"from_n": 1, "params": {"WORKGROUP_SIZE": 64}}, {"from_n": 100, "params": {"WORKGROUP_SIZE": 128}}]'
    case = '"kernel": "blelloch", "type": "u32", "op": "add", "mode": "inclusive", "cache": "cold"'
    tuning = f'{{{case}, "ranges": {ranges}}}'
    device = '{"name": "x", "vendor_id": 1, "device_id": 1}'
    Path("p.json").write_text(f'{{"scanbench_profile": 1, "device": {device}, "tunings": [{tuning}]}}')

    def tiles(*flags):
        return [row["tile"] for row in verify("--kernel", "blelloch", "--n", "99,1e2", *flags).rows.values()]

    assert tiles("--profile", "p.json") == [128, 256]
    assert tiles("--profile", "p.json", "--param", "WORKGROUP_SIZE=8") == [16, 16]
    assert tiles("--profile", "p.json", "--type", "u64") == [1024, 1024]


GLSL_NAMES = re.compile(
    r"gl_\w+|GL_\w+|subgroup[A-Z]?\w*|atomic[A-Z]\w+|(?:un)?packUint2x32|[biu]?vec[234]|uint64_t|[xyzw]{1,4}"
    r"|(?:control|memory)Barrier|barrier|isnan|findLSB|bitfieldExtract|min|max|mix|all|u?int|bool|void|const|shared|struct|true|false"
    r"|out|inout|if|else|for|do|while|break|continue|return|unroll|dont_unroll"
    r"|define|undef|ifdef|ifndef|elif|endif|extension|require|version"
)


def undocumented_names(folder):
    """The includes and the names that a kernel uses, but that neither it, GLSL nor docs/contract.md defines."""
    quoted = re.findall(r"`([^`\n]+)`", (ROOT / "docs/contract.md").read_text())
    documented = set(quoted) | set(re.findall(r"pass\.\w+|\w+", " ".join(quoted)))
    text = "".join(path.read_text() for path in Path(folder).iterdir() if path.suffix in (".comp", ".glsl"))
    includes = {name for name in re.findall(r'#include "(.*?)"', text) if not Path(folder, name).exists()}
    code = re.sub(r"//.*|#(?:include|error).*|\w+##\w+", "", text)

    # A name is declared after a type, after a comma in the same statement, or by a macro's first line.
    declared = r"\b(?:struct|define|void|bool|u?int|[biu]vec[234]|[A-Z][a-z]\w*) (\w+)"
    own = set(re.findall(declared, code)) | set(re.findall(r", (\w+)(?= =|;|\[\w+\];|,.*;)(?![^(;]*\))", code))
    own |= set(re.findall(r"\w+", " ".join(re.findall(r"#define \w+\((.*?)\)", code))))
    own |= set(json.loads(re.sub(r"//.*", "", Path(folder, "kernel.json").read_text()))["parameters"])

    used = set(re.findall(r"pass\.\w+|\b[A-Za-z_]\w*", code))
    is_macro_of_case = re.compile(r"(?:TYPE|OP)_[A-Z0-9]+").fullmatch
    return {
        name
        for name in includes | used - own
        if not (name in documented or GLSL_NAMES.fullmatch(name) or is_macro_of_case(name))
    }


@pytest.mark.parametrize("source", [None, *SCANS])
def test_a_copy_stands_on_documented_names_and_its_own_files(source):
    assert undocumented_names(altered_kernel("mine", source=source)) == set()


def test_that_check_finds_private_names():
    uses = '#include "detail/stored.glsl"\nsums[0] = read_stored(pass.first_tile, SCANBENCH_REVERSE, position_of);'
    private = {"detail/stored.glsl", "read_stored", "pass.first_tile", "SCANBENCH_REVERSE", "position_of"}
    assert undocumented_names(with_first_statement("mine", uses)) == private
