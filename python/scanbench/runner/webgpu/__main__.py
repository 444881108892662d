"""Answers the requests of docs/runners.md, and those for plans in README.md, through wgpu."""

import importlib.util
import os
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path[0] = str(Path(__file__).resolve().parents[3])  # The package that belongs to this binary.

from scanbench.runner.protocol import Failure, LoadedKernel, Message, serve  # noqa: E402

OLDEST_WGPU = (0, 33)
PIP = f"{Path(sys.executable).name} -m pip install"


def load(hello: Message) -> LoadedKernel:
    if importlib.util.find_spec("wgpu") is None:
        raise Failure("unsupported", f"WGSL runs on wgpu; run {PIP} wgpu, or choose another Python with --python")
    os.environ.setdefault("XDG_RUNTIME_DIR", os.devnull)  # Or Mesa prints errors as it looks for a Wayland display.
    import wgpu

    if wgpu.version_info < OLDEST_WGPU:
        raise Failure("unsupported", f"wgpu {wgpu.__version__} is too old for scanbench; run: {PIP} --upgrade wgpu")
    from scanbench.runner.webgpu.kernel import Kernel

    return Kernel(hello)


serve(load)
