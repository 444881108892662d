"""Makes kernels that each hold one mistake, by editing a copy of the starter or of a built-in kernel."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from tool import ROOT, edit

STORE = "store(first + i, MODE_EXCLUSIVE != 0 ? running : next);"
LOAD = "items[i] = load(first + i);"
TOTAL = "store_total(tile, running);"
SHARED = "shared Element sums[WORKGROUP_SIZE];"
STARTER = ROOT / "resources/templates/starter"
PARAMETERS = '{ "WORKGROUP_SIZE": [128, 256, 64, 8], "ITEMS": [4, 8, 2, 1] }'


@dataclass
class Mutant:
    name: str
    case: str  # Its type, operator and mode.
    edits: list  # Each is (old, new) in scan.comp, or (file, old, new). A shared include is copied in first.
    source: str = ""  # A built-in kernel, or else the starter.
    says: str = ""  # Part of the reason that `verify` gives.
    parameters: str = '{ "WORKGROUP_SIZE": [32], "ITEMS": [4] }'  # The starter's. One choice saves a compilation.
    files: dict = field(default_factory=dict)

    def write(self):
        folder = Path(shutil.copytree(ROOT / "kernels" / self.source if self.source else STARTER, self.name))
        if not self.source:
            edit(folder / "kernel.json", PARAMETERS, self.parameters)
        for name, text in self.files.items():
            (folder / name).write_text(text)
        for *file, old, new in self.edits:
            path = folder / (file[0] if file else "scan.comp")
            if not path.exists():
                shutil.copy(ROOT / "kernels/include" / path.name, path)
            edit(path, old, new)
        return f"./{self.name}"


def combining(expression):
    """The starter's own combine(a, b)."""
    return [(SHARED, f"{SHARED}\nElement mine(Element a, Element b) {{ return {expression}; }}\n#define combine mine")]


def loading(expression):
    """What it takes for the element x at index `at`."""
    return [(LOAD, f"{{ uint at = first + i; Element x = load(at); items[i] = {expression}; }}")]


def dropping(condition):
    return loading(f"PASS_UP == 1 && ({condition}) ? identity() : x")


def storing(expression, condition="true"):
    """What it stores for the right result y of the element x, and when."""
    result = "Element x = items[i], y = MODE_EXCLUSIVE != 0 ? running : next;"
    return [(STORE, f"{{ {result} if ({condition}) store(first + i, {expression}); }}")]


def totalling(expression):
    """What it gives as the tile's total, which should be `running`."""
    return [(TOTAL, f"store_total(tile, {expression});")]


def starting_from(value):
    return [("Element sum = identity();", f"Element sum = Element({value});")]


def prefixing(expression):
    """What the `down` pass takes for the tile's prefix p."""
    prefix = f"Element p = tile_prefix(tile), prefix = {expression};"
    return [("propagate.glsl", "Element prefix = tile_prefix(tile);", prefix)]


THREE_STEP = ("kernel.json", '"recursive"', '"three-step"')
