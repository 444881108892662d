"""By default an export is checked, suits every device alike, loses no file, and gives nothing private away."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from test_export import HOSTS, build, export, run_host
from tool import BINARY, FIXTURES, ROOT, altered_kernel, edit, subgroups_of, verify

SHARE = Path("installed/share/scanbench")
RULE = """
if device.min_subgroup_size < device.subgroup_size then
  return { SUBGROUP_SIZE = device.min_subgroup_size, WORKGROUP_SIZE = 32 }
end
return { WORKGROUP_SIZE = 4 * device.subgroup_size }
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def with_subgroups(name, **manifest):
    """The starter, with a subgroup operation."""
    kernel = altered_kernel(name, "#version 460", "#version 460\n#extension GL_KHR_shader_subgroup_basic : require")
    edit(f"{name}/scan.comp", "  sums[id] = sum;", "  if (subgroupElect()) sums[id] = identity();\n  sums[id] = sum;")
    Path(name, "defaults.lua").write_text(RULE)
    edit(
        f"{name}/kernel.json", '"contract": 1', json.dumps({"contract": 1, "defaults": "defaults.lua"} | manifest)[1:-1]
    )
    return kernel


def choices(folder):
    build(HOSTS / "unusual.c", "-I", folder, "-lvulkan")
    return dict(line.split(": ", 1) for line in run_host("choices"))


def test_each_size_has_its_own_parameters_whichever_device_exports():
    kernel = with_subgroups("mine")
    export("four", "--kernel", kernel, "--mode", "reduce", env=subgroups_of(4))
    shutil.copytree(FIXTURES / "release-0.1.0-1229c0c/export", "eight")  # Nothing of it may be left.
    export("eight", "--kernel", kernel, "--mode", "reduce", "--force", env=subgroups_of(8))
    assert contents("four").keys() == contents("eight").keys()
    assert Path("four/scan.h").read_text() == Path("eight/scan.h").read_text()
    sizes = re.findall(r"^\| (\d+) \|.*WORKGROUP_SIZE=(\d+)", Path("four/README.md").read_text(), re.MULTILINE)
    assert dict(sizes) == {"4": "32", "8": "32", "16": "32", "32": "128", "64": "256", "128": "512"}

    said = choices("four")
    assert (said["intel"], said["intel_xe2"], said["amd"]) == ("pinned 8", "pinned 16", "pinned 64")
    assert (said["apple"], said["mali"]) == ("pinned 0", "pinned 0")
    assert "vulkanMemoryModelDeviceScope" in said["no device scope"]
    assert "vulkanMemoryModelDeviceScope" in said["a device without it"]
    for name in ("README.md", "scan.h"):
        text = " ".join(Path("four", name).read_text().replace("*", "").split())
        for words in ("queue family ownership", "VK_QUEUE_COMPUTE_BIT", "vulkanMemoryModelDeviceScope"):
            assert words in text


def test_a_scan_that_waits_is_refused_where_the_wait_may_not_end():
    kernel = with_subgroups("waits", needs_forward_progress=True)
    Path("waits/defaults.lua").write_text("return {}")
    export("out", "--kernel", kernel, "--mode", "reduce", env=subgroups_of(8))
    said = choices("out")
    assert "wait for each other" in said["apple"]
    assert "wait for each other" in said["mali"]
    assert said["intel"] == "pinned 16"


def installation(*copied):
    """The command that exports with a copy of the tool, in which the test may change these folders."""
    SHARE.mkdir(parents=True)
    for name in ("configs", "kernels", "resources", "LICENSE"):
        if name in copied:
            shutil.copytree(ROOT / name, SHARE / name)
        else:
            (SHARE / name).symlink_to(ROOT / name)
    return [shutil.copy(BINARY, "installed"), "export", "--device", "cpu", "--out", "out"]


def test_the_profile_of_the_device_counts_only_when_it_is_asked_for():
    command = [*installation("configs"), "--kernel", FIXTURES / "format-1/my-scan"]
    shutil.copy(FIXTURES / "format-1/profile.json", SHARE / "configs/profiles/lavapipe.json")

    def first_line(*args):
        env = os.environ | {"TMPDIR": str(Path.cwd())}
        with subprocess.Popen([*command, *args], stdout=subprocess.PIPE, text=True, env=env) as process:
            line = process.stdout.readline()
            process.terminate()
        return line

    assert "ITEMS=8 WORKGROUP_SIZE=128, with profile lavapipe" in first_line("--profile", "auto")
    assert "ITEMS=4 WORKGROUP_SIZE=128, with profile none" in first_line()


