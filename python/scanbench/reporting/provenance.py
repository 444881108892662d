"""What "the same run" means. The aspects are those of the tool's src/results/provenance.cpp."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any, NamedTuple

from .results import Setup


class Aspect(NamedTuple):
    value: Callable[[Setup], Any]  # None where the file does not say, which is no difference
    difference: str  # goes on from "the runs"
    by_key: bool = False  # only the keys that both files have count


def _device(setup: Setup) -> tuple[int, int, str]:
    """Mesa ends a device's name with facts of the driver: llvmpipe (LLVM 15.0.6, 256 bits)."""
    device = setup.device
    return device.vendor_id, device.device_id, device.name.partition(" (")[0]


ASPECTS = {
    "device": Aspect(_device, "ran on different devices"),
    "driver": Aspect(lambda setup: (setup.device.driver, setup.device.driver_version), "used different drivers"),
    "build": Aspect(lambda setup: (setup.version, setup.revision), "come from different builds of scanbench"),
    "sweep": Aspect(lambda setup: setup.suite.hash, "ran different sweeps"),
    "shard": Aspect(lambda setup: setup.shard, "are different shards"),
    "profile": Aspect(lambda setup: setup.profile.hash, "used different profiles"),
    "kernels": Aspect(lambda setup: setup.kernel_hashes, "ran different versions of a kernel", by_key=True),
    "data": Aspect(lambda setup: setup.input_hash, "scanned different input files"),
    "timer": Aspect(lambda setup: setup.timer, "mix device and host timers"),
    "evict_bytes": Aspect(lambda setup: setup.evict_bytes, "evicted different amounts of cache"),
    "lowered_limits": Aspect(lambda setup: setup.lowered_limits, "lowered different limits"),
    "libraries": Aspect(lambda setup: setup.libraries, "used different versions of a library", by_key=True),
    "environment": Aspect(lambda setup: setup.environment, "set different variables for the driver"),
}


def differences(setups: Iterable[Setup]) -> list[str]:
    """The names of the aspects in which any two differ."""
    pairs = list(combinations(setups, 2))
    return [name for name, aspect in ASPECTS.items() if any(_differ(aspect, *pair) for pair in pairs)]


def are_shards_of_one_run(a: Setup, b: Setup) -> bool:
    """Any other difference between them is worth a caution, but leaves them one run."""
    alike = {"device", "driver", "sweep", "profile"}.isdisjoint(differences([a, b]))
    return alike and a.shard[1] == b.shard[1] and a.shard[0] != b.shard[0]


def _differ(aspect: Aspect, a: Setup, b: Setup) -> bool:
    first, second = aspect.value(a), aspect.value(b)
    if first is None or second is None:
        return False
    if aspect.by_key:
        return any(first[key] != second[key] for key in first.keys() & second.keys())
    return bool(first != second)
