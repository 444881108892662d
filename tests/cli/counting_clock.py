"""Runs the runner of WGSL plans with a mock clock: a scan takes 10 ns for each step that it counts in its scratch."""

import runpy
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(sys.argv[1]).resolve().parents[3]))

from scanbench.runner.webgpu.case import Case  # noqa: E402

timed_run = Case.run


def counted_run(case, request):
    timed_run(case, request)
    ns = 10 * int.from_bytes(case._harness.read(case._scratch), "little")
    return {"ns": ns, "host_ns": ns}


Case.run = counted_run
runpy.run_path(sys.argv[1], run_name="__main__")
