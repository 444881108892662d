"""scripts/mutate, and through it the verifier: a seeded sample of mechanical mistakes must be caught."""

import re
import subprocess
import sys
from pathlib import Path

from mutation import command
from mutation.mutants import drawn, mutants_of
from mutation.survivors import known_survivors
from tool import ROOT

SOURCE = """#version 450
#if A > 1
layout(local_size_x = 8) in;  // a + b
#endif
void main() {
  uint s = -x;
  if (i < n) a[i] = f(s, t);
  barrier();
}
"""


def test_every_kind_of_mistake_is_made_and_nothing_else():
    Path("s.comp").write_text(SOURCE)
    assert {(mutant.line, mutant.now) for mutant in mutants_of(Path(), "s.comp")} == {
        (7, "if (i < n) ;"),
        (7, "if (true) a[i] = f(s, t);"),
        (7, "if (i <= n) a[i] = f(s, t);"),
        (7, "if (i < n) a[i - 1] = f(s, t);"),
        (7, "if (i < n) a[i + 1] = f(s, t);"),
        (7, "if (i < n) a[i] = f(t, s);"),
        (8, ";"),
    }


def test_a_draw_follows_its_seed_and_outlasts_a_new_line():
    def order(seed):
        return [mutant.identity for mutant in drawn(Path(), ["s.comp"], seed)]

    Path("s.comp").write_text(SOURCE)
    first = order(1)
    Path("s.comp").write_text(SOURCE.replace("  uint s", "  uint k = 5;\n  uint s"))
    assert [each for each in order(1) if each in first] == first
    assert [each for each in order(2) if each in first] != first


def test_a_sample_has_no_unlisted_survivor():
    folders = [ROOT / "resources/templates/starter", ROOT / "examples/three-pass"]  # They are quick to compile.
    done = subprocess.run([ROOT / "scripts/mutate", "--count", "6", *folders], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"caught: (\d+)", done.stdout)[1]) >= 5


def test_an_unlisted_survivor_fails(monkeypatch, capsys):
    """The last barrier of this shader is not needed."""
    file = "examples/in-place/sweep.comp"
    needless = [mutant for mutant in mutants_of(ROOT, file) if mutant.kind == "drop_barrier"][-1]
    assert known_survivors()[needless.identity] == "equivalent"
    monkeypatch.setattr(command, "known_survivors", dict)
    monkeypatch.setattr(sys, "argv", ["mutate", f"{ROOT / file}:{needless.line}", "--effort", "0", "--jobs", "1"])
    assert command.main() == 1
    assert f"unlisted         {file}:{needless.line}" in capsys.readouterr().out
