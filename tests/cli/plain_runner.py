"""A runner written from docs/runners.md alone, for a made-up platform whose kernels are one word: what to do wrong.

Its "device" is a copy of each block, so that a missing push or pull shows.
"""

import json
import mmap
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

fault, cases = "", {}


def hello(request):
    global fault
    fault = Path(request["source"]).read_text().strip()
    if fault == "absent":
        return {"status": "unsupported", "reason": "the platform is not installed"}
    return {"device": "cpu", "timer": "", "libraries": {"plain": os.environ.get("PLAIN_VERSION", "1.0")}}


def open_case(request):
    with Path(request["memory"]).open("r+b") as file:
        memory = np.frombuffer(mmap.mmap(file.fileno(), 0), np.uint8)
    shared = {name: memory[block["offset"] :][: block["bytes"]] for name, block in request["blocks"].items()}
    cases[request["id"]] = request | {"shared": shared, "own": {name: np.zeros_like(shared[name]) for name in shared}}
    return {"scratch_bytes": 12}


def misbehave(case):
    if fault in ("hang", "crash"):
        child = subprocess.Popen(["sleep", "600"])
        Path("pids").write_text(f"{os.getpid()} {child.pid}")
        time.sleep(600 if fault == "hang" else 0)
        os.abort()
    if fault == "fatal" and case["case"]["params"]["BLOCK"] == 32:
        sys.exit(1)
    if fault == "chatter":
        print("step 1 of 3")
    if fault in ("input", "output"):
        case["own"][fault][-1] ^= 1


def run(request):
    case = cases[request["id"]]
    n, dtype = case["case"]["n"], case["case"]["dtype"]
    x, out = (case["own"][name][case["guard_bytes"] :].view(dtype)[:n] for name in ("input", "output"))
    start = time.perf_counter_ns()
    np.cumsum(x, out=out)
    if fault == "late":
        out[1 << 20 :] += 1
    if fault == "param" and case["case"]["params"]["BLOCK"] == 32:
        out[0] += 1
    ns = time.perf_counter_ns() - start
    misbehave(case)
    return {"ns": "soon" if fault == "nonsense" else ns, "host_ns": ns}


def copy(request, source, target):
    case = cases[request["id"]]
    case[target][request["block"]][:] = case[source][request["block"]]
    return {}


ACTIONS = {
    "hello": hello,
    "open": open_case,
    "push": lambda request: copy(request, "shared", "own"),
    "pull": lambda request: copy(request, "own", "shared"),
    "run": run,
    "close": lambda request: cases.pop(request["id"]) and {},
}
for request in map(json.loads, sys.stdin):
    print(json.dumps(ACTIONS[request["do"]](request)), flush=True)
