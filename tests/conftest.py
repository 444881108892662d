"""What all tests share: a browser, and `--quick`, which keeps the tests that tests/quick.txt lists."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, with WebGPU on its CPU driver."""
    chromium = shutil.which("chromium")
    assert chromium, "this test needs Debian's chromium package"
    with sync_playwright() as playwright:
        flags = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the tests in tests/quick.txt")


def listed():
    """Each file's name, with the starts of its tests' names."""
    lines = [line.split() for line in Path(__file__).with_name("quick.txt").read_text().splitlines()]
    starts = {}
    for file, *names in (line for line in lines if line and not line[0].startswith("#")):
        starts.setdefault(file, []).extend(names)
    return starts


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--quick"):
        return
    starts, files, kept = listed(), {}, set()
    for item in items:
        files.setdefault(item.nodeid.partition("::")[0].removeprefix("tests/"), []).append(item)
    for file, tests in files.items():
        for start in starts.get(file, [""]):
            matches = [test for test in tests if start == "*" or test.name.startswith(f"test_{start}")]
            if not matches and not config.option.file_or_dir:
                raise pytest.UsageError(f"tests/quick.txt: no test of {file} starts with test_{start}")
            kept.update(matches if start == "*" else matches[:1])
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]
