"""Faults that a unity build hides."""

import re
from collections import defaultdict

from tool import ROOT


def test_no_two_headers_define_one_type():
    """That is undefined behaviour, and no compiler need say so."""
    places = defaultdict(list)
    for header in ROOT.glob("src/**/*.h"):
        text = header.read_text()
        namespace = "".join(re.findall(r"^namespace ([\w:]+)", text, re.M)[:1])
        for name in re.findall(r"^(?:struct|class|enum class|enum) (\w+)(?: final)?(?: :.*)? \{", text, re.M):
            places[f"{namespace}::{name}"].append(header.name)
    assert "scanbench::Tiling" in places
    assert {name: files for name, files in places.items() if len(files) > 1} == {}


def test_no_code_outside_its_back_end_knows_vulkan():
    users = {
        path
        for path in ROOT.glob("src/**/*.[ch]*")
        if re.search(r'#include (<volk|"backend/vulkan/)', path.read_text())
    }
    outside = [path for path in users if "vulkan" not in path.relative_to(ROOT).parts]
    assert outside
    for path in outside:
        assert re.findall(r'#include (?:<volk|"backend/vulkan/)(\w*)', path.read_text()) == ["vulkan_backend"], path
