"""What a run prints and writes."""

import os
import pty
import re
import statistics
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from tool import FIXTURES, QUICK, ROOT, command, measure, read_json, scanbench, verify


def check_schema(document, name):
    jsonschema.validate(document, read_json(ROOT / "schemas" / f"{name}.schema.json"))


def test_a_plain_run_prints_a_table_and_writes_a_file():
    outcome = scanbench("--device", "cpu", "--kernel", "blelloch,harada", "--n", 4096, "--sample-time", 0)
    (path,) = Path("results").iterdir()
    for text in ("a CPU's", "spread", "GB/s", "Gelem/s", "of copy", "verified", "* fastest", str(path)):
        assert text in outcome.stdout
    assert "\r" not in outcome.stderr

    result = read_json(path)
    check_schema(result, "result")
    row, _, copy = result["benchmarks"]
    assert (row["name"], copy["name"]) == ("blelloch/u32/add/inclusive/cold/4096", "copy/u32/add/inclusive/cold/4096")
    assert row["real_time"] == statistics.median(row["samples_ns"])
    assert row["iterations"] == len(row["samples_ns"]) >= 3
    assert row["bytes_per_second"] == pytest.approx(2 * 4096 * 4 / row["real_time"] * 1e9, abs=1)
    assert row["fraction_of_copy"] == pytest.approx(copy["real_time"] / row["real_time"])
    assert row["params"] == {"PADDING": 1, "WORKGROUP_SIZE": 512}


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    subprocess.run(command("--device", "cpu", "--kernel", "copy", "--n", 1, *QUICK), stderr=theirs, check=True)
    assert b"\r[" in os.read(ours, 4096)


def test_a_reduction_counts_its_input_and_one_element():
    row = measure("--kernel", "blelloch", "--n", 1000, "--mode", "reduce").row("blelloch")
    assert row["bytes_per_second"] == pytest.approx(1001 * 4 / row["real_time"] * 1e9, abs=1)


def test_names_carry_only_what_the_user_set():
    flags = ["--param", "workgroup_size=64", "--param", "PADDING=0", "--param", "padding=1", "--subgroup-size", 8]
    assert set(measure("--kernel", "blelloch", "--n", 5, *flags).rows) == {
        "blelloch/u32/add/inclusive/warm/5/PADDING:0/WORKGROUP_SIZE:64/subgroup_size:8",
        "blelloch/u32/add/inclusive/warm/5/PADDING:1/WORKGROUP_SIZE:64/subgroup_size:8",
        "copy/u32/add/inclusive/warm/5",
    }


def test_the_home_folder_stays_out_of_the_file(tmp_path):
    scanbench("new", "broken")
    Path("broken/scan.comp").write_text("#version 460\nnonsense")
    outcome = measure("--kernel", tmp_path / "broken", "--n", 5, env={"HOME": str(tmp_path)}, code=1)
    assert "./broken" in outcome.json["context"]["scanbench"]["command"]
    assert str(tmp_path) not in outcome.stdout
    assert str(ROOT) not in outcome.stdout


def test_without_timestamps_the_row_says_so():
    outcome = measure("--kernel", "copy", "--n", 5, "--limit", "timestamp_bits=0")
    assert outcome.json["context"]["scanbench"]["timer"] == "host"
    assert "host_timer" in [warning["code"] for warning in outcome.row("copy")["warnings"]]


def test_shards_share_out_the_sweep():
    sweep = ["--kernel", "copy", "--n", "1..5:+1"]
    shards = [measure(*sweep, "--shard", f"{k}/2") for k in (1, 2)]
    assert sorted(row["n"] for shard in shards for row in shard.rows.values()) == [1, 2, 3, 4, 5]
    assert len({shard.json["context"]["scanbench"]["suite"]["hash"] for shard in shards}) == 1


def test_a_missing_feature_costs_only_its_cases():
    sweep = ["--kernel", "blelloch", "--type", "u64,u32", "--n", 5, "--limit", "int64=0"]
    outcome = measure(*sweep)
    check_schema(outcome.json, "result")
    assert "shaderInt64" in outcome.rows["blelloch/u64/add/inclusive/warm/5"]["reason"]
    assert outcome.rows["blelloch/u32/add/inclusive/warm/5"]["real_time"] > 0
    measure(*sweep, "--strict", code=1)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--kernel", "blelloch", "--n", 5, "--param", "WORKGROUP_SIZE=2048"], "maxComputeWorkGroupInvocations"),
        (["--kernel", "blelloch", "--n", "2^40", "--limit", "memory_bytes=1Gi"], "memory, and 1073741824 bytes"),
        (["--kernel", "blelloch", "--n", 5, "--subgroup-size", 64], "subgroups of 64"),
        (["--kernel", "cub", "--n", 5], "CUDA"),
    ],
)
def test_when_nothing_is_supported_the_exit_code_is_3(flags, cause):
    outcome = measure(*flags, code=3)
    assert outcome.row(flags[1])["status"] == "unsupported"
    assert cause in outcome.row(flags[1])["reason"]


def test_defaults_shrink_to_the_smallest_device_that_vulkan_allows():
    outcome = verify("--n", 9001, "--type", "u32x4", "--limit", "invocations=128,shared_bytes=16Ki")
    assert max(row["params"]["WORKGROUP_SIZE"] for row in outcome.rows.values()) == 128


def test_google_benchmarks_own_compare_reads_two_files():
    for name in ("a.json", "b.json"):
        Path(name).write_text(measure("--kernel", "blelloch", "--n", 100).stdout)
    compare = [sys.executable, "-B", "/usr/share/benchmark/compare.py", "--no-color", "benchmarks", "a.json", "b.json"]
    assert "blelloch/u32/add/inclusive/warm/100 " in subprocess.check_output(compare, text=True)


def test_shipped_files_match_their_schemas():
    patterns = {
        "configs/*.json": "config",
        "kernels/*/kernel.json": "kernel",
        "resources/**/kernel.json": "kernel",
        "results/drawn/*.json": "result",
        "results/reference/*.json": "result",
    }
    for pattern, schema in patterns.items():
        paths = list(ROOT.glob(pattern))
        assert paths, pattern
        for path in paths:
            lines = [line for line in path.read_text().splitlines() if not line.strip().startswith("//")]
            Path("plain.json").write_text("\n".join(lines))
            check_schema(read_json("plain.json"), schema)


def test_the_config_schema_has_every_flag():
    helps = "".join(scanbench(*words, "--help").stdout for words in ([], ["verify"], ["tune"], ["ab"]))
    flags = set(re.findall(r"^ {2,10}--([a-z-]+)", helps, re.MULTILINE))  # The indent differs among releases of CLI11.
    keys = set(read_json(ROOT / "schemas/config.schema.json")["properties"])
    whole_configs = {"config", "draw", "draw-size", "print-config"}
    assert keys - {"suite", "workloads", "$schema"} == flags - whole_configs - {"version"}


def test_files_of_format_1_still_open():
    folder = FIXTURES / "format-1"
    assert "24 cases" in scanbench("--config", folder / "config.json", "--dry-run").stdout
    cases = scanbench("compare", folder / "result.json", folder / "result.json", "--format", "json").json["cases"]
    assert [case.get("base_ns") for case in cases] == [221311.5, 128726, None]
    row = verify("--kernel", folder / "my-scan", "--n", 1000, "--profile", folder / "profile.json").row("my-scan")
    assert row["params"] == read_json(folder / "profile.json")["tunings"][0]["ranges"][0]["params"]
