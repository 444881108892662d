"""With default settings, no verdict is false, no gate covers less than was asked, and nothing is lost or leaked."""

import json
import random
import resource
import shutil
from pathlib import Path

import numpy as np
import pytest

from tool import QUICK, ROOT, altered_kernel, edit, measure, read_json, scanbench, verify

EIGHT_LANES = """#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer In { uint source[]; };
layout(binding = 1) writeonly buffer Out { uint target[]; };
layout(push_constant) uniform Push { uint n; };
void main() {
  uint carry = 0;
  for (uint i = gl_LocalInvocationIndex; i < (n + 7) / 8 * 8; i += 8) {
    uint x = i < n ? source[i] : 0;
    uint sum = carry + subgroupInclusiveAdd(x);
    if (i < n) target[i] = sum;
    carry += subgroupAdd(x);
  }
}"""


def assumes_eight_lanes():
    Path("eight").mkdir()
    Path("eight/scan.comp").write_text(EIGHT_LANES)
    Path("eight/kernel.json").write_text('{"contract": 2}')
    plan = 'if n > 5000 then unsupported("short") end dispatch { "scan.comp", groups = 1, bind = { input, output }, '
    Path("eight/plan.lua").write_text(plan + "push = { n } }")
    return ["--kernel", "./eight", "--n", 100]


@pytest.mark.parametrize("widths", [(256, 128), (128, 256)])
def test_each_width_gets_its_own_verdict_whichever_ran_first(widths, tmp_path):
    case = assumes_eight_lanes()
    for width in widths:
        env = {"LP_NATIVE_VECTOR_WIDTH": str(width), "XDG_CACHE_HOME": str(tmp_path / "cache")}
        verify(*case, env=env, code=0 if width == 256 else 1)


def test_the_sides_of_ab_share_no_compiled_shader(tmp_path):
    sides = ["--a", "LP_NATIVE_VECTOR_WIDTH=256", "--b", "LP_NATIVE_VECTOR_WIDTH=128", "--threshold", "1000%"]
    flags = ["--device", "cpu", *assumes_eight_lanes(), *QUICK, *sides, "--format", "json"]
    cases = scanbench("ab", *flags, env={"XDG_CACHE_HOME": str(tmp_path / "cache")}, code=1).json["cases"]
    assert cases[0]["name"].startswith("eight/")
    assert cases[0]["verdict"] == "failed"


def test_every_pattern_of_a_filter_must_match():
    Path("run.json").write_text(measure("--kernel", "harada", "--n", 9).stdout)
    compare = ["compare", "run.json", "run.json", "--filter"]
    scanbench(*compare, "^copy,^harada")
    assert '"^hadara" matches no case' in scanbench(*compare, "^copy,^hadara", code=2).stderr
    assert '"/f32/" matches no case' in scanbench(*compare, "/f32/", "--filter", "/u32/", code=2).stderr


def test_ab_says_what_its_sweep_leaves_out():
    flags = ["--device", "cpu", "--kernel", "copy", "--n", 1, "--op", "add,affine", "--budget", 0]
    assert "left out" in scanbench("ab", *flags).stdout


def profile_of(*tunings):
    case = {"type": "u32", "op": "add", "mode": "inclusive", "cache": "cold"}
    listed = [case | {"kernel": kernel, "ranges": [{"from_n": 1, "params": {name: 128}}]} for kernel, name in tunings]
    device = {"name": "any", "vendor_id": 0, "device_id": 0}
    Path("profile.json").write_text(json.dumps({"scanbench_profile": 1, "device": device, "tunings": listed}))
    return ["--profile", "profile.json", "--dry-run"]


@pytest.mark.parametrize(
    ("tunings", "said"),
    [
        ([("belloch", "WORKGROUP_SIZE")], 'did you mean "blelloch"'),
        ([("lookback", "ROWS"), ("bleloch", "WORKGROUP_SIZE")], 'did you mean "blelloch"'),
        ([("somebody-elses", "ROWS")], '"somebody-elses"'),
        ([("blelloch", "WORKGROUPSIZE")], 'did you mean "WORKGROUP_SIZE"'),
    ],
)
def test_a_profile_with_a_misspelt_name_is_refused(tunings, said):
    assert said in scanbench("--kernel", "blelloch,lookback", *profile_of(*tunings), code=2).stderr


def test_a_profile_may_also_hold_other_kernels():
    scanbench("--kernel", "all", *profile_of(("my-lookback", "ROWS"), ("blelloch", "WORKGROUP_SIZE")))


@pytest.mark.parametrize(("name", "code"), [("lookback:ROWS", 0), ("lookbak:ROWS", 2), ("RWOS", 2)])
def test_narrowing_a_config_s_kernels_hides_no_misspelt_parameter(name, code):
    Path("sweep.json").write_text(json.dumps({"kernel": "all", "param": {name: 4}}))
    scanbench("--config", "sweep.json", "--kernel", "blelloch", "--dry-run", code=code)


