"""What the report concludes: runs, winners, comparisons and cautions."""

import re

import pytest

from result_builder import measured, not_measured, result, save, sweep
from scanbench.reporting import tables
from scanbench.reporting.cautions import cautions
from scanbench.reporting.comparison import comparisons
from scanbench.reporting.ranking import verdict
from scanbench.reporting.runs import load_runs


@pytest.fixture
def load(tmp_path):
    return lambda *documents: load_runs(save(tmp_path, **{f"file{i}": doc for i, doc in enumerate(documents)}))


def cells(table, *columns):
    return [tuple(str(row[column]) for column in columns) for row in table.rows]


def warnings(runs):
    return " ".join(text for _, text in cautions(runs, comparisons(runs)))


def shards_with(first, second):
    return result(sweep(sizes=[1024]), shard=[1, 2], **first), result(sweep(sizes=[2048]), shard=[2, 2], **second)


def test_the_best_kernel_is_given_by_size_range_and_is_never_a_baseline(load):
    (run,) = load(result(sweep()))
    assert cells(tables.best_kernels(run), "Sizes", "Best kernel", "GB/s", "Against cub") == [
        ("2^10", "blelloch", "1.63", "0.70×"),
        ("2^20 to 2^24", "lookback", "1,787", "0.59× to 0.83×"),
    ]
    assert verdict(run).startswith("lookback is fastest on 2 of 3 inputs. Peak: 1,787 GB/s")
    assert "0.83× cub (lookback" in verdict(run)


@pytest.mark.parametrize(
    ("time_ns", "spread", "best"), [(1005, 0, "tie: a, b"), (1080, 0.05, "tie: a, b"), (1080, 0.002, "b")]
)
def test_close_medians_and_overlapping_intervals_are_ties(load, time_ns, spread, best):
    (run,) = load(result([measured("a", 1000, time_ns, spread=spread), measured("b", 1000, 1000, spread=spread)]))
    assert cells(tables.best_kernels(run), "Best kernel") == [(best,)]


def test_variants_of_a_kernel_compete_with_each_other(load):
    (run,) = load(result([measured("mine/ITEMS:2", 2**20 + 1, 900), measured("mine/ITEMS:4", 2**20 + 1, 700)]))
    assert cells(tables.best_kernels(run), "Sizes", "Best kernel") == [("1048577", "mine/ITEMS:4")]


def test_shards_in_any_order_give_the_findings_of_one_file(load):
    (whole,) = load(result(sweep()))
    runs = load(result(sweep(sizes=[1 << 20]), shard=[2, 2]), result(sweep(sizes=[1 << 10, 1 << 24]), shard=[1, 2]))
    assert [run.measured for run in runs] == [whole.measured]
    assert warnings(runs) == ""


@pytest.mark.parametrize(
    "difference",
    [{"shard": [1, 2]}, {"shard": [2, 3]}, {"suite": "peak"}, {"device": "B"}, {"profile": {"name": "t", "hash": "1"}}],
    ids=lambda difference: next(iter(difference)),
)
def test_files_of_different_runs_stay_apart_under_different_titles(load, difference):
    runs = load(
        result(sweep(sizes=[1024]), shard=[1, 2]), result(sweep(sizes=[2048]), **{"shard": [2, 2]} | difference)
    )
    assert len({run.title for run in runs}) == 2
    assert "of its 2 shards, the report has only 1." in warnings(runs)


def test_a_file_named_twice_counts_once(tmp_path):
    (path,) = save(tmp_path, only=result(sweep()))
    assert len(load_runs([path, tmp_path])) == 1


def test_devices_are_compared_over_only_the_cases_that_both_passed(load):
    first = [measured("a", 1024, 100), measured("a", 2048, 200), measured("a", 4096, 1), measured("b", 1024, 1)]
    second = [measured("a", 1024, 100), measured("a", 2048, 50)]
    (comparison,) = comparisons(load(result(first, device="A"), result(second, [not_measured("a", 4096)], device="B")))
    (pair,) = comparison.pairs
    assert pair.left_out == 2
    assert cells(tables.side_by_side(pair), "Kernel", "Cases", "On A", "On B", "Mean speed") == [
        ("a", "2", "81.9 GB/s", "328 GB/s", "2.00×")
    ]


def test_each_suite_has_its_own_comparison(load):
    runs = load(*(result(sweep(), device=device, suite=suite) for device in "AB" for suite in ("standard", "peak")))
    assert [[run.title for run in comparison.runs] for comparison in comparisons(runs)] == [
        ["A · standard", "B · standard"],
        ["A · peak", "B · peak"],
    ]
    assert warnings(runs) == ""


@pytest.mark.parametrize(
    ("difference", "caution"),
    [
        ({"complete": False}, "file1.json is incomplete"),
        ({"device_type": "cpu"}, "These are CPU figures"),
        ({"timer": "host"}, "mix device and host timers"),
        ({"suite": "peak"}, "ran different sweeps"),
        ({"revision": "fff"}, "different builds"),
        ({"profile": {"name": "b", "hash": "1"}}, "mix tuned and default parameters"),
        ({"missing": [not_measured("mine", 5, "stalled")]}, "1 case failed (1 stalled)"),
        ({"benchmarks": sweep(sizes=[7])}, "no case passed in both"),
        (
            {"benchmarks": [measured("cub", 1024, 9, warnings=[{"code": "low_clock", "message": "Slow."}])]},
            "1 of 1 case marked low_clock (cub 1): “Slow.”",
        ),
    ],
)
def test_what_makes_figures_doubtful_is_said(load, difference, caution):
    assert caution in warnings(load(result(sweep()), result(**{"benchmarks": sweep(), "device": "B"} | difference)))


