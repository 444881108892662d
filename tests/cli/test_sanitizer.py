"""The sanitizer must find faults that lavapipe's one order of execution hides, and must accuse no right shader."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from standalone_kernels import EXAMPLES, example, kernel
from tool import FIXTURES, ROOT, SCANS, altered_kernel, measure, scanbench, search, subgroups_of

STARTER = ROOT / "resources/templates/starter"
BARRIER = re.compile(r"\b(barrier|GroupMemoryBarrierWithGroupSync)\(\);")

# After each of these, an invocation touches only what it wrote itself.
NEEDLESS_BARRIERS = {("blelloch-descriptors", "scan.comp", 1), ("in-place", "sweep.comp", 2)}

HEAD = """#version 450
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_EXT_null_initializer : enable
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint values[]; };
layout(binding = 1) coherent buffer Output { uint results[]; };
layout(binding = 2) coherent buffer Spare { uint spare[]; };
layout(push_constant) uniform Push { uint count; };
shared uint slots[64];
shared uint word;
"""

# One workgroup walks the array. A body turns `value` into `sum`, the inclusive sum over the workgroup.
MAIN = """
void main() {
  uint id = gl_LocalInvocationID.x, carry = 0;
  for (uint first = 0; first < count; first += 64) {
    uint i = first + id, value = i < count ? values[i] : 0, sum = 0;
    BODY
    if (i < count) results[i] = carry + sum;
    barrier();
    if (id == 63) word = sum;
    barrier();
    carry += word;
    barrier();
  }
}
"""
PLAN = """if n > 1000 then unsupported("too long") end
dispatch { "s.comp", groups = 1, bind = { input, output, buffer(256) }, push = { n } }"""

SHARE = "slots[id] = value; barrier();"
SUM = "for (uint k = 0; k <= id; ++k) sum += slots[k];"
PLAIN = SHARE + SUM
LANES = """sum = subgroupInclusiveAdd(value);
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) slots[gl_SubgroupID] = sum;
    barrier();"""
EARLIER_SUBGROUPS = "for (uint k = 0; k < gl_SubgroupID; ++k) sum += slots[k];"
IN_SUBGROUP = """slots[id] = value; {}
    for (uint k = id - gl_SubgroupInvocationID; k <= id; ++k) sum += slots[k];
    barrier();
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) slots[gl_SubgroupID] = sum;
    barrier();"""


def walker(body, declarations="", plan=""):
    return kernel(plan + PLAN, {"s.comp": HEAD + declarations + MAIN.replace("BODY", body)})


def sanitized(folder, *args, env=None, **options):
    """A size that shows nothing, so that a verdict is the sanitizer's."""
    env = {"LP_NATIVE_VECTOR_WIDTH": "256"} | (env or {})
    return search("--kernel", folder, "--n", 1, *args, env=env, **options).row(Path(folder).name)


def codes(row):
    return [note["code"] for note in row.get("notes", [])]


def barriers():
    for folder in [STARTER, *sorted(EXAMPLES.iterdir())]:
        for file in sorted([*folder.glob("*.comp"), *folder.glob("*.hlsl")]):
            for number in range(len(BARRIER.findall(file.read_text()))):
                yield pytest.param(file, number, id=f"{folder.name}-{file.stem}-{number}")


@pytest.mark.parametrize(("file", "number"), list(barriers()))
def test_every_needed_barrier_is_missed(file, number):
    shutil.copytree(file.parent, "mine")
    text = file.read_text()
    found = list(BARRIER.finditer(text))[number]
    Path("mine", file.name).write_text(text[: found.start()] + text[found.end() :])
    if (file.parent.name, file.name, number) in NEEDLESS_BARRIERS:
        assert codes(sanitized("./mine")) == []
    else:
        assert "a race in shared memory" in sanitized("./mine", code=1)["reason"]


def test_a_finding_names_its_place_and_repeats():
    folder = example("three-pass", ("sums.comp", "  barrier();\n", ""))
    row = measure("--kernel", folder, "--n", 4096, code=1).row("mine")
    said = "of sums.comp, invocation 1 (mine/sums.comp:21) reads totals[0] and invocation 0 (mine/sums.comp:18)"
    assert row["status"] == "wrong"
    assert said in row["reason"]
    again = scanbench(*shlex.split(row["reason"].split("Repeat it with: scanbench")[1]), code=1)
    assert said in again.stdout


