"""scanbench compare, on the fixture's file with made-up samples."""

import copy
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tool import FIXTURES, read_json, scanbench

HOSTILE = "</script><b>|=1+1"


def steady(ns):
    return [ns * (1 + i / 1e4) for i in range(-10, 11)]


def write(path, cases, **run):
    """`cases` maps "kernel" or "kernel/KEY:value" to its samples, or to a status."""
    result = read_json(FIXTURES / "format-1/result.json")
    template = result["benchmarks"][0]
    result.update(benchmarks=[], not_measured=[])
    result["context"]["scanbench"].update(run)
    for case, outcome in cases.items():
        kernel, slash, settings = case.partition("/")
        row = copy.deepcopy(template) | {
            "kernel": kernel,
            "name": f"{kernel}/f32/add/inclusive/warm/1000{slash}{settings}",
        }
        if isinstance(outcome, str):
            del row["real_time"]
            result["not_measured"].append(row | {"status": outcome, "reason": HOSTILE})
        else:
            result["benchmarks"].append(row | {"samples_ns": outcome})
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(json.dumps(result))
    return path


def compare(base, new, *flags, code=0):
    report = scanbench(
        "compare", write("a.json", base), write("b.json", new), "--format", "json", *flags, code=code
    ).json
    return {case["name"].split("/")[0]: case for case in report["cases"]}


@pytest.mark.parametrize(
    ("new", "verdict", "code"),
    [
        (steady(1.02e6), "same", 0),
        (steady(1.05e6), "slower", 1),
        (steady(0.95e6), "faster", 0),
        ([0.9e6, 1.05e6, 1.2e6], "inconclusive", 0),
        ("wrong", "failed", 1),
        ("unsupported", "missing", 1),
    ],
)
def test_verdicts(new, verdict, code):
    assert compare({"a": steady(1e6)}, {"a": new}, code=code)["a"]["verdict"] == verdict


def test_the_threshold_and_strictness():
    assert compare({"a": steady(1e6)}, {"a": steady(1.05e6)}, "--threshold", "10%")["a"]["verdict"] == "same"
    compare({"a": steady(1e6)}, {"a": [0.9e6, 1.05e6, 1.2e6]}, "--strict", code=4)


def test_a_change_below_the_noise_between_processes_is_not_called():
    assert compare({"a": steady(3000)}, {"a": steady(3200)})["a"]["verdict"] == "same"
    assert compare({"a": steady(3000)}, {"a": steady(3400)}, code=1)["a"]["verdict"] == "slower"


def test_cases_that_come_and_go():
    base = {"kept": steady(1e6), "gone": steady(1e6), "broken": "wrong", "mended": "wrong"}
    new = {"kept": steady(1e6), "broken": "wrong", "mended": steady(1e6), "newly": "crashed"}
    verdicts = {name: case["verdict"] for name, case in compare(base, new, code=1).items()}
    assert verdicts == {"kept": "same", "gone": "missing", "broken": "unmeasured", "mended": "added", "newly": "failed"}


def test_it_says_when_copy_moved_too():
    base = {"a": steady(2e6), "copy": steady(1e6)}
    assert "copy moved too" in compare(base, {"a": steady(2.2e6), "copy": steady(1.1e6)}, code=1)["a"]["note"]
    assert compare(base, {"a": steady(2.2e6), "copy": steady(1e6)}, code=1)["a"]["note"] == ""


def test_parameters_part_cases_unless_ignored():
    base, new = {"a": steady(1e6), "copy": steady(1e6)}, {"a/ROWS:2": steady(1.1e6), "copy": steady(1e6)}
    assert "no case in common" in scanbench("compare", write("a.json", base), write("b.json", new), code=2).stderr
    assert compare(base, new, "--ignore-params", code=1)["a"]["verdict"] == "slower"


def test_another_device_or_an_unfinished_file_needs_force():
    cases = {"a": steady(1e6)}
    device = read_json(write("a.json", cases))["context"]["scanbench"]["device"] | {"name": "another"}
    for path in (write("b.json", cases, device=device), write("c.json", cases, complete=False)):
        assert "--force" in scanbench("compare", "a.json", path, code=2).stderr
        assert "warning" in scanbench("compare", "a.json", path, "--force").stdout


def test_a_folder_of_shards_is_one_run():
    write("whole.json", {"a": steady(1e6), "b": steady(1e6)})
    write("shards/1.json", {"a": steady(1e6)}, shard=[1, 2])
    assert "1 of 2 shards" in scanbench("compare", "whole.json", "shards", code=2).stderr
    write("shards/2.json", {"b": steady(1e6)}, shard=[2, 2])
    assert "2 same" in scanbench("compare", "whole.json", "shards").stdout
    write("shards/3.json", {"b": steady(1e6)}, shard=[2, 2])
    assert "not another shard" in scanbench("compare", "whole.json", "shards", code=2).stderr