@pytest.mark.parametrize("seed", range(3))
def test_no_folder_reaches_a_result_file(seed, tmp_path):
    draw = random.Random(seed)
    names = [draw.choice(["hush", "hush hush", "it's hush", "hush=(1)", "hüsh.hush"]) + str(i) for i in range(2)]
    secret = Path(*names)
    secret.mkdir(parents=True)
    base = draw.choice([secret, tmp_path / secret, Path("..", tmp_path.name, secret)])
    shutil.move(altered_kernel("broken", "barrier();", '#include "/srv/hush/missing.glsl"\n'), secret)
    shutil.move(altered_kernel("swapped", "combine(running, sums[i])", "combine(sums[i], running)"), secret)
    np.save(secret / "x.npy", np.arange(9, dtype=np.uint32))
    (secret / "sweep.json").write_text('{"kernel": "./broken", "input": "x.npy"}')
    kernels = f"--KERNEL={base}/broken/kernel.json,{base}/swapped/"
    scanbench("verify", "--device", "cpu", kernels, "--type", "u32", "--effort", 0, "--out", base / "a.json", code=1)
    scanbench("--device", "cpu", *QUICK, "--config", base / "sweep.json", "--out", base / "b.json", code=1)
    for file in ("a.json", "b.json"):
        text = (secret / file).read_text()
        assert "hush" not in text
        assert tmp_path.name not in text
        assert "Repeat it with: scanbench" in text
    assert read_json(secret / "a.json")["context"]["scanbench"]["command"][4] == "--KERNEL=./broken,./swapped"


def test_no_flag_leaks_a_folder(tmp_path):
    secret = tmp_path / "hush hush"
    secret.mkdir()
    np.save(secret / "rows.npy", [0, 2, 5])
    (secret / "python").touch()
    (secret / "a.py").touch()
    (secret / "b.cpp").touch()
    flags = [
        "--kernel",
        f"cpu,{secret}/a.py,{secret}/b.cpp",
        f"--offsets={secret}/rows.npy",
        "--python",
        secret / "python",
    ]
    flags += ["--include", secret, "--define", "TABLE=/srv/hush/t.h", "--label", "a/b", "--shard", "1/1", "--force"]
    text = scanbench("verify", "--device", "cpu", *flags, "--out=-").stdout
    command = json.loads(text)["context"]["scanbench"]["command"]
    assert {"--offsets=rows.npy", "TABLE=t.h", "a/b", "1/1", "--out=-"} <= set(command)
    assert tmp_path.name not in text
    assert "hush/" not in text
    flags = ["--kernel", secret / "a.py", "--n", 1, "--python", secret / "python"]
    assert "hush" not in verify(*flags, code=1).stdout


def test_only_driver_settings_keep_their_values_and_resume_still_knows_the_others():
    sweep = ["ab", "--device", "cpu", "--kernel", "copy", "--n", 1, *QUICK, "--out", "out", "--threshold", "1000%"]
    sweep += ["--a=AMD_ACCOUNT=hush", "--b", "LP_NUM_THREADS=1", "--b", "MESA_LOG_FILE=/home/hush"]
    shown = scanbench(*sweep, "--b", "MY_API_KEY=hush", "--budget", 0, env={"VK_USER": "hush"}).stdout
    assert "hush" not in shown + Path("out/a.json").read_text() + Path("out/b.json").read_text()
    assert read_json("out/b.json")["context"]["scanbench"]["environment"]["LP_NUM_THREADS"] == "1"
    scanbench(*sweep, "--b", "MY_API_KEY=hush", "--budget", 0, "--resume")
    assert "MY_API_KEY" in scanbench(*sweep, "--b", "MY_API_KEY=other", "--resume", code=2).stderr


@pytest.mark.parametrize(
    "source", [["--from", "lookback"], ["--operator"], ["--from-shaders", *ROOT.glob("examples/three-pass/*.comp")]]
)
def test_new_on_a_full_disk_leaves_nothing_and_can_be_tried_again(source):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700))

    assert "cannot write" in scanbench("new", "deep/mine", *source, preexec_fn=fill_disk, code=2).stderr
    assert list(Path().iterdir()) == []
    scanbench("new", "deep/mine", *source)


@pytest.mark.parametrize(
    ("array", "said"),
    [
        (np.array(["one", "three"]), "strings (dtype <U5)"),
        (np.array([b"x" * 200]), "byte strings (dtype |S200)"),
        (np.array([1, None]), "Python objects"),
        (np.array(["2020-01-01"], "datetime64[D]"), "datetime64"),
        (np.zeros(3, "i4,f4"), "structured array"),
        (np.ones(3, np.longdouble), "float128 (longdouble)"),
        (np.ones(3, np.complex64), "complex64"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_array_that_cannot_be_scanned_is_described_in_numpy_s_words(array, said):
    np.save("x.npy", array)
    assert said in scanbench("--input", "x.npy", code=2).stderr


@pytest.mark.parametrize("flags", [["--mode", "select"], ["--scope", "workgroup"]])
def test_rows_that_nobody_asked_for_are_traced_to_their_source(flags):
    np.save("x.npy", np.ones((2, 3), np.uint32))
    assert "x.npy has the shape (2, 3)" in scanbench("--input", "x.npy", *flags, code=2).stderr
    assert "--shape makes each row a segment" in scanbench("--shape", "2x3", *flags, code=2).stderr


@pytest.mark.parametrize("key", ["any_count", "safe_in_place", "needs_forward_progress", "keeps_state"])
def test_resume_refuses_a_changed_manifest(key):
    sweep = ["verify", "--device", "cpu", "--kernel", altered_kernel("mine"), "--n", 1, "--out", "run.json"]
    scanbench(*sweep)
    edit("mine/kernel.json", '"schedule"', f'"{key}": true, "schedule"')
    assert "another version of a kernel" in scanbench(*sweep, "--resume", code=2).stderr


def test_resume_refuses_more_repeats_than_the_finished_cases_had():
    sweep = ["verify", "--device", "cpu", "--kernel", "copy", "--n", 1, "--out", "run.json"]
    scanbench(*sweep)
    assert "another sweep" in scanbench(*sweep, "--repeat", 2000, "--resume", code=2).stderr
