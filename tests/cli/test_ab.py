"""scanbench ab. The thresholds are so wide, and the slowdowns so large, that the machine's load cannot matter."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest

from tool import BUILD, QUICK, ROOT, measure, read_json, scanbench, with_first_statement

CASE = ["--device", "cpu", "--kernel", "copy", "--n", 20_000, *QUICK]
LAVAPIPE = next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))


def ab(*args, **options):
    return {
        case["name"].split("/")[0]: case for case in scanbench("ab", *args, "--format", "json", **options).json["cases"]
    }


def test_a_slower_side_is_found_and_its_files_are_ordinary_results():
    case = ab(*CASE, "--extra-load", "20000%", "--threshold", "50%", "--out", "out", code=1)["copy"]
    assert case["verdict"] == "slower"
    a, b = read_json("out/a.json"), read_json("out/b.json")
    jsonschema.validate(b, read_json(ROOT / "schemas/result.schema.json"))
    assert len(a["benchmarks"][0]["process_ns"]) == len(b["benchmarks"][0]["process_ns"]) == case["processes"] / 2 >= 4
    assert {"code": "extra_load", "message": "--extra-load made it scan 4020000 elements"} in b["benchmarks"][0][
        "warnings"
    ]

    again = scanbench("compare", "out/a.json", "out/b.json", "--threshold", "50%", "--format", "json", code=1).json
    assert again["cases"][0]["ratio_interval"] == pytest.approx(case["ratio_interval"])


def test_a_decided_case_is_not_sampled_again():
    """A kernel that is wrong on one side is decided in one round."""
    kernel = with_first_statement("picky", "if (SUBGROUP_SIZE == 4) return;")
    sweep = [*CASE, "--kernel", kernel, "--b", "LP_NATIVE_VECTOR_WIDTH=128", "--threshold", "1000%", "--out", "out"]
    cases = ab(*sweep, code=1)
    assert (cases["picky"]["verdict"], cases["copy"]["verdict"]) == ("failed", "same")
    rows = {row["kernel"]: row for row in read_json("out/a.json")["benchmarks"]}
    assert "process_ns" not in rows["picky"]
    assert len(rows["copy"]["process_ns"]) >= 3


def test_a_spent_budget_leaves_cases_inconclusive_and_resumes():
    sweep = ["ab", *CASE, "--threshold", "1000%", "--out", "out"]
    text = scanbench(*sweep, "--budget", 0).stdout
    assert "Undecided" in text
    assert "--budget of 0 s ran out" in text
    scanbench(*sweep, "--budget", 0, "--resume", "--strict", code=4)
    scanbench(*sweep, "--budget", 0, "--resume", "--bisect", code=125)
    assert "Passed" in scanbench(*sweep, "--resume").stdout
    before = read_json("out/b.json")
    assert "Passed" in scanbench(*sweep, "--budget", 0, "--resume").stdout
    assert read_json("out/b.json") == before


def test_a_side_that_cannot_run_is_named():
    sweep = ["ab", *CASE, "--b", "VK_ICD_FILENAMES=missing.json"]
    assert "side b: " in scanbench(*sweep, env={"VK_DRIVER_FILES": str(LAVAPIPE)}, code=3).stderr
    scanbench(*sweep, "--bisect", code=125)
    assert (
        "no case ran"
        in scanbench(
            "ab", "--device", "cpu", "--kernel", "cub", "--n", 1, *QUICK, "--threshold", "1000%", code=3
        ).stderr
    )


@pytest.mark.parametrize(("flags", "cause"), [(["--a", "LP_NUM_THREADS"], "NAME=VALUE"), (["--out", "-"], "a folder")])
def test_bad_usage_is_named_and_never_blames_a_commit(flags, cause):
    assert cause in scanbench("ab", *flags, code=2).stderr
    assert cause in scanbench("ab", *flags, "--bisect", code=125).stderr


def test_two_manifests_of_one_library_are_refused():
    for folder, library in (("good", Path("build/driver.so").resolve()), ("build", "./driver.so")):
        Path(folder).mkdir()
        Path(folder, "icd.json").write_text(json.dumps({"ICD": {"library_path": str(library)}}))
    sides = ["--a", "VK_DRIVER_FILES=good/icd.json", "--b", "VK_ICD_FILENAMES=build/icd.json"]
    assert "build/driver.so, so they run the same driver" in scanbench("ab", *CASE, *sides, code=2).stderr
    shutil.copy(LAVAPIPE, "copy.json")
    sides = ["--a", f"VK_ICD_FILENAMES={LAVAPIPE}", "--b", "VK_ICD_FILENAMES=copy.json", "--budget", 0]
    scanbench("ab", *CASE, *sides, "--bisect", code=125)
    scanbench("ab", *CASE, *sides, "--force")


def test_results_record_the_drivers_variables_and_nothing_private(tmp_path):
    shutil.copy(LAVAPIPE, "mine.json")
    variables = {"VK_ICD_FILENAMES": f"{tmp_path}/mine.json", "LP_NUM_THREADS": "1", "VK_TOKEN": "hush", "EDITOR": "ed"}
    outcome = measure("--kernel", "copy", "--n", 1, env=variables)
    recorded = outcome.json["context"]["scanbench"]["environment"]
    assert {name: recorded.get(name) for name in variables} == {
        "VK_ICD_FILENAMES": ".../mine.json",
        "LP_NUM_THREADS": "1",
        "VK_TOKEN": None,
        "EDITOR": None,
    }


# A driver that does what its commit says, and then hands over to lavapipe. It seems slow by stretching its timestamps.
TOY_DRIVER = """
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
static unsigned long slowness = 1;
static void* real(const char* name) {
  %s
  return dlsym(dlopen("%s", RTLD_NOW), name);
}
int vk_icdNegotiateLoaderICDInterfaceVersion(unsigned* version) {
  if (*version > 3) *version = 3;
  return ((int (*)(unsigned*))real(__func__))(version);
}
static void* (*device_function)(void*, const char*);
static int read_stamps(void* device, void* pool, int first, int count, size_t size, unsigned long* stamps,
                       size_t stride, int flags) {
  __typeof__(&read_stamps) read = device_function(device, "vkGetQueryPoolResults");
  int result = read(device, pool, first, count, size, stamps, stride, flags);
  for (int i = count - 1; i >= 0; --i) stamps[i] = stamps[0] + (stamps[i] - stamps[0]) * slowness;
  return result;
}
static void* find_for_device(void* device, const char* name) {
  return strcmp(name, "vkGetQueryPoolResults") ? device_function(device, name) : read_stamps;
}
void* vk_icdGetInstanceProcAddr(void* instance, const char* name) {
  void* found = ((void* (*)(void*, const char*))real(__func__))(instance, name);
  if (strcmp(name, "vkGetDeviceProcAddr")) return found;
  device_function = found;
  return find_for_device;
}
"""


def test_the_documented_recipe_finds_the_slow_commit(monkeypatch):
    def git(*args):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        return subprocess.check_output(["git", *identity, *args], text=True, stderr=subprocess.STDOUT)

    manifest = {"file_format_version": "1.0.0", "ICD": {"library_path": "./toy.so", "api_version": "1.3.0"}}
    compile_it = "mkdir -p build && cc -shared -fPIC driver.c -o build/toy.so"
    Path("toy").mkdir()
    monkeypatch.chdir("toy")
    monkeypatch.setenv("PATH", str(BUILD), prepend=":")
    git("init", "-q")
    Path("build.sh").write_text(f"#!/bin/sh\n{compile_it} && echo '{json.dumps(manifest)}' > build/icd.json")
    Path("build.sh").chmod(0o755)
    slow = "slowness = 200;"
    history = {
        "first": "",
        "second": "",
        "aborts": "abort();",
        "typo": "oops",
        "mended": "",
        "slow": slow,
        "last": slow,
    }
    for subject, statement in history.items():
        Path("driver.c").write_text(TOY_DRIVER % (statement, read_json(LAVAPIPE)["ICD"]["library_path"]))
        git("add", "build.sh", "driver.c")
        git("commit", "-q", "--allow-empty", "-m", subject)
        if subject == "first":
            git("tag", "GOOD")
    git("tag", "BAD")

    recipe = re.search(r"```sh\n([^`]*git bisect run.*?)```", (ROOT / "docs/compare.md").read_text(), re.DOTALL)[1]
    recipe = recipe.replace("--config ci", " ".join(map(str, [*CASE, "--threshold", "500%"])))
    subprocess.run(["bash", "-e", "-c", recipe], check=True)
    log = git("bisect", "log")
    assert re.search(r"first bad commit: \[\w+\] slow", log)
    assert re.search(r"skip: \[\w+\] (aborts|typo)", log)