def test_users_text_stays_text():
    files = [write("a.json", {"a": steady(1e6)}), write("b.json", {"a": "wrong"}, label=HOSTILE)]
    junit = ElementTree.fromstring(scanbench("compare", *files, "--format", "junit", code=1).stdout)
    assert junit.find(".//property[@name='new']").get("value").startswith(HOSTILE)
    assert junit.find(".//failure").get("message").endswith(HOSTILE)
    assert junit.find("testsuite").get("failures") == "1"

    html = MarkdownIt().enable("table").render(scanbench("compare", *files, "--format", "markdown", code=1).stdout)
    assert "<b>" not in html
    assert "<td>wrong: &lt;/script&gt;&lt;b&gt;|=1+1</td>" in html


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: '{"context": {}, "benchmarks": []}', "not a scanbench result"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer scanbench"),
        (lambda text: text.replace('"samples_ns": [', '"samples_ns": [0, '), "positive times"),
    ],
)
def test_a_bad_file_is_refused_by_name(damage, cause):
    Path("bad.json").write_text(damage(Path(write("a.json", {"a": steady(1e6)})).read_text()))
    error = scanbench("compare", "a.json", "bad.json", code=2).stderr
    assert "bad.json" in error
    assert cause in error


def test_a_file_over_the_limit_is_refused_unread():
    with Path("huge.json").open("wb") as file:
        file.truncate(2**30 + 1)
    assert "limit of 1 GiB" in scanbench("compare", "huge.json", "huge.json", code=2).stderr


def repeats(folder, factors, **others):
    for i, factor in enumerate(factors):
        write(f"{folder}/{i}.json", {"a": steady(1e6 * factor), **others})
    return folder


@pytest.mark.parametrize(
    ("new", "verdict", "code"),
    [
        ([1.3, 1.01, 1.31, 0.99], "inconclusive", 0),  # Each run alone is steady, and the first would fail a gate.
        ([1.2, 1.21, 1.19, 1.2], "slower", 1),
        ([1.001, 1.003, 0.997], "same", 0),
        ([1.2], "slower", 1),
        ([1.2, 1.2, 1.2], "slower", 1),
    ],
)
def test_repeated_runs_are_judged_by_how_runs_differ(new, verdict, code):
    sides = [repeats("base", [1, 1.004, 0.996, 1.002]), repeats("new", new)]
    (case,) = scanbench("compare", *sides, "--format", "json", code=code).json["cases"]
    assert case["verdict"] == verdict
    assert case["processes"] == 4 + len(set(new))  # A copy of a file is no further run.


def test_a_failure_in_one_repeat_stands():
    write("new/last.json", {"a": "wrong"})
    assert "1 failed" in scanbench("compare", repeats("base", [1]), repeats("new", [1, 1.001]), code=1).stdout


def test_another_run_is_no_repeat():
    write("new/other.json", {"a": steady(1e6)}, suite={"name": "", "version": 0, "hash": "other"})
    assert "another sweep" in scanbench("compare", repeats("base", [1]), repeats("new", [1]), code=2).stderr


def test_a_filter_picks_the_cases():
    base = {"a": steady(1e6), "b": steady(1e6), "copy": steady(1e6)}
    new = {"a": steady(1e6), "b": steady(2e6), "copy": steady(2e6)}
    assert list(compare(base, new, "--filter", "^A/.*/1000$")) == ["a"]
    assert "copy moved too" in compare(base, new, "--filter", "^a/,^b/", code=1)["b"]["note"]
    assert "matches no case" in scanbench("compare", "a.json", "b.json", "--filter", "f64", code=2).stderr
    assert "no regular expression" in scanbench("compare", "a.json", "b.json", "--filter", "*b", code=2).stderr


@pytest.mark.parametrize(
    ("cpu", "verdict"), [(steady(2e6), "slower"), ("wrong", "failed"), ([1e5, 1e7], "inconclusive")]
)
def test_cpu_rows_are_reported_but_never_fail_a_gate(cpu, verdict):
    cases = compare({"a": steady(1e6), "cpu": steady(1e6)}, {"a": steady(1e6), "cpu": cpu}, "--strict")
    assert (cases["cpu"]["verdict"], cases["cpu"]["gates"]) == (verdict, False)
    junit = ElementTree.fromstring(scanbench("compare", "a.json", "b.json", "--strict", "--format", "junit").stdout)
    assert junit.find("testsuite").get("failures") == "0"


@pytest.mark.parametrize("format_", ["text", "markdown"])
def test_the_summary_says_when_nothing_was_decided_and_what_fails_on_both_sides(format_):
    cases = {"noisy": [1e6, 2e6, 3e6], "broken": "wrong", "copy": steady(1e6), "cpu": steady(1e6)}
    text = scanbench("compare", write("a.json", cases), "a.json", "--format", format_).stdout
    assert "Undecided at a threshold of 3%" in text
    assert "Passed" not in text
    assert "Failing on both sides: broken/f32/add/inclusive/warm/1000\n" in text


def test_a_drivers_version_in_a_devices_name_makes_no_other_device():
    cases = {"a": steady(1e6)}
    device = read_json(write("a.json", cases))["context"]["scanbench"]["device"]
    newer = device | {"name": "llvmpipe (LLVM 19.1.7, 256 bits)", "driver_version": "Mesa 25"}
    assert "warning" not in scanbench("compare", "a.json", write("b.json", cases, device=newer)).stdout
    assert (
        "--force"
        in scanbench("compare", "a.json", write("c.json", cases, device=device | {"device_id": 7}), code=2).stderr
    )