def test_a_store_into_the_next_tile_is_found():
    store = "if (i < count) offsets[i] = sum - value;"
    folder = example(
        "three-pass", ("block.comp", store, store + "if (id == 0 && i + GROUP < count) offsets[i + GROUP] = 7;")
    )
    reason = sanitized(folder, code=1, env={"LP_NUM_THREADS": "1"})["reason"]
    assert re.search(r"in workgroup \d of block.comp, invocation 0 .* writes offsets\[\d+\], and in workgroup", reason)


def test_only_a_quick_look_at_one_size_leaves_it_out():
    folder = example("three-pass", ("sums.comp", "  barrier();\n", ""))
    assert "status" not in sanitized(folder, "--effort", 0)
    assert "a race in shared memory" in search("--kernel", folder, "--effort", 0, code=1).row("mine")["reason"]


def test_spirv_from_elsewhere_is_checked():
    """Without its barriers, which become OpNop."""
    folder = example("slang")
    code = Path(folder, "scan.spv").read_bytes()
    barrier = re.compile(re.escape((4 << 16 | 224).to_bytes(4, "little")) + b".{12}", re.DOTALL)
    Path(folder, "scan.spv").write_bytes(barrier.sub((1 << 16).to_bytes(4, "little") * 4, code, count=1))
    assert "a race in shared memory" in sanitized(folder, code=1)["reason"]


WRONG = {
    "lanes store to one word": (
        "sum = subgroupInclusiveAdd(value); slots[gl_SubgroupID] = sum; barrier();" + EARLIER_SUBGROUPS,
        r"reads slots\[0\], which invocation 0 \(mine/s.comp:\d+\) and invocation \d+ .* wrote",
    ),
    "a counter is cleared too late": (
        "if (id == 0) word = 0; atomicAdd(word, 1); barrier();" + PLAIN + "sum += word - 64;",
        "a race in shared memory: .* reads word",
    ),
    "a counter is read too early": (
        "if (id == 0) word = 0; barrier(); atomicAdd(word, 1); uint seen = word;"
        + PLAIN
        + "if (id == 63) sum += seen - 64;",
        "a race in shared memory: .* reads word",
    ),
    "padding is never set": (
        PLAIN + "if (count > 1) sum = max(sum, padding[id % 2] == 2 ? ~0u : 0);",
        r"read before it is written: .* reads padding\[\d\], which nothing has written",
    ),
    "a write past a shared array": (
        PLAIN + "if (count > 1 && id == 7) padding[id - 5] = 1;",
        r"invocation 7 \(mine/s.comp:\d+\) writes index 2 of padding, which has 2 items",
    ),
    "a write past its own array": (
        PLAIN + "uint own[2]; for (uint k = 0; k <= min(count, 2); ++k) own[k] = sum; sum = own[id % 2];",
        "writes index 2 of own, which has 2 items",
    ),
    "a read below a shared array": (
        SHARE + "for (uint k = 0; k <= id; ++k) sum += slots[count > 1 ? k - 1 : k];",
        "reads index -1 of slots, which has 64 items",
    ),
    "a write below a binding": (
        PLAIN + "spare[id - 1] = sum;",
        r"invocation 0 .* writes spare\[-1\], which is before the start of its binding of 256 bytes",
    ),
    "a write far past a binding": (
        PLAIN + "spare[id + 1000000] = sum;",
        r"writes spare\[1000000\], which is past the end",
    ),
    "a read below a binding": (
        PLAIN + "if (first == 0 && id == 0) sum += values[i - 1];",
        r"a stray read: .* reads values\[-1\], which is before the start",
    ),
    "a buffer stands in for shared memory": (
        "spare[id] = value; for (uint k = 0; k <= id; ++k) sum += spare[k];",
        r"a race in a buffer: .* reads spare\[0\] and invocation 0",
    ),
    "two invocations store one result": (
        PLAIN + "if (id == 0 && first + 63 < count) results[first + 63] = 0;",
        r"invocation 0 .* and invocation 63 .* write different values to results\[63\]",
    ),
    "a barrier in a branch": (
        PLAIN + "if (id < 32) barrier();",
        "a barrier that only some invocations reach",
    ),
}


@pytest.mark.parametrize("name", WRONG)
def test_hidden_faults_are_found(name):
    body, said = WRONG[name]
    row = sanitized(walker(body, "shared uint padding[2];"), code=1)
    assert row["status"] == "wrong"
    assert re.search(said, row["reason"]), row["reason"]


