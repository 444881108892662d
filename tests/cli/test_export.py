"""scanbench export: the folder works on its own, in programs that know nothing of the tool."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from divergence import unsafe_branches
from tool import FIXTURES, altered_kernel, edit, scanbench, subgroups_of, verify

HOSTS = Path(__file__).parent / "export_hosts"
RELEASED_LOOKBACK = FIXTURES / "release-0.1.0/kernels/my-lookback"
STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-pedantic", "-Werror"]

# The layers print their findings on stdout.
VALIDATED_LAVAPIPE = {
    "VK_LOADER_DRIVERS_SELECT": "lvp*",
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    "VK_LAYER_MESSAGE_ID_FILTER": "VALIDATION-SETTINGS",  # New layers deprecate that setting; old ones need it.
    "LP_NUM_THREADS": "4",
}


def export(out, *args, **options):
    return scanbench("export", "--device", "cpu", "--out", out, *args, **options)


def build(source, *flags, compiler=("cc", "-std=c99")):
    subprocess.run([*compiler, *STRICT, source, *map(str, flags), "-o", "host"], check=True)


def run_host(*args, env=None, code=0):
    """The lines that it prints, after the device's name if it gives that."""
    environment = os.environ | VALIDATED_LAVAPIPE | (env or {})
    done = subprocess.run(["./host", *map(str, args)], capture_output=True, text=True, env=environment, timeout=600)
    assert done.returncode == code, done.stdout + done.stderr
    return [line for line in (done.stdout + done.stderr).splitlines() if not line.startswith("llvmpipe")]


