"""Devices unlike this one: older, without addresses, or under a watchdog. And `inspect`, which only compiles."""

import shutil
from pathlib import Path

import pytest

from tool import ROOT, SCANS, altered_kernel, edit, measure, scanbench, verify, with_first_statement

SMALL = ["--param", "ROWS=1", "--n", 5001]


def inspect(*args, **options):
    return scanbench("inspect", "--device", "cpu", *args, **options)


def test_every_kernel_runs_on_vulkan_1_1_with_no_validation_finding():
    done = verify("--kernel", "all", *SMALL, "--limit", "vulkan_minor=1", "--validate")
    assert {row["kernel"]: row["bindings"] for row in done.rows.values()} == dict.fromkeys(SCANS, "descriptors")


def test_without_addresses_a_case_keeps_its_name_and_may_outgrow_a_binding():
    n = 2**25 + 5
    flags = ["--n", n, "--cache", "cold", "--evict-mib", 1, "--limit", "device_addresses=0", "--validate"]
    done = verify("--kernel", "copy", *flags)
    assert {name: row["bindings"] for name, row in done.rows.items()} == {
        f"copy/u32/add/inclusive/cold/{n}": "descriptors"
    }


def test_without_addresses_a_stray_write_into_the_input_is_still_seen():
    view = "layout(binding = 0) buffer Spoilt { uint at[]; } source;\nvoid main() {\nsource.at[0] = 7;"
    kernel = altered_kernel("spoiler", "void main() {", view)
    done = verify("--kernel", kernel, "--n", 1, "--mode", "exclusive", "--limit", "device_addresses=0", code=1)
    assert "it changed its input" in done.row("spoiler")["reason"]


def test_what_needs_addresses_or_a_later_vulkan_is_unsupported_and_says_so():
    kernel = with_first_statement("pointer", "uvec2 next = advance(pass.source, 4);")
    edit("pointer/kernel.json", '"schedule"', '"needs_addresses": true, "schedule"')
    done = verify("--kernel", kernel, "--n", 5, "--limit", "device_addresses=0", code=1)
    assert "needs a device with bufferDeviceAddress" in done.row("pointer")["reason"]

    shutil.copytree(ROOT / "examples/slang", "slang")
    module = bytearray(Path("slang/scan.spv").read_bytes())
    assert module[5] > 3, "its SPIR-V must be newer than Vulkan 1.1's"
    done = verify("--kernel", "./slang", "--n", 5, "--limit", "vulkan_minor=1", code=1)
    assert "it needs Vulkan 1." in done.row("slang")["reason"]
    verify("--kernel", ROOT / "examples/three-pass", "--n", 5, "--limit", "vulkan_minor=1", "--validate")


@pytest.mark.parametrize(
    ("flags", "lack"),
    [
        (["--limit", "vulkan_minor=1"], "Vulkan 1.2"),
        (["--limit", "device_addresses=0", "--bindings", "addresses"], "buffer"),
    ],
)
def test_an_export_that_the_device_could_not_check_is_refused(flags, lack):
    assert f"needs {lack}" in scanbench("export", "--device", "cpu", "--out", "scan", *flags, code=3).stderr


def test_a_scan_that_would_outlast_the_watchdog_is_left_out_and_never_run():
    kernel = with_first_statement("fatal", "if (pass.count == 1u << 26) report_stall();")
    done = measure("--kernel", kernel, "--n", "2^10,2^26", "--watchdog", 0.001)
    small, large = (done.rows[f"fatal/u32/add/inclusive/warm/{n}"] for n in (2**10, 2**26))
    assert "real_time" in small
    assert large["status"] == "unsupported"
    assert "--watchdog 0 runs it anyway" in large["reason"]
    assert "real_time" in measure("--kernel", "blelloch", "--n", 10**5, "--watchdog", 1000).row("blelloch")


def test_inspect_lists_each_pass_and_runs_nothing():
    crashing = with_first_statement("crash", "Words(uvec2(pass.count & ~3u, 0)).at[0] = 1;")
    kernels = f"blelloch,{crashing},{ROOT / 'examples/three-pass'},cpu"
    cases = inspect("--kernel", kernels, "--mode", "exclusive", "--param", "PADDING=0", "--json").json["cases"]
    blelloch, crash, shipped, cpu = cases
    assert {each["name"]: (each["invocations"], each["shared_bytes"]) for each in blelloch["passes"]} == {
        "up": (512, 4096),
        "top": (512, 4096),
        "down": (512, 0),
    }
    assert len(crash["passes"]) == 3
    assert [each["name"] for each in shipped["passes"]] == ["add.comp", "block.comp", "sums.comp"]
    assert cpu["status"] == "unsupported"


def test_inspect_prints_a_table_and_fails_on_a_compile_error():
    done = inspect("--kernel", f"blelloch,{with_first_statement('typo', 'oops;')}", code=1)
    assert ["up", "512", "-", "-", "4224", "-"] in [line.split() for line in done.stdout.splitlines()]
    assert "typo u32 add inclusive: compile_error: " in done.stdout