RIGHT = {
    "atomics": ("if (id == 0) word = 0; barrier(); atomicAdd(word, 1); barrier();" + PLAIN + "sum += word - 64;", ""),
    "the same value from all": ("word = first; sum = word - first;" + PLAIN, ""),
    "a slot for what nobody wants": ("slots[id] = value; word = id; barrier();" + SUM, ""),
    "a racy read is thrown away": (
        "slots[id] = value; uint next = slots[(id + 9) % 64]; barrier(); sum = count == 0 ? next : 0;" + SUM,
        "",
    ),
    "unwritten slots go to lanes that do not matter": (
        LANES
        + """if (gl_SubgroupID == 0) {
             uint total = 0;
             for (uint k = gl_SubgroupInvocationID; k < 32; k += gl_SubgroupSize) {
               uint before = total + subgroupExclusiveAdd(slots[k]);
               total += subgroupAdd(slots[k]);
               slots[k] = before;
             }
           }
           barrier();
           sum += slots[gl_SubgroupID];""",
        "",
    ),
    "a whole struct is loaded for one member": (
        """pairs[id].sums.y = value; barrier();
           pairs[id].flag = id > 3;
           for (uint k = 0; k <= id; ++k) { Pair pair = pairs[k]; sum += pair.sums.y; }""",
        "struct Pair { bool flag; uvec4 sums; float weight; }; shared Pair pairs[64];",
    ),
    "a subgroup barrier": (IN_SUBGROUP.format("subgroupBarrier();") + EARLIER_SUBGROUPS, ""),
    "the last to arrive does the work": (
        """if (id == 0) word = 0; barrier();
           slots[id] = value; memoryBarrierShared();
           if (atomicAdd(word, 1) == 63) { for (uint k = 1; k < 64; ++k) slots[k] += slots[k - 1]; }
           barrier(); sum = slots[id];""",
        "",
    ),
    "memory that starts as zeros": (PLAIN + "sum += zeros[id % 4];", "shared uint zeros[4] = {};"),
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_shaders_pass(name):
    assert codes(sanitized(walker(*RIGHT[name]))) == []


@pytest.mark.parametrize(
    ("body", "code", "said"),
    [
        (IN_SUBGROUP.format("") + EARLIER_SUBGROUPS, "lockstep", "reads slots[0]"),
        (PLAIN + "uint any = values[i]; sum += i < count ? 0 : any;", "stray_read", "past the end of its binding"),
    ],
)
def test_what_does_no_harm_here_is_a_note(body, code, said):
    (note,) = sanitized(walker(body))["notes"]
    assert note["code"] == code
    assert said in note["message"]


def test_an_early_return_before_a_barrier_is_a_note():
    folder = example(
        "three-pass", ("sums.comp", "  uint total = 0;", "  if (first >= blocks) return;\nuint total = 0;")
    )
    assert codes(sanitized(folder)) == ["partial_barrier"]


def test_robust_access_excuses_a_stray_write():
    assert codes(sanitized(walker(PLAIN + "spare[id - 1] = sum;", plan="robust_access()\n"))) == []


def test_a_shader_from_naga_is_checked():
    assert codes(sanitized(FIXTURES / "naga")) == []


def test_a_loop_that_the_driver_may_cut_short_gets_a_note():
    """If it were cut short, `slots` would be read unwritten."""
    body = "uint k = 0; for (; k < (count > 1 ? 70000 : 0); ++k) word = k; if (k % 70000 == 0) slots[id] = value;"
    assert codes(sanitized(walker(body + "barrier();" + SUM))) == ["not_sanitized"]


def test_a_device_with_no_room_for_it_gets_a_note():
    (note,) = sanitized(example("three-pass"), "--limit", "binding_bytes=1000000")["notes"]
    assert note["code"] == "not_sanitized"


@pytest.mark.parametrize("flags", ["--mode select --direction reverse", "--type f16 --segments rows:13"])
def test_tickets_and_narrow_types_raise_no_alarm(flags):
    """A compaction reads slots that it never wrote, and with tickets a workgroup has another tile in each run."""
    tile = ["--param", "ROWS=2", "--param", "WORKGROUP_SIZE=32"]
    assert codes(sanitized(altered_kernel("mine", source="lookback"), *tile, *flags.split())) == []


@pytest.mark.parametrize(("name", "lanes"), list(zip(SCANS, [4, 8, 16, 4, 8, 16, 4], strict=True)))
def test_built_in_kernels_are_clean(name, lanes):
    """As copies, since `verify --n` does not sanitize a built-in kernel."""
    assert codes(sanitized(altered_kernel("mine", source=name), env=subgroups_of(lanes))) == []
