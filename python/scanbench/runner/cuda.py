"""An NVIDIA GPU, through the driver's own API, so that one harness serves PyTorch, JAX and CuPy."""

import ctypes
import sys
import time
import weakref
from collections.abc import Callable
from ctypes import byref, c_void_p
from pathlib import Path

from .device import Memory, Stopwatch, address_of
from .libraries import Library
from .protocol import Failure, Message

OUT_OF_MEMORY, NOT_READY = 2, 600
HOST_ALLOC_DEVICE_MAP = 2
THREADS = 256
EVENTS = ("opened", "ready", "start", "stop", "idle", "all")  # In their order on the stream.

LEAST_PATIENCE_NS, MOST_PATIENCE_NS = 2_000_000, 50_000_000
STRAGGLER_NS = 1_500  # How much longer than usual it must take to join the other streams. Any kernel takes longer.
SCANS_TO_WARN = 4  # In a row. One alone may be a hiccup of the host, which the median leaves out.

WAITS = "it waits for the GPU, or is slow to launch, so its time includes some of Python's"
STRAGGLES = "it leaves work on another stream that the current one does not wait for; the time runs to the end of that"


class Gpu:
    timer = "CUDA"

    def __init__(self, library: Library, evict_bytes: int) -> None:
        self.library = library
        self.driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
        self.call("cuInit", 0)
        self.context = self._create("cuDevicePrimaryCtxRetain", 0)
        self.call("cuCtxSetCurrent", self.context)
        module = self._create("cuModuleLoadData", Path(__file__).with_name("cuda.ptx").read_bytes())
        self._kernels = {name: self._create("cuModuleGetFunction", module, name.encode()) for name in ("gate", "evict")}
        self._flag = self._create("cuMemHostAlloc", 4, HOST_ALLOC_DEVICE_MAP)
        self._events = {name: self._create("cuEventCreate", 0) for name in EVENTS}
        self._victim, self._victim_vectors = 0, evict_bytes // 16

    def call(self, name: str, *arguments: int | bytes | object) -> None:
        """Every integer goes as 64 bits, which suits narrower parameters too."""
        status = getattr(self.driver, name)(*(c_void_p(each) if isinstance(each, int) else each for each in arguments))
        if status == OUT_OF_MEMORY:
            raise Failure("unsupported", "CUDA ran out of device memory")
        if status != 0:
            text = ctypes.c_char_p()
            self.driver.cuGetErrorString(status, byref(text))
            raise Failure("crashed", f"CUDA: {(text.value or b'error').decode()} ({name}, code {status})")

    def _create(self, name: str, *arguments: int | bytes) -> int:
        handle = c_void_p()
        self.call(name, byref(handle), *arguments)
        return handle.value or 0

    def place(self, shared: memoryview) -> Memory:
        memory = Memory(shared, self._create("cuMemAlloc_v2", len(shared)))
        weakref.finalize(memory, self.driver.cuMemFree_v2, c_void_p(memory.address)).atexit = False
        return Memory(shared, memory.address, owner=memory)

    def push(self, memory: Memory, word: int | None = None) -> None:
        if word is None:
            self.call("cuMemcpyHtoD_v2", memory.address, address_of(memory.shared), len(memory))
        else:
            self.fill(memory.address, len(memory), word)
        self.finish()

    def pull(self, memory: Memory) -> None:
        self.call("cuMemcpyDtoH_v2", address_of(memory.shared), memory.address, len(memory))

    def copy(self, target: int, source: int, size: int) -> None:
        self.call("cuMemcpyDtoDAsync_v2", target, source, size, self.library.stream())

    def fill(self, address: int, size: int, word: int) -> None:
        head = min(-address % 4, size)
        words = (size - head) // 4
        if words > 0:
            self.call("cuMemsetD32Async", address + head, word, words, self.library.stream())
        for offset in (*range(head), *range(head + 4 * words, size)):
            self.call("cuMemsetD8Async", address + offset, word >> offset % 4 * 8 & 0xFF, 1, self.library.stream())

    def finish(self) -> None:
        self.call("cuCtxSynchronize")

    def stopwatch(self) -> Stopwatch:
        return _GatedStopwatch(self)

    def close_gate(self, patience_ns: int) -> None:
        ctypes.c_uint32.from_address(self._flag).value = 0
        self._launch("gate", 1, 1, self._flag, patience_ns)
        self.record("opened")

    def open_gate(self) -> bool:
        """Says whether it was still closed."""
        was_closed: bool = self.driver.cuEventQuery(c_void_p(self._events["opened"])) == NOT_READY
        ctypes.c_uint32.from_address(self._flag).value = 1
        return was_closed

    def evict(self) -> None:
        if self._victim_vectors > 0:
            self._victim = self._victim or self._create("cuMemAlloc_v2", 16 * self._victim_vectors)
            self._launch("evict", -(-self._victim_vectors // THREADS), THREADS, self._victim, self._victim_vectors)

    def record(self, event: str) -> None:
        self.call("cuEventRecord", self._events[event], self.library.stream())

    @property
    def watches_other_streams(self) -> bool:
        return self.library.has_streams and hasattr(self.driver, "cuCtxRecordEvent")  # From CUDA 12.5.

    def hold_other_streams(self) -> None:
        self.record("ready")
        self.call("cuCtxWaitEvent", self.context, self._events["ready"])

    def record_all_streams(self) -> None:
        self.call("cuCtxRecordEvent", self.context, self._events["idle"])
        self.call("cuStreamWaitEvent", self.library.stream(), self._events["idle"], 0)
        self.record("all")

    def straggler_ns(self) -> float:
        """How long other streams went on after the stop, beyond what two events with a wait between them take."""
        return self.ns_between("stop", "all") - self.ns_between("ready", "start")

    def ns_between(self, first: str, second: str) -> float:
        milliseconds = ctypes.c_float()
        self.call("cuEventElapsedTime", byref(milliseconds), self._events[first], self._events[second])
        return 1e6 * milliseconds.value

    def _launch(self, kernel: str, blocks: int, threads: int, *arguments: int) -> None:
        values = [ctypes.c_uint64(each) for each in arguments]
        pointers = (c_void_p * len(values))(*map(ctypes.addressof, values))
        geometry = (blocks, 1, 1, threads, 1, 1)
        self.call("cuLaunchKernel", self._kernels[kernel], *geometry, 0, self.library.stream(), pointers, None)


class _GatedStopwatch:
    """Queues the whole scan behind a gate, and then opens that. So the GPU never waits for Python between the events.

    A function that itself waits for the GPU would wait for ever, so the gate also opens by itself after a while.
    """

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._patience_ns = 0  # The first call may compile. It is a check, and never a sample.
        self._streaks = {WAITS: 0, STRAGGLES: 0}

    def time(self, call: Callable[[], None], settle: Callable[[], bool], cold: bool) -> Message:
        gpu = self._gpu
        gpu.close_gate(self._patience_ns)
        try:
            if cold:
                gpu.evict()
            if gpu.watches_other_streams:
                gpu.hold_other_streams()
            gpu.record("start")
            begin = time.perf_counter_ns()
            call()
            settle()
            launch_ns = time.perf_counter_ns() - begin
            gpu.library.after_launches(lambda: gpu.record("stop"))
            if gpu.watches_other_streams:
                gpu.record_all_streams()
        finally:
            was_in_time = gpu.open_gate()
        gpu.finish()
        host_ns = time.perf_counter_ns() - begin - gpu.ns_between("opened", "start")

        # Once the gate has opened by itself, the gaps between events are the host's, and show nothing.
        straggles = gpu.watches_other_streams and was_in_time and gpu.straggler_ns() > STRAGGLER_NS
        ns = gpu.ns_between("start", "all" if straggles else "stop")
        waited_ns = 0 if was_in_time else self._patience_ns
        self._patience_ns = min(LEAST_PATIENCE_NS + 2 * max(launch_ns - waited_ns, 0), MOST_PATIENCE_NS)
        warning = self._warning({WAITS: not was_in_time, STRAGGLES: straggles})
        return {"ns": ns, "host_ns": max(host_ns - waited_ns, ns), "warning": warning}

    def _warning(self, seen: dict[str, bool]) -> str:
        self._streaks = {text: streak + 1 if seen[text] else 0 for text, streak in self._streaks.items()}
        return "; ".join(text for text, streak in self._streaks.items() if streak >= SCANS_TO_WARN)
