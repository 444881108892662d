"""What stands between a kernel and the driver: its sources, its needs, its memory and its timestamps."""

import json
import shutil
from pathlib import Path

import pytest

from tool import BUILD, altered_kernel, edit, measure, scanbench, subgroups_of, verify, with_first_statement


def failure_of(kernel, *args):
    row = verify("--kernel", kernel, "--n", 5, *args, code=1).row(kernel.removeprefix("./"))
    return row["status"], row["reason"]


def with_declaration(declaration, statement):
    kernel = with_first_statement("mine", statement)
    edit("mine/scan.comp", "shared Element", f"{declaration}\nshared Element")
    return kernel


SIZE = "layout(constant_id = 7) const uint SIZE = 50000;"


@pytest.mark.parametrize(
    "array",
    [
        "uint extra[SIZE]",
        "uint extra[SIZE / 10 * 3 + 1]",
        "uint extra[uvec2(1, SIZE).y]",
        "uint extra[SIZE > 5 ? SIZE : 1]",
        "uvec3 extra[SIZE / 20]",
        "struct { uint a[SIZE / 100]; } extra[100]",
        "uint extra[65536][65536][65536][65536]",
    ],
)
def test_shared_memory_is_counted_however_it_is_sized(array):
    status, reason = failure_of(with_declaration(f"{SIZE} shared {array};", ""))
    assert status == "unsupported"
    assert "maxComputeSharedMemorySize" in reason


@pytest.mark.parametrize("layout", ["local_size_y = 64", "local_size_y = 64, local_size_y_id = 7", "local_size_z = 9"])
def test_a_workgroup_is_counted_along_every_axis(layout):
    status, reason = failure_of(with_declaration(f"layout({layout}) in;", ""), "--param", "WORKGROUP_SIZE=128")
    assert status == "unsupported"
    assert "maxComputeWorkGroupInvocations" in reason


@pytest.mark.parametrize(
    ("extensions", "declaration", "statement", "feature"),
    [
        (
            ["explicit_arithmetic_types_int64", "atomic_int64"],
            "shared uint64_t wide;",
            "atomicAdd(wide, 1ul);",
            "Int64Atomics",
        ),
        (["atomic_float"], "shared float real;", "atomicAdd(real, 1.0);", "shaderSharedFloat32AtomicAdd"),
        (["explicit_arithmetic_types_int16"], "shared uint16_t narrow;", "narrow += 1us;", "shaderInt16"),
        (["explicit_arithmetic_types_int8"], "shared uint8_t narrow;", "narrow += uint8_t(1);", "shaderInt8"),
    ],
)
def test_a_feature_is_enabled_or_named(extensions, declaration, statement, feature):
    lines = "".join(f"#extension GL_EXT_shader_{name} : require\n" for name in extensions)
    kernel = with_declaration(lines + declaration, statement)
    row = scanbench(
        "verify",
        "--device",
        "cpu",
        "--kernel",
        f"{kernel},copy",
        "--n",
        5,
        "--validate",
        "--out",
        "-",
        env=subgroups_of(8),
    ).row("mine")
    assert "reason" not in row or (row["status"] == "unsupported" and feature in row["reason"])


def test_wide_subgroup_operations_need_their_feature():
    extensions = ["EXT_shader_explicit_arithmetic_types_int64", "EXT_shader_subgroup_extended_types_int64"]
    lines = "".join(f"#extension GL_{name} : require\n" for name in [*extensions, "KHR_shader_subgroup_arithmetic"])
    kernel = with_declaration(lines, "sums[0] = uint(subgroupAdd(uint64_t(pass.count)));")
    assert "shaderSubgroupExtendedTypes" in failure_of(kernel, "--limit", "subgroup_int64=0")[1]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace(" = ", "\u00a0=\u2009\u200b").encode(),
    ],
    ids=["utf-16", "unusual spaces"],
)
def test_a_shader_is_the_same_however_it_was_saved(save):
    clean = verify("--kernel", altered_kernel("mine"), "--n", 5).row("mine")
    Path("mine/scan.comp").write_bytes(save(Path("mine/scan.comp").read_text()))
    assert verify("--kernel", "./mine", "--n", 5).row("mine") == clean


def resumes_after(change):
    """Whether --resume takes the kernel for the one that it verified."""
    kernel = altered_kernel("mine", "shared Element", '#include "deep/a.h"\n// #include "old.glsl"\nshared Element')
    Path("mine/deep").mkdir()
    Path("mine/deep/a.h").write_text('#if 1\n  #  include "../../common.inc"\n#endif\n')
    Path("common.inc").write_text("const uint A = 1;\n")
    Path("mine/old.glsl").write_text("const uint B = 1;\n")
    shutil.copytree(BUILD / "share/scanbench", "tool/share/scanbench")
    shutil.copy(BUILD / "scanbench", "tool")
    sweep = ["verify", "--device", "cpu", "--kernel", kernel, "--n", 1, "--out", "run.json"]
    scanbench(*sweep, executable="tool/scanbench")
    change()
    return lambda code: scanbench(*sweep, "--resume", code=code, executable="tool/scanbench")


@pytest.mark.parametrize("file", ["mine/deep/a.h", "common.inc", "tool/share/scanbench/kernels/include/element.glsl"])
def test_a_kernel_changes_with_every_file_that_it_includes(file):
    resume = resumes_after(lambda: Path(file).write_text(Path(file).read_text() + "#define MORE 1\n"))
    assert "kernel" in resume(2).stderr


