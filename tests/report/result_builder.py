"""Makes result files for the tests. Their figures are invented."""

import json

HOSTILE = "</script><b>|=1+1"
ELEMENT_BYTES = {"u32": 4, "f32": 4, "u64": 8, "f64": 8}


def case(series, n, element="u32", mode="inclusive"):
    kernel, slash, variant = series.partition("/")
    name = f"{kernel}/{element}/add/{mode}/cold/{n}{slash}{variant}"
    return {"name": name, "kernel": kernel, "type": element, "op": "add", "mode": mode, "cache": "cold", "n": n}


def measured(series, n, time_ns, element="u32", mode="inclusive", spread=0.002, **fields):
    around = [time_ns * (1 - spread), time_ns * (1 + spread)]
    return {
        **case(series, n, element, mode),
        "real_time": time_ns,
        "cpu_time": time_ns + 9000,
        "time_unit": "ns",
        "iterations": 3,
        "threads": 1,
        "bytes_per_second": 2 * n * ELEMENT_BYTES[element] / time_ns * 1e9,
        "items_per_second": n / time_ns * 1e9,
        "params": {},
        "subgroup_size": 32,
        "fraction_of_copy": 0.5,
        "scratch_bytes": 0,
        "shader_hash": "5eed",
        "samples_ns": [around[0], time_ns, around[1]],
        "quartiles_ns": around,
        "interval_ns": around,
        "warnings": [],
        **fields,
    }


def not_measured(series, n, status="wrong", reason="element 7 is 3, not 4"):
    return {**case(series, n), "status": status, "reason": reason}


def sweep(slowness=1.0, sizes=(1 << 10, 1 << 20, 1 << 24), element="u32"):
    """blelloch leads at 2^10 and lookback from 2^20; cub beats them both, and cpu does at 2^10."""
    start_and_step_ns = {
        "copy": (3000, 0.003),
        "cub": (3500, 0.0035),
        "cpu": (0, 1),
        "lookback": (8000, 0.004),
        "blelloch": (5000, 0.02),
    }
    return [
        measured(kernel, n, (start + step * n) * slowness, element)
        for n in sizes
        for kernel, (start, step) in start_and_step_ns.items()
    ]


def result(benchmarks=(), missing=(), device="Test GPU", device_type="discrete", suite="standard", **setup):
    return {
        "context": {
            "date": "2026-01-01T00:00:00Z",
            "num_cpus": 2,
            "caches": [],
            "scanbench": {
                "format": 1,
                "version": "1.0.0",
                "revision": "abc1234",
                "command": ["scanbench", "--kernel", "all"],
                "label": "",
                "seed": 1,
                "os": "Linux",
                "complete": True,
                "suite": {"name": suite, "version": 1, "hash": f"hash of {suite}"},
                "shard": [1, 1],
                "profile": {"name": "none", "hash": ""},
                "timer": "device",
                "evict_bytes": 1 << 28,
                "device": {
                    "name": device,
                    "type": device_type,
                    "vendor": "Test",
                    "vendor_id": 1,
                    "device_id": 2,
                    "driver": "Testdriver",
                    "driver_version": "1.2.3",
                    "api": "1.3.0",
                    "memory_bytes": 1 << 34,
                },
                **setup,
            },
        },
        "benchmarks": list(benchmarks),
        "not_measured": list(missing),
    }


def save(folder, **documents):
    """Writes each document as NAME.json, and returns the paths."""
    paths = [folder / f"{name}.json" for name in documents]
    for path, document in zip(paths, documents.values(), strict=True):
        path.write_text(json.dumps(document), encoding="utf-8")
    return paths


def job(title, series, time_ns, **fields):
    """A row of a suite of named jobs. `series` carries the job's axes."""
    return measured(series, 1 << 23, time_ns, "f32", title=title, **fields)


def ab_side(label, times_ns, *flags, **setup):
    """One file of `scanbench ab`. `times_ns` has each kernel's time in each process."""
    rows = [measured(kernel, 1 << 24, times[0], process_ns=times) for kernel, times in times_ns.items()]
    return result(rows, label=label, command=["scanbench", "ab", *flags], **setup)
