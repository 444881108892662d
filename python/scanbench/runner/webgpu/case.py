"""One plan at one size, on the device."""

import functools
from dataclasses import dataclass
from typing import Any

import wgpu

from scanbench.runner.protocol import Failure, Message, map_memory
from scanbench.runner.webgpu.commands import Command, Dispatch, Transfer, record
from scanbench.runner.webgpu.device import Range, validated
from scanbench.runner.webgpu.harness import CHUNK_BYTES, MOST_INTERVALS, Harness, chunks_of

# A NaN in both float types, so that a stray read shows too. It is even, so setting a flag changes it.
GUARD_WORD = (0x7FF6B2C4).to_bytes(4, "little")


@dataclass(frozen=True)
class Guarded:
    """A buffer that a plan made."""

    label: str
    size: int
    contents: Range

    def guards(self) -> list[Range]:
        buffer, guard_bytes = self.contents.buffer, self.contents.offset
        return [Range(buffer, 0, guard_bytes), Range(buffer, guard_bytes + self.contents.size, guard_bytes)]


class Case:
    def __init__(self, harness: Harness, request: Message, kept: dict[str, Guarded]) -> None:
        self.facts: Message = {}
        self._harness, self._device = harness, harness.device
        self._guard_bytes: int = request["guard_bytes"]
        self._intact = GUARD_WORD * (self._guard_bytes // 4)
        memory = memoryview(map_memory(request))
        self._blocks = {name: memory[at["offset"] :][: at["bytes"]] for name, at in request["blocks"].items()}
        self._buffers = {name: self._device.buffer(len(block), name) for name, block in self._blocks.items()}
        if "offsets" in self._buffers:
            self._buffers["heads"] = self._buffers["offsets"]

        plan = request["plan"]
        self._guarded: list[Guarded] = []
        self._results = [self._range(["output", 0, request["output_bytes"] // 4 * 4])]  # The rest of a word is guard.
        if "count" in self._blocks:
            self._results.append(self._range(["count", 0, 4]))
        self._scratch: list[Range] = []
        for name, wanted in plan["buffers"].items():
            self._add_buffer(name, wanted, kept)

        self._before, self._after = (
            [command for step in plan[key] for command in self._commands(step, plan)] for key in ("before", "after")
        )
        self._steps = [(step["name"], self._validated_commands(step, plan)) for step in plan["steps"]]
        self._scan = [command for _, commands in self._steps for command in commands]

    def push(self, block: str, word: int | None) -> None:
        data = self._blocks[block]
        for chunk in chunks_of(Range(self._buffers[block], 0, len(data))):
            self._device.queue.write_buffer(chunk.buffer, chunk.offset, data[chunk.offset :][: chunk.size])
            if chunk.size == CHUNK_BYTES:
                self._harness.wait()  # Each write has staging memory of its own until then.

    def pull(self, block: str) -> None:
        data = self._blocks[block]
        for chunk in chunks_of(Range(self._buffers[block], 0, len(data))):
            data[chunk.offset : chunk.offset + chunk.size] = self._harness.read([chunk])

    def run(self, request: Message) -> Message:
        scan = [] if request["empty"] else self._scan
        eviction = self._harness.eviction if request["cold"] else []
        if request["warm_ups"] > 0:
            lead = [*self._garble, *self._before, *scan] * request["warm_ups"] + self._garble + self._before + eviction
        else:  # A check looks for its own word in what was never written, and the host's time is of the scan alone.
            targets, lead = self._results + self._scratch, []
            poison = [command for each in targets for command in self._harness.fill(each, [request["poison"]])]
            self._harness.submit(poison + self._before + eviction)
            self._harness.wait()
        (ns,), host_ns = self._harness.time(lead, [scan])
        self._harness.submit(self._after)
        return {"ns": ns if self._device.has_timestamps else host_ns, "host_ns": host_ns}

    def do_passes(self, request: Message) -> Message:
        totals: dict[str, float] = {}
        if self._device.has_timestamps and len(self._steps) <= MOST_INTERVALS:
            lead = self._garble + self._before + (self._harness.eviction if request["cold"] else [])
            times, _ = self._harness.time(lead, [commands for _, commands in self._steps])
            self._harness.submit(self._after)
            for (name, _), ns in zip(self._steps, times, strict=True):
                totals[name] = totals.get(name, 0) + ns
        return {"ns": totals}

    def do_check(self, _request: Message) -> Message:
        """Looks for stray writes around the plan's own buffers."""
        if not self._guarded:
            return {}
        found = bytes(self._harness.read([guard for each in self._guarded for guard in each.guards()]))
        for index in range(2 * len(self._guarded)):
            guard = found[index * self._guard_bytes : (index + 1) * self._guard_bytes]
            if guard == self._intact:
                continue
            each, is_after = self._guarded[index // 2], index % 2
            at = next(at for at in range(0, len(guard), 4) if guard[at : at + 4] != GUARD_WORD)
            raise Failure(
                "wrong",
                f"a stray write: it wrote {'past the end' if is_after else 'before the start'} of {each.label}, which "
                f"has {each.size} bytes; the first is at byte {at + (each.contents.size if is_after else -len(guard))}",
            )
        return {}

    def close(self) -> None:
        for buffer in [*(self._buffers[name] for name in self._blocks), *(each.buffer for each in self._scratch)]:
            buffer.destroy()
        self._harness.wait()  # wgpu frees memory when it next waits.

    @functools.cached_property
    def _garble(self) -> list[Command]:
        output, *others = self._results + self._scratch
        size = len(self._blocks["input"]) - 2 * self._guard_bytes
        commands = self._harness.garble(output, self._range(["input", 0, size]))
        return commands + [command for each in others for command in self._harness.garble(each)]

    def _add_buffer(self, name: str, wanted: Message, kept: dict[str, Guarded]) -> None:
        made = kept.get(name)
        if made is None or made.size < wanted["bytes"]:
            size = -(-wanted["bytes"] // 4) * 4
            buffer = self._device.buffer(size + 2 * self._guard_bytes, wanted["label"])  # WebGPU zeroes it.
            made = Guarded(wanted["label"], wanted["bytes"], Range(buffer, self._guard_bytes, size))
            for guard in made.guards():
                self._device.queue.write_buffer(buffer, guard.offset, self._intact)
        if wanted["kept"]:
            kept[name] = made
        else:
            self._scratch.append(made.contents)
        self._guarded.append(made)
        self._buffers[name] = made.contents.buffer

    def _range(self, described: list[Any]) -> Range:
        name, offset, size = described
        buffer: wgpu.GPUBuffer = self._buffers[name]
        offset += self._guard_bytes
        return Range(buffer, offset, min(size, buffer.size - offset))

    def _commands(self, step: Message, plan: Message) -> list[Command]:
        if "fill" in step:
            return self._harness.fill(self._range(step["fill"]), step["words"])
        if "copy" in step:
            return [Transfer(self._range(step["to"]), self._range(step["copy"]))] if step["copy"][2] else []
        pipeline = self._device.pipeline(plan["pipelines"][step["pipeline"]])
        ranges = [
            self._range(each["range"]) if "range" in each else self._device.holding(each["words"])
            for each in step["bind"]
        ]
        groups = self._range(step["indirect"]) if "indirect" in step else step["groups"]
        return [Dispatch(pipeline.handle, self._device.bind(pipeline, ranges), groups, step["push"])]

    def _validated_commands(self, step: Message, plan: Message) -> list[Command]:
        """WebGPU drops a whole submission for one invalid command, so each is tried alone, and never submitted."""
        with validated(f"{step['origin']}: {step['name']}"):
            commands = self._commands(step, plan)
            encoder = self._device.handle.create_command_encoder()
            record(encoder, commands)
            encoder.finish()
        return commands