@pytest.mark.parametrize(
    ("key", "first", "second", "caution"),
    [
        ("revision", "a", "b", "different builds"),
        ("version", "1.0.0", "1.1.0", "different builds"),
        ("kernel_hashes", {"a": "1", "b": "2"}, {"b": "3"}, "different versions of a kernel"),
        ("input_hash", "1", "2", "different input files"),
        ("timer", "device", "host", "device and host timers"),
        ("evict_bytes", 1 << 28, 1 << 20, "different amounts of cache"),
        ("lowered_limits", {}, {"int64": 0}, "different limits"),
        ("libraries", {"cub": "2.8.2"}, {"cub": "3.0.1"}, "different versions of a library"),
        ("environment", {}, {"LP_NUM_THREADS": "1"}, "different variables for the driver"),
    ],
)
def test_a_difference_is_a_caution_between_shards_and_between_devices(load, key, first, second, caution):
    shards = load(*shards_with({key: first}, {key: second}))
    assert len(shards) == 1
    assert re.search(f"Its shards [^.]*{caution}", warnings(shards))
    devices = load(result(sweep(), **{key: first}), result(sweep(), device="B", **{key: second}))
    assert re.search(f"Not strictly comparable: [^.]*{caution}", warnings(devices))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"device": "llvmpipe (LLVM 15.0.6, 256 bits)"}, {"device": "llvmpipe (LLVM 15.0.6, 128 bits)"}),
        ({"profile": {"name": "a.json", "hash": "1"}}, {"profile": {"name": "b.json", "hash": "1"}}),
        ({"kernel_hashes": {"a": "1", "b": "2"}}, {"kernel_hashes": {"b": "2", "c": "3"}}),
        ({"lowered_limits": {"a": 1, "b": 2}}, {"lowered_limits": {"b": 2.0, "a": 1}}),
        ({}, {"input_hash": "1", "libraries": {"cub": "3.0.1"}, "environment": {"A": "1"}, "unheard_of": 1}),
        ({"libraries": {"cub": "3.0.1"}}, {"libraries": {"cub": "3.0.1", "torch": "2.11"}}),
        ({"label": "monday"}, {"label": "tuesday"}),
    ],
    ids=lambda setup: next(iter(setup), "nothing"),
)
def test_names_form_and_keys_that_one_file_lacks_are_no_difference(load, first, second):
    runs = load(*shards_with(first, second))
    assert len(runs) == 1
    assert warnings(runs) == ""


@pytest.mark.parametrize("key", ["vendor_id", "device_id", "driver", "driver_version"])
def test_shards_of_another_device_or_driver_stay_apart(load, key):
    first, second = shards_with({}, {})
    second["context"]["scanbench"]["device"][key] *= 2
    assert len(load(first, second)) == 2


def test_the_shards_of_two_machines_of_one_kind_pair_up_by_label(load):
    a1, a2 = shards_with({"label": "a"}, {"label": "a"})
    b1, b2 = shards_with({"label": "b"}, {"label": "b"})
    assert [(run.title, len(run.files)) for run in load(a1, b2, a2, b1)] == [("a", 2), ("b", 2)]


def test_the_versions_of_cub_and_cuda_are_shown_where_present(load):
    new, old = load(result(sweep(), libraries={"cub": "3.0.1", "cuda": "13.0"}), result(sweep()))
    assert new.caption.endswith("; CUB 3.0.1, CUDA 13.0")
    assert tables.provenance(new)["Libraries"] == "CUB 3.0.1, CUDA 13.0"
    assert "Libraries" not in tables.provenance(old)


def test_cases_on_an_unknown_axis_compete_only_with_each_other(load):
    plain = [measured("a", 1024, 100), measured("b/lanes:2", 1024, 200, params={"lanes": 2}), measured("cub", 1024, 50)]
    turned = [measured(f"{kernel}/twist:left", 1024, ns, twist="left") for kernel, ns in [("b", 10), ("cub", 30)]]
    (run,) = load(result(plain + turned))
    assert cells(tables.best_kernels(run), "Workload", "Best kernel", "Against cub") == [
        ("u32 add, inclusive, cold", "a", "0.50×"),
        ("u32 add, inclusive, cold, twist:left", "b", "3.00×"),
    ]


@pytest.mark.parametrize("fields", [{"name": "mine/u32/add/inclusive/cold/0/ITEMS:4"}, {"awkward_sizes": True}])
def test_a_case_that_failed_verify_keeps_its_variant_and_its_size(load, fields):
    (run,) = load(result([], [not_measured("mine/ITEMS:4", 101) | fields]))
    assert cells(tables.not_measured([run]), "Kernel", "Cases") == [
        ("mine/ITEMS:4", "u32 add, inclusive, cold: n = 101")
    ]


def test_peers_stand_beside_the_kernels_and_never_win(load):
    times = {"lookback": 200, "torch": 100, "jax/WIDEN:1": 400, "jax/WIDEN:0": 800, "numpy": 9000}
    (run,) = load(result([measured(series, 1024, ns) for series, ns in times.items()]))
    columns = ("Best kernel", "Against torch", "Against jax", "Against numpy")
    assert cells(tables.best_kernels(run), *columns) == [("lookback", "0.50×", "2.00×", "45.0×")]
    assert "0.50× torch (lookback" in verdict(run)