def test_a_kernel_does_not_change_with_its_form_or_with_files_that_it_does_not_read():
    def change():
        lines = Path("mine/kernel.json").read_text().splitlines()
        manifest = json.loads("".join(line for line in lines if not line.strip().startswith("//")))
        Path("mine/kernel.json").write_text(json.dumps({key.upper(): manifest[key] for key in sorted(manifest)}))
        for file in map(Path, ["mine/scan.comp", "common.inc"]):
            file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
        Path("mine/._scan.glsl").write_bytes(b"\0\5\x16\7")
        Path("mine/old.glsl").write_text("")

    resumes_after(change)(0)


def test_a_counter_that_laps_within_a_submission_is_not_believed():
    row = measure("--kernel", "copy", "--n", 1024, "--limit", "timestamp_bits=8").row("copy")
    assert "host_timer" in [warning["code"] for warning in row["warnings"]]
    assert row["real_time"] > 256


def test_only_cold_cases_need_room_for_the_eviction_buffer():
    case = ["--kernel", "blelloch", "--n", 1000, "--limit", f"memory_bytes={16 << 20}", "--cache", "warm,cold"]
    outcome = scanbench("--device", "cpu", "--sample-time", 0, "--out", "-", *case).json
    assert {row["cache"] for row in outcome["benchmarks"]} == {"warm"}
    assert {(row["cache"], row["status"]) for row in outcome["not_measured"]} == {("cold", "unsupported")}


STATE = ("#include", "#define STATE_BYTES 8\n#include")


@pytest.mark.parametrize(
    ("statement", "state", "account"),
    [
        ("Words(pass.state).at[0] = 1;", None, "past the end of pass.state, which has 0 bytes"),
        ("Words(pass.state).at[3] = 0;", "cleared", "past the end of pass.state, which has 8 bytes"),
        ("Words(pass.state).at[2] = 0;", "kept", "past the end of pass.state, which has 8 bytes"),
        ("Words(uvec2(pass.state.x - 4, pass.state.y)).at[0] = 0;", "kept", "before the start of pass.state"),
        ("Words(pass.status).at[0] = 1;", None, "the status word"),
        ("Words(pass.status).at[1] = 1;", None, "the status word"),
        ("if (PASS_UP != 0) Elements(pass.totals).at[pass.tiles] = 0;", None, "past the end of the tiles' totals"),
        ("if (PASS_UP != 0) Elements(pass.carry_out).at[0] = 0;", None, "an array that its pass does not have"),
    ],
)
def test_a_stray_write_to_the_kernels_own_buffers_is_named(statement, state, account):
    kernel = with_first_statement("stray", f"if (PASS_TOP != 0) {statement}" if state else statement)
    if state:
        edit("stray/scan.comp", *STATE)
    if state == "kept":
        edit("stray/kernel.json", '"schedule"', '"keeps_state": true, "schedule"')
    row = verify("--kernel", f"blelloch,{kernel}", "--n", 2000, code=1).row("stray")
    assert row["status"] == "wrong"
    assert "stray write" in row["reason"]
    assert account in row["reason"]


def test_a_reported_stall_is_still_a_stall():
    assert failure_of(with_first_statement("stuck", "report_stall();"))[0] == "stalled"


@pytest.mark.parametrize(
    ("looks_done", "mode"),
    [
        ("PASS_UP != 0 && load_partial(301) - load_partial(300) == load(301) && load(301) != 0", "inclusive"),
        # Pieces share the scratch, so on constant data one piece does leave the next one's answer there.
        (
            "PASS_TOP != 0 && Elements(pass.target).at[1] == load(0) + load(1) && load(1) != 0 && load(0) != load(1)",
            "inclusive",
        ),
        ("PASS_TOP != 0 && Elements(pass.carry_out).at[0] == load(0) + load(1) && load(1) != 0", "reduce"),
    ],
    ids=["output", "scratch", "total"],
)
@pytest.mark.parametrize("cache", ["warm", "cold"])
def test_no_scan_starts_from_its_own_answer(looks_done, mode, cache):
    """The kernel reports a stall if it could skip its work, and the check after the timing would show that."""
    kernel = with_first_statement(
        "lazy", f"if (gl_GlobalInvocationID.x + pass.first_tile == 0 && {looks_done}) report_stall();"
    )
    case = ["--kernel", kernel, "--n", 1000, "--mode", mode, "--cache", cache, "--evict-mib", 1, "--passes"]
    outcome = scanbench("--device", "cpu", "--sample-time", 0, "--out", "-", *case)
    assert outcome.row("lazy")["real_time"] > 0


def test_the_digest_is_the_same_on_the_device_and_on_the_host():
    """On a CPU driver the host hashes what fits the staging memory, which is a 64th of the device's."""
    case = ["--kernel", "reduce-then-scan", "--type", "f32", "--n", 30_001, "--pattern", "small:0", "--validate"]
    on_device = ["--limit", "memory_bytes=8Mi"]
    ways = [[], on_device, [*on_device, "--limit", "device_addresses=0"]]
    assert len({verify(*case, *way).row("reduce-then-scan")["output_hash"] for way in ways}) == 1
    verify(*case, *ways[2], "--limit", "binding_bytes=192Ki")
