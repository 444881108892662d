"""What the report concludes: runs, winners, comparisons and cautions."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporting import tables, units
from reporting.cautions import cautions
from reporting.comparison import comparisons
from reporting.ranking import verdict
from reporting.runs import load_runs
from result_builder import measured, not_measured, result, save, sweep


@pytest.fixture
def load(tmp_path):
    return lambda *documents: load_runs(save(tmp_path, **{f"file{i}": doc for i, doc in enumerate(documents)}))


def cells(table, *columns):
    return [tuple(str(row[column]) for column in columns) for row in table.rows]


def warnings(runs):
    return " ".join(text for _, text in cautions(runs, comparisons(runs)))


def test_the_best_kernel_is_given_by_size_range_and_is_never_a_baseline(load):
    (run,) = load(result(sweep()))
    assert cells(tables.best_kernels(run), "Sizes", "Best kernel", "GB/s", "Against cub") == [
        ("1Ki", "blelloch", "1.63", "0.70×"),
        ("1Mi to 16Mi", "lookback", "1,787", "0.59× to 0.83×"),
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
    assert cells(tables.best_kernels(run), "Sizes", "Best kernel") == [("1,048,577", "mine/ITEMS:4")]


def test_shards_in_any_order_give_the_findings_of_one_file(load):
    (whole,) = load(result(sweep()))
    runs = load(result(sweep(sizes=[1 << 20]), shard=[2, 2]), result(sweep(sizes=[1 << 10, 1 << 24]), shard=[1, 2]))
    assert [run.measured for run in runs] == [whole.measured]
    assert warnings(runs) == ""


@pytest.mark.parametrize(
    "difference",
    [{"shard": [1, 2]}, {"label": "b"}, {"suite": "peak"}, {"device": "B"}, {"profile": {"name": "t", "hash": "1"}}],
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


def test_devices_are_compared_over_only_the_cases_that_all_passed(load):
    first = [measured("a", 1024, 100), measured("a", 2048, 200), measured("a", 4096, 1), measured("b", 1024, 1)]
    second = [measured("a", 1024, 100), measured("a", 2048, 50)]
    (comparison,) = comparisons(load(result(first, device="A"), result(second, [not_measured("a", 4096)], device="B")))
    assert comparison.left_out == 2
    assert cells(tables.side_by_side(comparison), "Kernel", "Cases", "On A", "On B") == [
        ("a", "2", "81.9 GB/s; mean 1.00×", "328 GB/s; mean 2.00×")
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
        ({"benchmarks": sweep(sizes=[7])}, "no case passed in all the runs"),
        (
            {"benchmarks": [measured("cub", 1024, 9, warnings=[{"code": "low_clock", "message": "Slow."}])]},
            "1 of 1 case marked low_clock (cub 1): “Slow.”",
        ),
    ],
)
def test_what_makes_figures_doubtful_is_said(load, difference, caution):
    assert caution in warnings(load(result(sweep()), result(**{"benchmarks": sweep(), "device": "B"} | difference)))


@settings(max_examples=100, derandomize=True, database=None)
@given(st.integers(1, 2000), st.sampled_from([1, 1000, 1 << 10, 10**6, 1 << 20, 10**9, 1 << 30]))
def test_a_written_size_is_exact(count, unit):
    text = units.size(count * unit).replace(",", "")
    digits = text.rstrip("kKMGi")
    factors = {"": 1, "k": 10**3, "M": 10**6, "G": 10**9, "Ki": 2**10, "Mi": 2**20, "Gi": 2**30}
    assert int(digits) * factors[text.removeprefix(digits)] == count * unit
