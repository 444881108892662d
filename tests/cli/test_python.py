"""Python functions as kernels, with NumPy and with JAX on the CPU."""

import json
import os
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

from tool import ROOT, measure, read_json, scanbench, verify

PYTHON = ["--python", sys.executable]
ONE_SIZE = [*PYTHON, "--n", 1001, "--pattern", "small:0"]
CUMSUM = "np.cumsum(x, case.axis, case.out_dtype)"


def function(body, name="mine", parameters="x, case", arrays="numpy", before="", **manifest):
    """A bare file, whose `scan` begins on line 4; or with keys for a manifest, a folder."""
    text = f'import numpy as np{before}\narrays = "{arrays}"\n\ndef scan({parameters}):\n'
    file = Path(name, "scan.py") if manifest else Path(f"{name}.py")
    file.parent.mkdir(exist_ok=True)
    file.write_text(text + textwrap.indent(body, "    ") + "\n")
    if manifest:
        Path(name, "kernel.json").write_text(json.dumps({"contract": 3, "source": "scan.py", **manifest}))
    return f"./{name}" if manifest else f"./{file}"


def failures(outcome):
    return {row["kernel"]: f"{row['status']}: {row['reason']}" for row in outcome.json["not_measured"]}


def test_the_starter_is_right_and_is_timed_by_the_hosts_clock():
    scanbench("new", "mine", "--language", "python")
    assert "flat arrays only" in verify("--kernel", "./mine", *PYTHON, "--type", "f32").stderr
    outcome = measure("--kernel", "./mine", *PYTHON, "--shape", "3x2000x5", "--axis", 1, "--param", "BLOCK=1024")
    assert "host_timer" in [warning["code"] for warning in outcome.row("mine")["warnings"]]
    assert outcome.json["context"]["scanbench"]["libraries"]["numpy"] == np.__version__
    assert sorted(path.name for path in Path("mine").iterdir()) == ["kernel.json", "scan.py"]


# For each: the function's body, and what the verdict must say.
MISTAKES = {
    "remembers": (f"return seen.setdefault(x.shape, {CUMSUM})", "wrong"),
    "remembers-a-copy": (f"return seen.setdefault(x.shape, {CUMSUM}).copy()", "wrong"),
    "remembers-by-value": (f"return seen.setdefault(x.tobytes(), {CUMSUM})", "wrong"),
    "skips-a-second-call": (f"if x.shape not in seen:\n    out[...] = seen[x.shape] = {CUMSUM}", "never written"),
    "returns-its-input": ("return x", "wrong"),
    "changes-its-input": (f"y = {CUMSUM}\nx[-1] = 0\nreturn y", "its input|the input"),
    "adds-in-floats": ("return np.cumsum(x, dtype=np.float32).astype(np.uint64).astype(x.dtype)", "wrong"),
    "drops-the-tail": ("pairs = len(x) // 2 * 2 or 1\nnp.cumsum(x[:pairs], out=out[:pairs])", "never written"),
    "writes-past-the-end": (f"np.lib.stride_tricks.as_strided(out, (case.n + 1,))[:] = np.r_[{CUMSUM}, 0]", "stray"),
    "loses-a-late-carry": (f"y = {CUMSUM}\ny[65536:] -= y[65535:65536].sum(dtype=x.dtype)\nreturn y", "65536"),
    "rebinds-out": (f"out = {CUMSUM}\nreturn out", "returned another array; write into out"),
    "promotes": ("return np.cumsum(x)", "the dtype uint64, and case.out_dtype is uint32"),
    "adds-an-axis": (f"return {CUMSUM}[None]", r"the shape \(1, 1\), and case.out_shape is \(1,\)"),
    "returns-nothing": (CUMSUM, "returned None, not a numpy.ndarray"),
    "is-lazy": (f"return {CUMSUM}.view(type('Later', (np.ndarray,), {{}}))", "Later, not a numpy.ndarray"),
}


def mistaken(name):
    body = MISTAKES[name][0]
    return function(body, name, "x, case, out" if re.search(r"\bout\b", body) else "x, case", before="; seen = {}")


def test_planted_mistakes_are_caught():
    found = failures(verify("--kernel", ",".join(map(mistaken, MISTAKES)), *PYTHON, code=1))
    assert set(found) == set(MISTAKES)
    for name, (_, words) in MISTAKES.items():
        assert found[name].startswith("wrong") and re.search(words, found[name]), found[name]


def test_totals_are_tried_with_more_rows_than_elements():
    totals = "np.diff(np.insert(np.cumsum(x, dtype=x.dtype), 0, 0)[offsets])"
    body = f"totals = {totals}[: len(x)]\nout[: len(totals)] = totals"
    mine = function(body, parameters="x, out, offsets", family={"segments": "offsets:9"})
    reason = measure("--kernel", mine, *PYTHON, "--mode", "reduce", "--n", 500, code=1).row("mine")["reason"]
    assert "rows, most of them empty" in reason
    again = scanbench(*shlex.split(reason.split("Repeat it with: scanbench ")[1]), *PYTHON, code=1)
    assert "rows, most of them empty" in again.stdout