@pytest.fixture(scope="module")
def lookback(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "my scan é"
    export(folder, "--mode", "exclusive", "--param", "ROWS=1")
    return folder


@pytest.mark.parametrize("lanes", [4, 8, 16])
def test_the_example_is_right_and_clean_at_every_subgroup_size(lookback, lanes):
    build(lookback / "example.c", "-lvulkan")
    assert run_host(120, env=subgroups_of(lanes)) == ["120 frames, 0 wrong"]


def builds_with_unsafe_shuffles(folder):
    builds = list(Path(folder).glob("scan*.spv"))
    assert builds
    return {path.name: found for path in builds if (found := unsafe_branches(path))}


def test_no_shuffle_counts_on_lanes_that_may_not_meet_again(lookback):
    assert builds_with_unsafe_shuffles(lookback) == {}


def test_columns_export_with_safe_shuffles():
    columns = ["--param", "COLUMNS=1", "--param", "ROWS=2", "--param", "LOOKOUT=1"]
    export("columns", "--type", "u32x16", *columns, "--param", "WORKGROUP_SIZE=32", env=subgroups_of(8))
    assert builds_with_unsafe_shuffles("columns") == {}


def test_the_example_can_fail(lookback):
    shutil.copytree(lookback, "spoilt")
    header = Path("spoilt/scan.h")
    header.write_text(header.read_text().replace("if (count == 0) scan_record_prepare", "if (0) scan_record_prepare"))
    build("spoilt/example.c", "-lvulkan")
    assert run_host(5, code=1) == ["Frame 0 is wrong: direct, count 0, status 0", "5 frames, 1 wrong"]


def test_misuse_is_refused_and_no_device_is_served_wrongly_in_silence(lookback):
    build(HOSTS / "unusual.c", "-I", lookback, "-lvulkan")
    said = dict(line.split(": ", 1) for line in run_host(env=subgroups_of(8)))
    both_ways = "right, status 0; right, status 0; pinned "
    expected = {
        "buffers.input.offset = 4": "multiple of `alignment`",
        "buffers.count.offset += 1": "multiple of 4",
        "buffers.output = buffers.input": "in place",
        "buffers.scratch = buffers.output": "scratch overlaps",
        "buffers.scratch.buffer = VK_NULL_HANDLE": "need buffers",
        "buffers.capacity = 0": "from 1 to max_capacity",
        "buffers.capacity *= 3": "too small",
        "unbound": "scan_bind has not succeeded",
        "not cleared": "scan_record_clear",
        "too many": "more than the binding's capacity",
        "no count": "needs a `count`",
        "no total": "accepted",
        "above the capacity": "right, status 2; pinned 0",
        "a capacity of 1": both_ways + "0",
        "no features": both_ways + "0",
        "small grid": both_ways + "0",
        "several sizes": both_ways + "8",
        "only when pinned": both_ways + "8",
        "cannot pin": both_ways + "0",
        "lying": "status 4; pinned 0",
        "several sizes and no control": "subgroupSizeControl",
        "small workgroups": "maxComputeWorkGroupInvocations",
        "no shuffles": "lacks subgroup operations",
        "one lane": "no shaders for the device's subgroup size",
    }
    assert said.keys() == expected.keys()
    assert {trial: said[trial] for trial, words in expected.items() if words not in said[trial]} == {}


def test_two_exports_share_a_cpp_program_with_volk_and_a_command_buffer(lookback):
    """The second is a user's kernel, whose description must stay text, and whose workgroup fills only some sizes."""
    kernel = altered_kernel("mine", "A starting point", "*/ oops @HEADER@ scan_x <b> \\\\", "kernel.json")
    source = Path("mine/scan.comp")
    edit(source, "#version 460", "#version 460\n#extension GL_KHR_shader_subgroup_basic : require")
    edit(source, "  sums[id] = sum;", "  if (subgroupElect()) sums[id] = identity();\n  sums[id] = sum;")
    case = ["--kernel", kernel, "--op", "max", "--param", "WORKGROUP_SIZE=48"]
    said = export("peak", *case, "--name", "Peak", env=subgroups_of(8)).stdout
    assert "not run on this device: subgroups of 4, 16\n" in said
    assert "oops @HEADER@ scan_x" in Path("peak/Peak.h").read_text()
    assert "<b>" not in Path("peak/README.md").read_text()
    build(HOSTS / "two_exports.cpp", "-I", lookback, "-I", "peak", "-ldl", compiler=("c++", "-std=c++11"))
    assert run_host() == ["0 wrong, and the total is right"]


def test_the_glsl_stands_alone_and_is_for_people(lookback):
    for source in lookback.glob("*.comp"):
        subprocess.run(["glslc", "--target-env=vulkan1.2", source, "-o", "out.spv"], check=True)
    text = (lookback / "scan.comp").read_text()
    top = text[: text.index("#version")]
    assert "Merrill and Garland" in top
    assert "Permission is hereby granted" in top
    assert "// The fallback, for the whole workgroup" in text
    assert "bool look_back(uint tile, uint epoch, " in text
    conditions = " ".join(re.findall(r"^#(?:if|elif)\w* (.*)", text, re.MULTILINE))
    assert set(re.findall(r"[A-Z]\w+", conditions)) == {"SUBGROUP_SIZE", "HAS_INT64_ATOMICS", "STATE_HAS_LONGS"}
    assert [
        word for word in ("#include", "double", "load_partial", "buffer_reference", "WITHHOLD") if word in text
    ] == []


def test_the_folder_is_a_kernel_that_runs_its_own_files(lookback):
    shutil.copytree(lookback, "edited")
    case = ["--kernel", "./edited", "--n", 90_001, "--param", "INDIRECT=0,1", "--param", "FROM_GLSL=0,1"]
    assert len(verify(*case, "--validate", "--limit", "workgroups=9", env=subgroups_of(4)).json["verified"]) == 4

    edit(Path("edited/scan.comp"), "store_tile(tile, held, found_prefix", "store_tile(tile, held, identity()")
    rows = verify(*case, code=1).json["not_measured"]
    assert [(row["params"]["FROM_GLSL"], row["status"]) for row in rows] == [(1, "wrong")] * 2


@pytest.mark.parametrize(
    "case",
    [
        "arm-uvec4 --type u32x2 --op affine --bindings addresses --param WORKGROUP_SIZE=2",  # Six levels.
        "harada --type f32 --op min --mode reduce --param TOP_SLOTS=256",
        "reduce-then-scan --type u32x4 --param ROWS=1 --param WORKGROUP_SIZE=16",  # It reads nothing but whole quads.
    ],
)
def test_the_schedules_of_several_passes_export(case):
    export("out", "--kernel", *case.split(), env=subgroups_of(8))
    build("out/example.c", "-lvulkan")
    assert run_host(30) == ["30 frames, 0 wrong"]


@pytest.mark.parametrize(
    "member",
    [
        "--mode select --direction reverse --bindings addresses",
        "--type bf16 --segments keys:100 --init 2 --placement in-place --mode exclusive",
        "--type u32x2 --op affine --mode reduce",
        "--type f32 --op logaddexp --shape 100x333 --mode reduce",
        "--type i8 --out-type i64 --shape 3x100x37 --axis 1 --mode exclusive --direction reverse",
    ],
)
def test_members_of_the_family_export(member):
    export(
        "out",
        "--param",
        "ROWS=1",
        "--param",
        "WORKGROUP_SIZE=32",
        "--limit",
        "int64_atomics=0",
        *member.split(),
        env=subgroups_of(8),
    )
    assert builds_with_unsafe_shuffles("out") == {}
    build("out/example.c", "-lvulkan")
    assert run_host(30) == ["30 frames, 0 wrong"]


def test_a_size_whose_tile_would_swamp_a_compiler_is_left_out():
    case = ["--type", "u32x4", "--mode", "reduce", "--param", "WORKGROUP_SIZE=128", "--param", "ITEMS=2"]
    # 64 lanes would hold 1 KiB each. With 128 the workgroup is one subgroup, and the tile is small again.
    said = export("out", "--kernel", "subgroup", *case, env=subgroups_of(8)).stdout
    assert "on this device: subgroups of 4, 16, 32, 128\n" in said


def test_the_released_lookback_is_right_even_if_exported_where_its_fault_cannot_show():
    """With one thread its workgroups run in order, so none meets a post of an earlier scan."""
    case = ["--kernel", RELEASED_LOOKBACK, "--param", "ROWS=1", "--bindings", "addresses", "--limit", "int64=0"]
    assert (
        "zeroes the state in every scan" in export("out", *case, env={"LP_NUM_THREADS": "1"} | subgroups_of(8)).stdout
    )
    assert builds_with_unsafe_shuffles("out"), "its look-back branches before a ballot, which the check must see"
    build("out/example.c", "-lvulkan")
    assert run_host(120) == ["120 frames, 0 wrong"]


def test_a_kernel_that_is_wrong_for_a_changing_count_is_not_written():
    shutil.copytree(RELEASED_LOOKBACK, "boastful")
    edit(Path("boastful/kernel.json"), '"keeps_state": true', '"keeps_state": true, "any_count": true')
    case = ["--kernel", "./boastful", "--param", "ROWS=1", "--bindings", "addresses"]
    assert "on one state" in export("a/b", *case, code=1, env={"LP_NUM_THREADS": "4"}).stderr
    assert not Path("a").exists()


@pytest.mark.parametrize(
    ("args", "code", "words"),
    [
        (["--kernel", "all"], 2, "one value"),
        (["--kernel", "cub"], 2, "baseline"),
        (["--kernel", "blelloch", "--segments", "rows:8"], 2, "export lookback"),
        (["--name", "my-scan"], 2, "a name in C"),
        (["--out", "lookback"], 2, "built-in kernel"),
        (["--out", "full"], 2, "--force"),
        (["--out", "full/notes.txt"], 2, "is a file"),
        (["--kernel", RELEASED_LOOKBACK, "--param", "ROWS=1"], 1, "--bindings addresses"),
        (["--type", "u64", "--limit", "int64=0"], 3, "shaderInt64"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(args, code, words):
    Path("full").mkdir()
    Path("full/notes.txt").write_text("mine")
    assert words in export("out", *args, code=code).stderr
    assert sorted(map(str, Path().rglob("*"))) == ["full", "full/notes.txt"]
