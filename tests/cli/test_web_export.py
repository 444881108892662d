"""`export --language wgsl`: its folder, and its module and page in headless Chromium."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tool import BINARY, BUILD, ROOT, edit, scanbench

EXPORT = ["export", "--language", "wgsl", "--device", "cpu", "--python", sys.executable]
SMALL = ["--param", "ROWS=1"]  # More tiles for the time that a CPU takes.
FILES = ["README.md", "example.html", "kernel.json", "plan.lua"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It replaces an earlier export of another language and name, and keeps the user's file."""
    out = tmp_path_factory.mktemp("export") / "web"
    out.mkdir()
    (out / "plan.lua").write_text('-- What old.h records, as a plan for scanbench\n"top.spv"')
    for name in ("old.h", "top.spv", "example.c", "mine.txt"):
        (out / name).write_text(name)
    scanbench(*EXPORT, *SMALL, "--mode", "exclusive", "--name", "sums", "--browser", "none", "--out", out, "--force")
    return out


def visit(browser, file, before=""):
    """Returns the page on a phone's screen, and the list of what it prints and of what else it requests."""
    page = browser.new_context(offline=True, viewport={"width": 360, "height": 740}).new_page()
    complaints, address = [], file.resolve().as_uri()
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on("request", lambda request: request.url.startswith((address, "blob:")) or complaints.append(request.url))
    page.add_init_script(before)
    page.goto(address)
    return page, complaints


def ending_of(page):
    page.wait_for_function("(document.body.dataset.state ?? 'running') !== 'running'", timeout=600_000, polling=200)
    return page.get_attribute("body", "data-state"), page.inner_text("#verdict")


def check_the_folder(folder):
    names = ["mine.txt", "sums-core.wgsl", "sums-subgroups.wgsl", "sums.d.ts", "sums.js"]
    assert sorted(file.name for file in folder.iterdir()) == sorted(FILES + names)
    readme = (folder / "README.md").read_text()
    assert "Verified the core build" in readme
    assert "Verified the subgroups build" in readme
    assert "not checked by a browser" in readme
    module = (folder / "sums.js").read_text()
    assert module in (folder / "example.html").read_text()
    for build in ("core", "subgroups"):
        code = (folder / f"sums-{build}.wgsl").read_text().split("\n\n", 1)[1]
        assert code.strip() in module.replace("\\`", "`")


def check_the_page(browser, folder):
    page, complaints = visit(browser, folder / "example.html")
    assert ending_of(page) == ("passed", "Every frame is right.")
    assert page.locator("#frames span").all_inner_texts() == [
        f"{build} subgroups, count {count}" for build in ("With", "Without") for count in ("given", "in a buffer")
    ]
    assert page.locator("#frames b").all_inner_texts() == ["1,000 frames, 0 wrong"] * 4
    assert [" GB/s" in text for text in page.locator("#rates b").all_inner_texts()] == [True] * 3
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert complaints == []


def check_the_page_where_it_must_not_pass(browser, folder):
    page, complaints = visit(browser, folder / "example.html", "delete Navigator.prototype.gpu")
    assert "has no WebGPU" in ending_of(page)[1]
    assert complaints == []

    broken = Path(shutil.copy(folder / "example.html", "broken.html"))
    edit(broken, "prefix = folded;", "prefix = identity();")
    edit(broken, "const FRAMES = 1000;", "const FRAMES = 20;")
    edit(
        broken,
        "const scans = [await createScan(device)];",
        'const scans = [await createScan(device, { build: "core" })];',
    )
    page, _ = visit(browser, broken)
    assert ending_of(page) == ("failed", "Some frames are wrong on this device, so the scan was not timed.")
    assert page.locator("#rates li").count() == 0


REFUSALS = {
    "a build that the device lacks": 'requiredFeatures: ["subgroups"]',
    "a pass for an encoder": "needs a GPUCommandEncoder",
    "a misspelt key": 'got "totals"',
    "a misspelt key of a range": 'got "byteOffset"',
    "no count": "count must be a whole number",
    "a fraction": "count must be a whole number",
    "too short an output": "count is 7, but the output holds 6 elements",
    "in place": "must be different buffers",
    "a usage": "count needs GPUBufferUsage.COPY_SRC",
    "an offset": "input.offset must be a multiple of 256 bytes",
    "past the end": "dispatch reaches to byte 36 of a buffer of 32",
    "over the limit": "larger maxStorageBufferBindingSize",
    "a count above the capacity": "only that much was scanned",
    "destroyed": "has been destroyed",
}


def check_the_module(browser, folder):
    Path("empty.html").write_text('<link rel="icon" href="data:,">')
    page, complaints = visit(browser, Path("empty.html"))
    host = Path(__file__).with_name("export_hosts") / "module.js"
    seen = page.evaluate(host.read_text(), (folder / "sums.js").read_text())
    assert seen["build"] == "core"
    assert seen["output"] == [0, 3, 4, 8, 9, 14, 23]
    assert seen["words"] == [25, 0, 4, 1, 1, 65535, 2, 1]
    assert seen["total"] == 65536 * 8
    assert {name: reason for name, reason in seen["refusals"].items() if REFUSALS[name] not in reason} == {}
    assert list(seen["refusals"]) == list(REFUSALS)
    assert complaints == []


def test_the_export_works_in_a_browser(browser, folder):
    """One test, so that the export is made once however the tests are shared out."""
    check_the_folder(folder)
    check_the_module(browser, folder)
    check_the_page(browser, folder)
    check_the_page_where_it_must_not_pass(browser, folder)


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["--kernel", "blelloch"], 2, "only lookback has a form in WGSL"),
        (["--param", "SUBGROUPS=1"], 2, "has both builds"),
        (["--bindings", "addresses"], 2, "WebGPU has neither"),
        (["--type", "u64"], 2, "only the types"),
        (["--direction", "reverse"], 2, "forward"),
        (["--param", "ROWS=40"], 3, "ROWS is 1 to"),
    ],
)
def test_what_cannot_be_exported_is_refused(words, code, said):
    assert said in scanbench(*EXPORT, *words, "--out", "web", code=code).stderr
    assert not Path("web").exists()


def test_a_wrong_shader_is_not_written():
    share = Path("share/scanbench")
    share.mkdir(parents=True)
    for each in (BUILD / "share/scanbench").iterdir():
        if each.name != "kernels":
            (share / each.name).symlink_to(each)
    shutil.copytree(ROOT / "kernels", share / "kernels")
    edit(
        share / "kernels/lookback-wgsl/scan.wgsl",
        "index < element_count(); index++",
        "index + 1u < element_count(); index++",
    )
    binary = shutil.copy(BINARY, "scanbench")
    done = subprocess.run(
        [f"./{binary}", *EXPORT, *SMALL, "--browser", "none", "--out", "web"], capture_output=True, text=True
    )
    assert (done.returncode, "nothing was written" in done.stderr) == (1, True), done.stderr
    assert not Path("web").exists()
