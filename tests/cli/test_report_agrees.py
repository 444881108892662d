"""The tool and the report read the same files, and write sizes alike."""

import json
import random
import re
from pathlib import Path

import pytest

from reporting import units
from reporting.messages import InputError
from reporting.runs import load_runs
from tool import FIXTURES, QUICK, read_json, scanbench

CLEAN = FIXTURES / "release-0.1.0/results/shards/shard-1.json"
TEXT = json.dumps(read_json(CLEAN), indent=1).replace('"fixture"', '"Zoë // /* 🙂"')
TIMES = {row["name"]: row["real_time"] for row in read_json(CLEAN)["benchmarks"]}

READ = {
    "utf-8 with a mark": TEXT.encode("utf-8-sig"),
    "utf-16, as PowerShell saves it": f"\ufeff{TEXT}\n".replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16, big-endian": f"\ufeff{TEXT}".encode("utf-16-be"),
    "comments": f'// "Monday\n{TEXT} // end'.replace('"context":', '/* a\n// b */ "context" /**/:').encode(),
}
REFUSED = {
    "line 3: JSON allows no trailing comma": '{\n"a": [1,\n]}',
    "line 2: JSON allows no trailing comma": '{"a": 1, // b\n}',
    "line 2: U+00A0, a no-break space,": TEXT.replace(": ", ":\xa0", 1),
    'the key "label" appears twice': TEXT.replace('"label":', '"label": "", "label":'),
}


def times_in_both(path):
    cases = scanbench("compare", path, path, "--format", "json", "--force").json["cases"]
    (run,) = load_runs([Path(path)])
    return [{case["name"]: case["base_ns"] for case in cases}, {row.name: row.real_time for row in run.measured}]


@pytest.mark.parametrize("form", READ)
def test_both_read_a_file_however_it_was_saved(form):
    Path("r.json").write_bytes(READ[form])
    assert times_in_both("r.json") == [TIMES, TIMES]
    assert load_runs([Path("r.json")])[0].label == "Zoë // /* 🙂"


@pytest.mark.parametrize("cause", REFUSED)
def test_both_name_the_same_slip(cause):
    Path("r.json").write_bytes(REFUSED[cause].encode())
    assert cause in scanbench("compare", "r.json", "r.json", code=2).stderr
    with pytest.raises(InputError, match=re.escape(cause)):
        load_runs([Path("r.json")])


def test_both_find_the_same_files_in_a_folder():
    Path("run/plots.json").mkdir(parents=True)
    Path("run/._R.JSON").write_bytes(b"\0\5\26\7Mac OS X")
    Path("run/R.JSON").write_bytes(CLEAN.read_bytes())
    Path("run/S.Json").write_bytes(CLEAN.with_name("shard-2.json").read_bytes())
    tool, report = times_in_both("run")
    assert tool == report
    assert len(tool) == 2 * len(TIMES)


def test_both_write_sizes_alike():
    rounded = [1 << exponent for exponent in range(40)] + [d * 10**e for d in (1, 3, 12) for e in range(11)]
    sizes = sorted({*rounded, *(n + 1 for n in rounded[::5]), *random.Random(1).sample(range(1, 10**7), 20)})
    # With no memory, each case is a line of the table and nothing more.
    flags = ["--kernel", "copy", "--n", ",".join(map(str, sizes)), "--limit", "memory_bytes=1", "--out", "r.json"]
    lines = scanbench("--device", "cpu", *QUICK, *flags, code=3).stdout.splitlines()
    assert [line.split()[5] for line in lines if line.startswith("copy ")] == [units.size(n) for n in sizes]
