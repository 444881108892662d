"""One case's blocks, and a run on them."""

import gc
import math

from .call import Call
from .case import cases_of, item_bytes
from .device import Device, Memory
from .function import Function
from .libraries import Array, Library
from .protocol import Failure, Message, map_memory

# For each way to give segments, which is also the parameter's name: its block and its dtype.
SEGMENTS = {"flags": ("heads", "uint8"), "keys": ("heads", "uint32"), "offsets": ("offsets", "uint32")}


class OpenCase:
    def __init__(self, request: Message, function: Function, library: Library, device: Device) -> None:
        self.facts: Message = {}
        self._function, self._library, self._device = function, library, device
        self._case = case = request["case"]
        self._is_in_place = case["placement"] == "in-place"
        self._check_is_possible()
        self._dtypes = library.dtype(case["dtype"]), library.dtype(case["out_dtype"])
        self._guard_bytes = request["guard_bytes"]
        shared = memoryview(map_memory(request))
        self._blocks = {
            name: device.place(shared[place["offset"] : place["offset"] + place["bytes"]])
            for name, place in request["blocks"].items()
        }
        self._calls = self._make_calls()
        self._are_bound = False
        self._stopwatch, self._empty_stopwatch = device.stopwatch(), device.stopwatch()

    def _check_is_possible(self) -> None:
        segments = self._case["segments"]
        if segments in SEGMENTS and not self._function.takes(segments):
            raise Failure("unsupported", f"scan has no parameter `{segments}`")
        if self._is_in_place and not self._library.is_mutable:
            raise Failure("unsupported", f"a {self._library.array_name} cannot be changed in place")

    def _array(self, block: str, offset: int, size: int) -> Memory:
        return self._blocks[block].part(self._guard_bytes + offset, size)

    def _make_calls(self) -> list[Call]:
        """The last call comes first, so that it cannot cover up a stray write by the one before it."""
        calls: list[Call] = []
        self._input_bytes = self._output_bytes = 0
        for case in cases_of(self._case, *self._dtypes):
            size = math.prod(case.shape) * item_bytes(self._case["dtype"])
            source = self._array("output" if self._is_in_place else "input", self._input_bytes, size)
            target = self._array(
                "output", self._output_bytes, math.prod(case.out_shape) * item_bytes(self._case["out_dtype"])
            )
            calls.insert(0, Call(case, source, target, self._library, self._device))
            self._input_bytes += len(source)
            self._output_bytes += len(target)
        return calls

    def _segment_arrays(self) -> dict[str, Array]:
        name = self._case["segments"]
        if name not in SEGMENTS:
            return {}
        block, dtype = SEGMENTS[name]
        count = self._case["rows"] + 1 if name == "offsets" else self._case["n"]
        memory = self._array(block, 0, count * item_bytes(dtype))
        return {name: self._library.array(memory, self._library.dtype(dtype), (count,))}

    def push(self, block: str, word: int | None) -> None:
        self._device.push(self._blocks[block], word)
        self._are_bound = self._are_bound and block in ("output", "count")

    def pull(self, block: str) -> None:
        self._device.pull(self._blocks[block])

    def run(self, request: Message) -> Message:
        self._library.prepare(self._dtypes)
        if not self._are_bound:
            for call in self._calls:
                call.bind(self._function, self._segment_arrays())
            self._are_bound = True
        for _ in range(request["warm_ups"]):
            self._prepare(request["poison"])
            self._call()
            self._settle()
            self._device.finish()
        self._prepare(request["poison"])
        if request["empty"]:
            return self._empty_stopwatch.time(lambda: None, lambda: False, request["cold"]) | {"warning": ""}
        gc.disable()
        try:
            answer = self._stopwatch.time(self._call, self._settle, request["cold"])
        finally:
            gc.enable()
        self._deliver()
        return answer

    def _prepare(self, poison: int) -> None:
        output = self._array("output", 0, self._output_bytes)
        for call in self._calls:
            call.poison(poison)
        if self._is_in_place:
            self._device.copy(output.address, self._array("input", 0, 0).address, self._input_bytes)
        elif self._function.takes("out"):
            self._device.fill(output.address, len(output), poison)
        self._device.finish()  # A library's allocator knows nothing of these writes.

    def _call(self) -> None:
        for call in self._calls:
            call()

    def _settle(self) -> bool:
        return any([call.settle() for call in self._calls])  # noqa: C419 (Each must be settled.)

    def _deliver(self) -> None:
        count = sum(call.deliver() for call in self._calls)
        self._device.finish()
        if "count" in self._blocks:
            memory = self._array("count", 0, 4)
            memory.shared[:] = count.to_bytes(4, "little")
            self._device.push(memory)

    def close(self) -> None:
        self._calls.clear()
        self._blocks.clear()
        self._library.release()