def test_a_fault_that_needs_the_rank_repeats():
    mine = function(f"return {CUMSUM} + (x.ndim == 4)")
    np.save("x.npy", np.ones((2, 1, 3, 2), np.uint32))
    for tensor in (["--shape", "2x1x3x2", "--axis", -2], ["--input", "x.npy", "--axis", 1]):
        reason = verify("--kernel", mine, *PYTHON, *tensor, code=1).row("mine")["reason"]
        again = scanbench(*shlex.split(reason.split("Repeat it with: scanbench ")[1]), *PYTHON, code=1)
        assert reason.splitlines()[0] in again.stdout


def test_a_short_input_is_shown_unless_it_is_the_users():
    starts = "[] if flags is None else sorted({0, *np.flatnonzero(flags).tolist()})"
    body = f"print('seen', x.ravel().tolist(), {starts})\nreturn x + 1"
    mine = ["--kernel", function(body, parameters="x, flags", family="any")]
    for dtype, kind in (("i8", ["i64"]), ("f4", ["f32x2"]), ("i4", ["i32", "--segments", "flags:2"])):
        outcome = verify(*mine, *PYTHON, "--n", 7, "--type", *kind, code=1)
        shown = re.search(
            r"The input is ([^;\n]*)(?:; segments begin at index (.*))?\.\n", outcome.row("mine")["reason"]
        )
        values = np.array(re.findall(r"[-\w.+]+", shown[1]), dtype).tolist()
        assert f"seen {values} [{shown[2] or ''}]" in outcome.stderr
    np.save("x.npy", np.ones(3, np.uint32))
    assert "The input is" not in verify(*mine, *PYTHON, "--input", "x.npy", code=1).row("mine")["reason"]


def test_resume_knows_the_package_beside_a_file():
    Path("steps/sums").mkdir(parents=True)
    Path("steps/__init__.py").touch()
    Path("steps/sums/plain.py").write_text("from steps import zero\n")
    Path("steps/zero.py").write_text("ZERO = 0\n")
    mine = function(f"return {CUMSUM}", before="\nfrom steps.sums import plain")
    case = ["verify", "--device", "cpu", "--effort", 0, "--kernel", mine, *ONE_SIZE, "--out", "r.json"]
    scanbench(*case)
    assert read_json("r.json")["verified"]
    Path("steps/zero.py").write_text("ZERO = 1\n")
    assert "another version of a kernel" in scanbench(*case, "--resume", code=2).stderr
    assert "mine.py has only the operator add" in scanbench("--kernel", mine, "--op", "max", code=2).stderr


def test_a_remembered_answer_gets_no_time():
    outcome = measure("--kernel", mistaken("remembers-a-copy"), *PYTHON, "--n", 1000, code=1)
    assert outcome.row("remembers-a-copy")["status"] == "wrong"


def test_errors_are_in_the_authors_terms():
    Path("helper.py").write_text("def last(x):\n    return x[len(x)]\n")
    Path("no-arrays.py").write_text("def scan(x):\n    return x\n")
    Path("no-scan.py").write_text('arrays = "numpy"\n')
    expected = {
        function("helper.last(x)", "raises", before=", helper"): r"crashed: helper.py:2: IndexError.*\n +ret",
        function("return x +", "syntax"): "compile_error: syntax.py:5: SyntaxError",
        function("pass", "at-import", before="; 1 / 0"): "compile_error: at-import.py:1: ZeroDivisionError",
        function("raise SystemExit(0)", "exits"): "crashed: exits.py:5: SystemExit",
        function("ctypes.string_at(0)", "faults", before=", ctypes"): "crashed: its process",
        function("pass", "lacks", before=", cupy"): "unsupported: it needs cupy.*pip install cupy-cuda13x",
        function("pass", "lacks-arrays", arrays="torch"): "unsupported: it needs torch.*pip install torch",
        function("pass", "lacks-other", before=", my_ops"): r"(?s)compile_error: lacks-other.py:1: .*install my_ops",
        function("raise NotImplementedError('only f32')", "declines"): "unsupported: only f32$",
        function("pass", "parameter", "x, case, dim"): "compile_error: scan has a parameter `dim`",
        function("pass", "misspelt", arrays="pytorch"): "compile_error: misspelt.py must set `arrays` .* not 'pytorch'",
        "./no-arrays.py": "compile_error: no-arrays.py must set `arrays`",
        "./no-scan.py": "compile_error: no-scan.py must define a function scan",
    }  # fmt: skip
    found = failures(verify("--kernel", ",".join(expected), *ONE_SIZE, code=1))
    for file, words in expected.items():
        assert re.match(words, found[Path(file).stem]), found[Path(file).stem]
    assert str(Path.cwd()) not in "".join(found.values())


