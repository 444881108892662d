"""Where a function's arrays lie, and what times it."""

import ctypes
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from .protocol import Message

CHUNK_BYTES = 1 << 16  # Small enough that the C library stores it through the cache.


@dataclass(frozen=True)
class Memory:
    """Bytes on the device, and their twin in the memory that is shared with scanbench. On the CPU, the two are one."""

    shared: memoryview
    address: int
    owner: object = None

    def part(self, offset: int, size: int) -> "Memory":
        return Memory(self.shared[offset : offset + size], self.address + offset, self.owner)

    def __len__(self) -> int:
        return len(self.shared)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {"version": 2, "data": (self.address, False), "shape": (len(self),), "typestr": "|u1", "strides": None}


class Stopwatch(Protocol):
    def time(self, call: Callable[[], None], settle: Callable[[], bool], cold: bool) -> Message:
        """The answer to `run`. `settle` follows `call`, and says whether it had to move any data."""


class Device(Protocol):
    timer: str

    def place(self, shared: memoryview) -> Memory: ...
    def push(self, memory: Memory, word: int | None = None) -> None: ...
    def pull(self, memory: Memory) -> None: ...
    def copy(self, target: int, source: int, size: int) -> None: ...
    def fill(self, address: int, size: int, word: int) -> None: ...
    def finish(self) -> None: ...
    def stopwatch(self) -> Stopwatch: ...


def address_of(shared: memoryview) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(shared))


class Cpu:
    timer = ""

    def __init__(self, evict_bytes: int) -> None:
        self._evict_bytes = evict_bytes
        self._victim = memoryview(bytearray())

    def place(self, shared: memoryview) -> Memory:
        return Memory(shared, address_of(shared))

    def push(self, memory: Memory, word: int | None = None) -> None:
        pass

    def pull(self, memory: Memory) -> None:
        pass

    def copy(self, target: int, source: int, size: int) -> None:
        ctypes.memmove(target, source, size)

    def fill(self, address: int, size: int, word: int) -> None:
        chunk = word.to_bytes(4, "little") * (CHUNK_BYTES // 4)
        for offset in range(0, size, CHUNK_BYTES):
            ctypes.memmove(address + offset, chunk, min(CHUNK_BYTES, size - offset))

    def finish(self) -> None:
        pass

    def stopwatch(self) -> Stopwatch:
        return self

    def time(self, call: Callable[[], None], settle: Callable[[], bool], cold: bool) -> Message:
        if cold and self._evict_bytes > 0:
            self._victim = self._victim or memoryview(bytearray(self._evict_bytes))
            self.fill(address_of(self._victim), len(self._victim), 0x9E3779B9)
        start = time.perf_counter_ns()
        call()
        end = time.perf_counter_ns()
        if settle():
            end = time.perf_counter_ns()
        return {"ns": end - start, "host_ns": end - start}
