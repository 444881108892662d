"""A wgpu device within a kernel's limits, with its pipelines."""

import contextlib
import functools
import json
import re
import textwrap
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import wgpu
from wgpu.backends.wgpu_native import lib_version_info
from wgpu.backends.wgpu_native.extras import set_instance_extras

from scanbench.runner.protocol import Failure, Message

Usage = wgpu.BufferUsage
ANY_USE = Usage.STORAGE | Usage.UNIFORM | Usage.INDIRECT | Usage.COPY_SRC | Usage.COPY_DST
LIBRARIES = {"wgpu": wgpu.__version__, "wgpu-native": ".".join(map(str, lib_version_info))}

# wgpu's names for the features that a shader may ask for.
FEATURES = {"subgroups": "subgroup", "shader-f16": "shader-f16"}


@contextlib.contextmanager
def validated(where: str = "") -> Iterator[None]:
    """Makes a validation error fail the case, with wgpu's message."""
    try:
        yield
    except wgpu.GPUValidationError as error:
        message = re.sub(r"\AValidation Error\s+Caused by:\s+In wgpu\w+\s*?\n", "", str(error))
        message = re.sub(r"\n\s*\n", "\n", textwrap.dedent(message.replace("Shader '' ", ""))).strip()
        raise Failure("compile_error", f"{where}{': ' if where else ''}wgpu refuses it: {message}") from None


@dataclass(frozen=True)
class Range:
    buffer: wgpu.GPUBuffer
    offset: int
    size: int


@dataclass(frozen=True)
class Pipeline:
    handle: wgpu.GPUComputePipeline
    layout: list[Message]  # Each binding's `group`, `binding` and `type`.
    groups: list[wgpu.GPUBindGroupLayout]


def find_adapter(name: str, namesakes_before: int) -> wgpu.GPUAdapter:
    set_instance_extras(backends=["Vulkan", "Metal"])
    adapters = [each for each in wgpu.gpu.enumerate_adapters_sync() if each.info["device"] == name]
    if len(adapters) <= namesakes_before:
        raise Failure("unsupported", f"wgpu does not offer the device {name}")
    return adapters[namesakes_before]


def granted_limits(adapter: wgpu.GPUAdapter, wanted: dict[str, int]) -> dict[str, int | None]:
    limits: dict[str, int | None] = {}
    for name, value in wanted.items():
        key = re.sub(r"[A-Z]", lambda letter: "-" + letter[0].lower(), name)
        limits[key] = (max if key.startswith("min") else min)(value, adapter.limits[key])
    del limits["max-buffer-size"]  # scanbench holds the plan to it. The guards and the eviction need more.
    return limits


class Device:
    def __init__(self, hello: Message) -> None:
        adapter = find_adapter(hello["device"]["name"], hello["namesakes_before"])
        features = {*FEATURES.values(), "timestamp-query", "immediates"} & set(adapter.features)
        self.handle = adapter.request_device_sync(
            required_features=sorted(features), required_limits=granted_limits(adapter, hello["limits"])
        )
        self.queue = self.handle.queue
        self.has_timestamps = "timestamp-query" in features and hello["timestamp_bits"] > 0
        self._features = features
        # A plan that writes n into its text has new ones at each size.
        self._module = functools.lru_cache(256)(self._make_module)
        self._pipeline = functools.lru_cache(256)(lambda text: self._make_pipeline(json.loads(text)))

    def buffer(self, size: int, label: str = "", usage: int = ANY_USE) -> wgpu.GPUBuffer:
        try:
            return self.handle.create_buffer(label=label, size=size, usage=usage)
        except wgpu.GPUError:
            raise Failure("unsupported", f"wgpu cannot allocate {size} bytes for {label or 'a buffer'}") from None

    def holding(self, words: Sequence[int]) -> Range:
        data = array("I", words)
        buffer = self.buffer(4 * len(data))
        self.queue.write_buffer(buffer, 0, data)
        return Range(buffer, 0, buffer.size)

    def compile(self, described: Message) -> None:
        """Without an entry point, only the module is checked."""
        if "entry" in described:
            self.pipeline(described)
            return
        with validated():
            self._module(described["code"])

    def pipeline(self, described: Message) -> Pipeline:
        with validated():
            return self._pipeline(json.dumps(described))

    def bind(self, pipeline: Pipeline, ranges: Sequence[Range]) -> list[wgpu.GPUBindGroup]:
        """A range for each binding of the layout."""
        entries: list[list[Message]] = [[] for _ in pipeline.groups]
        for place, each in zip(pipeline.layout, ranges, strict=True):
            resource = {"buffer": each.buffer, "offset": each.offset, "size": each.size}
            entries[place["group"]].append({"binding": place["binding"], "resource": resource})
        return [
            self.handle.create_bind_group(layout=layout, entries=listed)
            for layout, listed in zip(pipeline.groups, entries, strict=True)
        ]

    def _make_module(self, code: str) -> wgpu.GPUShaderModule:
        """Without this word in it, wgpu takes a text that begins with #version for GLSL."""
        return self.handle.create_shader_module(code=code + "// @compute")

    def _make_pipeline(self, described: Message) -> Pipeline:
        for feature in described["features"]:
            if FEATURES[feature] not in self._features:
                raise Failure("unsupported", f'it needs WebGPU\'s "{feature}", which wgpu lacks on this device')
        module, layout = self._module(described["code"]), described["layout"]
        count = max((each["group"] + 1 for each in layout), default=0)
        if count > (most := self.handle.limits["max-bind-groups"]):
            raise Failure("compile_error", f"it has {count} bind groups, and WebGPU's limit (maxBindGroups) is {most}")
        groups = [self._group_layout([each for each in layout if each["group"] == group]) for group in range(count)]
        whole = self.handle.create_pipeline_layout(
            bind_group_layouts=groups, immediate_size=described["immediate_bytes"]
        )
        stage = {"module": module, "entry_point": described["entry"], "constants": described["constants"]}
        return Pipeline(self.handle.create_compute_pipeline(layout=whole, compute=stage), layout, groups)

    def _group_layout(self, bindings: list[Message]) -> wgpu.GPUBindGroupLayout:
        entries = [
            {"binding": each["binding"], "visibility": wgpu.ShaderStage.COMPUTE, "buffer": {"type": each["type"]}}
            for each in bindings
        ]
        return self.handle.create_bind_group_layout(entries=entries)