@pytest.mark.parametrize(
    ("template", "right", "wrong"),
    [
        ("header/schedule.h.in", "a / b + scan_lesser(a % b, 1u)", "a / b + scan_lesser(a % b / 2, 1u)"),
        ("header/schedule.h.in", "depth >= s.least_depth && depth <= s.most_depth", "depth == s.least_depth"),
        ("header/schedule.h.in", "scan_lesser(tiles, job.most_groups)", "scan_lesser(tiles, job.max_groups)"),
        ("steps.in", "{{least_depth}}, {{most_depth}}", "{{most_depth}}, {{least_depth}}"),
    ],
)
def test_a_fault_in_the_schedule_of_the_header_is_not_handed_out(template, right, wrong):
    command = [*installation("resources"), "--kernel", FIXTURES / "format-1/my-scan"]
    edit(SHARE / "resources/templates/export" / template, right, wrong)
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "the export is not right" in done.stderr) == (1, True), done.stderr
    assert "error:" not in done.stderr, "it must compile, and fail when it runs"
    assert not Path("out").exists()


def test_a_kernel_that_lacks_a_barrier_is_not_handed_out():
    altered_kernel("racy")
    before, _, after = Path("racy/scan.comp").read_text().rpartition("barrier();")
    Path("racy/scan.comp").write_text(before + after)
    assert "race" in export("out", "--kernel", "./racy", code=1).stderr


def test_a_build_that_does_not_compile_fails_the_export():
    kernel = altered_kernel("mine", "void main() {", "#if SUBGROUP_SIZE == 64\noops\n#endif\nvoid main() {")
    assert re.search(
        "SUBGROUP_SIZE=64.* mine/scan.comp:.*syntax error", export("out", "--kernel", kernel, code=1).stderr
    )


def test_a_kernel_is_exported_only_for_the_subgroup_sizes_at_which_it_is_right():
    kernel = with_subgroups("mine")
    edit("mine/scan.comp", "  sums[id] = sum;", "  sums[id] = gl_SubgroupSize == 4 ? identity() : sum;")
    case = ["--kernel", kernel, "--mode", "reduce"]
    assert "with subgroups of 4:" in export("out", *case, code=1).stderr

    edit("mine/kernel.json", '"contract": 1', '"contract": 1, "assumes": { "subgroup_sizes": [16, 32] }')
    export("out", *case)
    assert {path.name for path in Path("out").glob("up*.spv")} == {"up-subgroup16.spv", "up-subgroup32.spv"}
    assert re.search(r"up to n = \d+, in subgroups of 16, on a CPU driver", Path("out/README.md").read_text())
    verify("--kernel", "./out", "--n", 5000)

    edit("mine/kernel.json", '"subgroup_sizes": [16, 32]', '"totals_below": "2^30"')
    assert "assumes totals below 2^30" in export("other", *case, code=2).stderr


def test_force_replaces_all_of_an_export_or_none_and_keeps_other_files():
    private = Path("client-of-someone").resolve()
    private.mkdir()
    Path(altered_kernel("mine")).rename(private / "mine")
    Path("out").mkdir()
    own = {"README.md": b"My engine", "blur.comp": b"Mine", "blur.spv": b"Mine too"}
    for name, text in own.items():
        Path("out", name).write_bytes(text)
    assert "is now README.md.old" in export("out", "--kernel", private / "mine", "--force").stdout
    own["README.md.old"] = own.pop("README.md")
    first = contents("out")
    assert [name for name, text in first.items() if b"client-of" in text or bytes(Path.cwd()) in text] == []

    # The last file cannot be put in its place.
    again = ["--kernel", private / "mine", "--mode", "reduce", "--name", "zeta", "--force"]
    Path("out/zeta.h").mkdir()
    assert "zeta.h" in export("out", *again, code=2).stderr
    Path("out/zeta.h").rmdir()
    assert contents("out") == first

    assert "earlier export: down.comp, down.spv, scan.h" in export("out", *again).stdout
    second = contents("out")
    assert own.items() <= second.items()
    assert second.keys() == first.keys() - {"down.comp", "down.spv", "scan.h"} | {"zeta.h"}
