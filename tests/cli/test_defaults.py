"""A kernel's rule for its defaults, and the suite that tests lookback's."""

import json
from pathlib import Path

from tool import FIXTURES, altered_kernel, edit, measure, read_json, scanbench, verify, with_first_statement

BY_SIZE = "return { ITEMS = n < 100 and 1 or n < 5000 and 2 or 4, WORKGROUP_SIZE = 8 }"


def with_rule(kernel, rule):
    edit(Path(kernel) / "kernel.json", '"schedule"', '"defaults": "rule.lua", "schedule"')
    (Path(kernel) / "rule.lua").write_text(rule)
    return kernel


def test_a_kernels_rule_picks_its_defaults_and_flags_override_it():
    kernel = with_rule(altered_kernel("ruled"), "")

    def row_under(rule, *flags, code=0):
        Path("ruled/rule.lua").write_text(rule)
        return verify("--kernel", kernel, "--n", 5, *flags, code=code).row("ruled")

    usual = row_under("return { ITEMS = case.element_bytes // 2, SUBGROUP_SIZE = device.min_subgroup_size }")
    assert usual["params"]["ITEMS"] == 2
    assert "cannot run subgroups of 3" in row_under("return { SUBGROUP_SIZE = 3 }", code=1)["reason"]
    flags = ["--subgroup-size", usual["subgroup_size"], "--param", "ITEMS=8"]
    assert row_under("return { ITEMS = 1, SUBGROUP_SIZE = 3 }", *flags)["params"]["ITEMS"] == 8
    assert "there is no parameter ITEM" in row_under("return { ITEM = 1 }", code=1)["reason"]


def test_defaults_follow_the_count_within_one_run():
    rows = measure("--kernel", with_rule(altered_kernel("ruled"), BY_SIZE), "--n", "5000,99,100,4999").rows.values()
    tiles = {row["n"]: row["tile"] for row in rows if row["kernel"] == "ruled"}
    assert tiles == {99: 8, 100: 16, 4999: 16, 5000: 32}


def test_the_variant_for_one_range_of_counts_is_checked_at_all_of_them():
    wrong = with_first_statement("ruled", "if (ITEMS == 2 && pass.count > 50000) return;")
    kernel = with_rule(wrong, BY_SIZE)
    assert "--param ITEMS=2" in verify("--kernel", kernel, code=1).row("ruled")["reason"]
    assert measure("--kernel", kernel, "--n", 200, code=1).row("ruled")["status"] == "wrong"
    varied = verify("--kernel", kernel, "--n", 10**5, "--vary-n").row("ruled")
    assert varied["params"]["ITEMS"] == 4


def test_the_wide_suite_has_over_300_odd_cases_from_hundreds_to_1e8():
    listed = scanbench("--config", "wide", "--dry-run").stdout.split()
    cases = [name.split("/") for name in listed if name.startswith("lookback/")]
    sizes = [int(case[5]) for case in cases]
    assert len(cases) == 360
    assert all(n % 2 == 1 for n in sizes)
    assert min(sizes) < 300
    assert 0.99e8 < max(sizes) < 1e8
    assert {case[3] for case in cases} == {"inclusive", "exclusive", "reduce", "select"}


def test_a_profile_takes_the_place_of_the_rule():
    kernel = with_rule(altered_kernel("ruled"), BY_SIZE)
    profile = read_json(FIXTURES / "format-1/profile.json")
    ranges = [{"from_n": 1, "params": {"ITEMS": 8}}, {"from_n": 10, "params": {}}]
    profile["tunings"] = [profile["tunings"][0] | {"kernel": "ruled", "ranges": ranges}]
    Path("tuned.json").write_text(json.dumps(profile))
    row = verify("--kernel", kernel, "--n", 9, "--profile", "tuned.json").row("ruled")
    assert row["params"] == {"ITEMS": 8, "WORKGROUP_SIZE": 128}
    without_params = verify("--kernel", kernel, "--n", 10, "--profile", "tuned.json").row("ruled")
    assert without_params["params"] == {"ITEMS": 1, "WORKGROUP_SIZE": 8}


def test_only_a_single_pass_may_have_fewer_workgroups_than_tiles():
    kernel = altered_kernel("few", "#version 460", "#version 460\n#define SCANBENCH_MOST_WORKGROUPS 4")
    assert "for a single pass only" in verify("--kernel", kernel, "--n", 9, code=1).row("few")["reason"]