def test_prints_and_reads_disturb_nothing_however_the_file_was_saved():
    body = (
        f'print("{{}}")\nctypes.CDLL(None).write(1, b"from C\\n", 7)\nassert not sys.stdin.read()\nreturn {CUMSUM}  # é'
    )
    text = Path(function(body, before=", ctypes, sys; print('loading')")).read_text()
    for encoding in ("utf-8-sig", "utf-16"):
        Path(f"{encoding}.py").write_text(text, encoding, newline="\r\n")
    outcome = verify("--kernel", "./utf-8-sig.py,./utf-16.py", *ONE_SIZE)
    assert len(outcome.json["verified"]) == 2
    assert "from C" in outcome.stderr


def test_a_view_is_right_if_its_values_are():
    flipped = "return np.flip(np.cumsum(np.flip(x, case.axis), case.axis, case.out_dtype), case.axis)"
    kinds = ["--segments", "none,rows:100", "--placement", "separate,in-place", "--direction", "reverse"]
    assert len(verify("--kernel", function(flipped, family="any"), *ONE_SIZE, *kinds).json["verified"]) == 4
    verify(
        "--kernel",
        function("return x", "same"),
        *PYTHON,
        "--segments",
        "rows:1",
        "--input",
        save(np.arange(9, dtype="u4")),
    )


def save(values):
    np.save("in.npy", values)
    return "in.npy"


SEGMENTED = """\
if keys is not None:
    flags = np.r_[1, keys[1:] != keys[:-1]]
starts = np.flatnonzero(flags) if offsets is None else offsets
return np.concatenate([np.cumsum(part, dtype=x.dtype) for part in np.split(x, starts)])"""


def test_segments_come_as_the_parameters_that_name_them():
    kernel = function(SEGMENTED, parameters="x, c, flags, unused=7, *, keys, offsets=None", family="any")
    outcome = verify("--kernel", kernel, *PYTHON, "--n", 300, "--segments", "flags:20,keys:20,offsets:20")
    assert len(outcome.json["verified"]) == 3


def test_jax_takes_the_case_as_a_static_argument_and_64_bits_only_for_such_types():
    before = "; import jax, functools; jit = functools.partial(jax.jit, static_argnums=1)"
    body = "assert jax.config.jax_enable_x64 == (case.type == 'i64')\nreturn jax.numpy.cumsum(x, case.axis)"
    right = Path(function(body, "right", arrays="jax", before=before))
    right.write_text(right.read_text() + "scan = jit(scan)\n")
    donates = function(
        "return step(x)", "donates", "x", "jax", "; import jax; step = jax.jit(jax.lax.cumsum, donate_argnums=0)"
    )
    assert "donated" in failures(verify("--kernel", donates, *ONE_SIZE, code=1))["donates"]


def test_the_numpy_baseline_has_each_operator_mode_and_layout():
    numpy = ["--kernel", "numpy", *PYTHON, "--pattern", "small:0"]
    verify(
        *numpy, "--n", 300, "--type", "i32,f64", "--op", "add,mul,min,max,and,or,xor,logaddexp", "--mode", "exclusive"
    )
    verify(*numpy, "--n", 300, "--type", "u32x4,bool", "--mode", "all,select", "--direction", "reverse")
    verify(*numpy, "--shape", "3x50x7", "--axis", 1, "--init", 5, "--mode", "all", "--placement", "separate,in-place")
    verify(*numpy, "--n", 300, "--type", "i16", "--segments", "offsets:3,rows:7", "--mode", "reduce", "--op", "max")


def test_the_jax_baseline_scans_selects_and_composes():
    kinds = ["--type", "f32x2", "--op", "add,affine", "--mode", "exclusive,select", "--direction", "reverse"]
    assert len(verify("--kernel", "jax", *PYTHON, "--pattern", "small:0", "--n", 5, *kinds).json["verified"]) == 3


def test_a_peer_with_a_narrow_accumulator_is_not_called_wrong():
    outcome = measure("--kernel", "numpy", *PYTHON, "--n", 1000, "--type", "f16")
    (row,) = outcome.json["not_measured"]
    assert row["status"] == "unsupported"
    assert "does not promise" in row["reason"] and "WIDEN=1" in row["reason"]
    assert [row["params"] for row in outcome.json["benchmarks"] if row["kernel"] == "numpy"] == [{"WIDEN": 1}]
    mine = function(f"return {CUMSUM}")
    assert verify("--kernel", mine, *ONE_SIZE, "--type", "f16", code=1).row("mine")["status"] == "wrong"


def test_the_runner_needs_only_the_standard_library():
    runner = [sys.executable, "-S", ROOT / "python/scanbench/runner/__main__.py"]
    hello = {"do": "hello", "source": function("pass"), "device": {"is_cpu": True, "was_named": True}}
    answer = subprocess.check_output(runner, input=json.dumps(hello), text=True, env={"PATH": os.defpath})
    assert "pip install numpy" in json.loads(answer)["reason"]
