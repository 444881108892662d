"""By default an export suits every device alike, loses no file, and gives nothing private away."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from test_export import HOSTS, build, export, run_host
from tool import BINARY, FIXTURES, ROOT, altered_kernel, edit, subgroups_of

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
    export("eight", "--kernel", kernel, "--mode", "reduce", env=subgroups_of(8))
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
    export("out", "--kernel", kernel, "--mode", "reduce")
    said = choices("out")
    assert "wait for each other" in said["apple"]
    assert "wait for each other" in said["mali"]
    assert said["intel"] == "pinned 16"


def test_the_profile_of_the_device_counts_only_when_it_is_asked_for():
    """In an installation that comes with a profile for lavapipe."""
    share = Path("installed/share/scanbench")
    shutil.copytree(ROOT / "configs", share / "configs")
    for name in ("kernels", "resources", "LICENSE"):
        (share / name).symlink_to(ROOT / name)
    shutil.copy(BINARY, "installed")
    shutil.copy(FIXTURES / "format-1/profile.json", share / "configs/profiles/lavapipe.json")
    kernel = FIXTURES / "format-1/my-scan"

    def exported(*args):
        line = ["installed/scanbench", "export", "--device", "cpu", "--kernel", kernel, "--out", "out", "--force"]
        env = os.environ | {"TMPDIR": str(Path.cwd())}
        with subprocess.Popen([*line, *args], stdout=subprocess.PIPE, text=True, env=env) as process:
            first_line = process.stdout.readline()
            process.terminate()
        return first_line

    assert "with profile lavapipe" in exported("--profile", "auto")
    assert "with profile none" in exported()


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
